package preview

import "cmp"

// Status is the state of the expected load.
type Status string

// Failed and Stalled are final: only a new load leaves them.
const (
	Loading  Status = "loading"
	Rendered Status = "rendered"
	Failed   Status = "failed"
	Stalled  Status = "stalled"
	Paused   Status = "paused"
)

// Evidence is all that is known about the expected load.
type Evidence struct {
	Identity
	Status Status `json:"status"`
	// Painted stays true when the piece fails later.
	Painted bool           `json:"painted"`
	Console []ConsoleEvent `json:"console"`
	// Error is the first cause of Failed or Stalled, and nil otherwise.
	Error *ConsoleEvent `json:"error"`
}

// Verifier weighs events against the one load that it expects. Its zero value expects none.
// It is not safe for concurrent use.
type Verifier struct {
	expected Identity
	painted  bool
	paused   bool
	ended    Status // Failed, Stalled, or empty
	cause    ConsoleEvent
	console  consoleRing
}

// Expect begins a new load and forgets the one before.
func (v *Verifier) Expect(sessionID string, revision int, source string) Identity {
	*v = Verifier{expected: Identity{
		SessionID:  sessionID,
		Revision:   revision,
		RequestID:  v.expected.RequestID + 1,
		SourceHash: Hash(source),
	}}
	return v.expected
}

// Observe takes in an event and reports whether Evidence changed. An event counts only when all
// four fields of its identity are the expected ones.
func (v *Verifier) Observe(e Event) (changed bool) {
	if !v.expects(e.Identity) {
		return false
	}
	if e.Kind == KindConsole {
		return v.observeConsole(e)
	}
	if v.ended != "" {
		return false
	}
	status, painted := v.status(), v.painted
	switch e.Kind {
	case KindPainted:
		v.painted = true
	case KindPaused, KindResumed:
		v.paused = e.Kind == KindPaused
	case KindFailed:
		v.end(Failed, e.Event, "The piece failed.")
	case KindStalled:
		v.end(Stalled, e.Event, "The piece stopped answering.")
	case KindInvalidated:
		v.end(Failed, e.Event, "The preview is no longer running this piece.")
	}
	return v.status() != status || v.painted != painted
}

// Evidence returns a copy of what has been observed.
func (v *Verifier) Evidence() Evidence {
	evidence := Evidence{Identity: v.expected, Status: v.status(), Painted: v.painted, Console: v.console.list()}
	if v.ended != "" {
		evidence.Error = new(v.cause)
	}
	return evidence
}

// Certifies reports whether id is the expected load, and that load painted and has not ended
// badly. Ask both before and after reading a capture's pixels.
func (v *Verifier) Certifies(id Identity) bool {
	return v.expects(id) && v.painted && v.ended == ""
}

func (v *Verifier) expects(id Identity) bool {
	return v.expected.RequestID != 0 && id == v.expected
}

func (v *Verifier) status() Status {
	switch {
	case v.ended != "":
		return v.ended
	case v.paused:
		return Paused
	case v.painted:
		return Rendered
	default:
		return Loading
	}
}

func (v *Verifier) observeConsole(e Event) (changed bool) {
	if e.Event == nil {
		return false
	}
	if e.Event.Level == levelError && !e.Printed && v.ended == "" {
		v.end(Failed, e.Event, "The piece failed.")
	} else {
		v.console.add(e.Event.bounded())
	}
	return true
}

func (v *Verifier) end(status Status, reported *ConsoleEvent, fallback string) {
	if reported != nil {
		v.cause = reported.bounded()
	}
	v.cause.Level = levelError
	v.cause.Message = cmp.Or(v.cause.Message, fallback)
	v.ended = status
	v.console.add(v.cause)
}
