package preview

// Kind says what an Event reports.
type Kind string

// The kinds of Event. AC's own runtime sends only the first five.
const (
	KindLoading     Kind = "loading"
	KindLoaded      Kind = "loaded"
	KindPainted     Kind = "painted"
	KindInvalidated Kind = "invalidated"
	KindConsole     Kind = "console"
	KindFailed      Kind = "failed"
	KindStalled     Kind = "stalled"
	KindPaused      Kind = "paused"
	KindResumed     Kind = "resumed"
)

// Event is one report from whatever runs the piece.
type Event struct {
	Identity
	Kind  Kind          `json:"kind"`
	Event *ConsoleEvent `json:"event,omitempty"`
	// Printed marks a console event as the piece's own call of console. Without it an error-level
	// event is taken for an exception, as that is how AC's runtime reports one.
	Printed bool `json:"printed,omitempty"`
}

// ConsoleEvent is one line of the piece's console. Its text is the piece's, so it is untrusted.
type ConsoleEvent struct {
	Level   string `json:"level"`
	Message string `json:"message"`
	// At is in epoch milliseconds.
	At int64 `json:"at"`
	// Line and Column count from 1 in the piece's source, and are 0 when unknown.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
}
