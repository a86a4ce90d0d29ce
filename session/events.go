package session

import "github.com/aesthetic-computer/aesel/storage"

// EventType says what an Event is about.
type EventType string

// The events of a session.
const (
	StateEvent   EventType = "state"   // State has changed
	EntriesEvent EventType = "entries" // the whole conversation has changed
	EntryEvent   EventType = "entry"   // Entry was added or replaced
	DeltaEvent   EventType = "delta"   // the running reply EntryID grew by Text
	WritingEvent EventType = "writing" // the model wrote more source; Start begins it afresh
)

// Event tells the host that something has changed.
type Event struct {
	Type    EventType      `json:"type"`
	Entry   *storage.Entry `json:"entry,omitempty"`
	EntryID string         `json:"entryId,omitempty"`
	Text    string         `json:"text,omitempty"`
	Start   bool           `json:"start,omitempty"`
}

func (s *Session) emit(event Event) {
	if s.config.Listen != nil && !s.closed {
		s.outbox = append(s.outbox, func() { s.config.Listen(event) })
	}
}

// announce tells the host of an entry, if its notebook is the open one.
func (s *Session) announce(notebook *storage.Notebook, entry storage.Entry) {
	if s.isOpen(notebook) {
		s.emit(Event{Type: EntryEvent, Entry: &entry})
	}
}

// AwaitEvents returns once the host has heard every event so far. Listen must not call it.
func (s *Session) AwaitEvents() {
	heard := make(chan struct{})
	s.locked(func() { s.outbox = append(s.outbox, func() { close(heard) }) })
	<-heard
}
