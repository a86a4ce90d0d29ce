package helper

import (
	"encoding/json"

	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
)

// maxLogBytes leaves room, in an answer of 2 MiB, for what goes with the events.
const maxLogBytes = 1536 << 10

// eventLog keeps a session's newest events.
type eventLog struct {
	entries  []logEntry
	bytes    int
	sequence int64
}

type logEntry struct {
	rpc.Event
	bytes int // as JSON
}

func (l *eventLog) add(event rpc.Event) {
	l.sequence++
	event.Sequence = l.sequence
	encoded, _ := json.Marshal(event) // strings and numbers always encode
	l.entries = append(l.entries, logEntry{event, len(encoded)})
	l.bytes += len(encoded)
	for l.bytes > maxLogBytes && len(l.entries) > 1 {
		l.bytes -= l.entries[0].bytes
		l.entries[0] = logEntry{}
		l.entries = l.entries[1:]
	}
}

func (l *eventLog) oldest() int64 { return l.sequence - int64(len(l.entries)) + 1 }

// nearlyDropped reports whether an event has gone, or is in the older half of a full log.
func (l *eventLog) nearlyDropped(sequence int64) bool {
	newer := 0
	for _, entry := range l.entries {
		if entry.Sequence > sequence {
			newer += entry.bytes
		}
	}
	return sequence < l.oldest() || newer > maxLogBytes/2
}

// after lists the events of one operation, or of all when operationID is empty.
func (l *eventLog) after(sequence int64, operationID string) []rpc.Event {
	events := []rpc.Event{}
	seen := min(max(sequence, l.oldest()-1), l.sequence) - (l.oldest() - 1)
	for _, entry := range l.entries[seen:] {
		if operationID == "" || entry.OperationID == operationID {
			events = append(events, entry.Event)
		}
	}
	return events
}
