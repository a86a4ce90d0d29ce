package preview

import "strings"

// The console keeps the latest MaxConsoleEvents events, of MaxMessageLength characters each.
const (
	MaxConsoleEvents = 100
	MaxMessageLength = 2000
)

const levelError = "error"

type consoleRing struct {
	events []ConsoleEvent
	oldest int
}

func (r *consoleRing) add(e ConsoleEvent) {
	if len(r.events) < MaxConsoleEvents {
		r.events = append(r.events, e)
		return
	}
	r.events[r.oldest] = e
	r.oldest = (r.oldest + 1) % MaxConsoleEvents
}

// list returns a copy, oldest first. It is never nil, so that it is an array in JSON.
func (r *consoleRing) list() []ConsoleEvent {
	events := make([]ConsoleEvent, 0, len(r.events))
	return append(append(events, r.events[r.oldest:]...), r.events[:r.oldest]...)
}

// bounded returns e with a known level and a message within the limit.
func (e ConsoleEvent) bounded() ConsoleEvent {
	switch e.Level {
	case "info", "warn", levelError:
	default:
		e.Level = "log"
	}
	characters := 0
	for offset := range e.Message {
		if characters == MaxMessageLength {
			e.Message = strings.Clone(e.Message[:offset]) // Lets the long original be freed.
			break
		}
		characters++
	}
	return e
}
