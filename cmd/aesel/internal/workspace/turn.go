package workspace

import (
	"context"
	"slices"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/slab"
	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/storage"
)

// ErrInterrupted means that a turn was stopped before its end.
var ErrInterrupted = problem.New("interrupted", "The turn was stopped. The work so far is saved.")

type turnSummary struct {
	prompt string
	state  slab.State
}

// Ask runs a turn on the piece as it is in its file. When it returns, the file holds the result. began
// is false when the prompt never reached the notebook; otherwise a failure is in the conversation too.
func (w *Workspace) Ask(ctx context.Context, text string) (began bool, err error) {
	open, before := w.current()
	if open == nil {
		return false, ErrNotReady
	}
	if err := w.Sync(ctx); err != nil {
		return false, err
	}
	w.lastTurn.Store(&turnSummary{text, slab.Interrupted})
	err = w.Session.Ask(ctx, text)
	w.Session.AwaitEvents()
	w.report("file", w.Sync(w.ctx))
	still, after := w.current()
	began = still == open && after.Notebook.Turns > before.Notebook.Turns
	if err == nil && (!began || LastPrompt(w.Session.Entries()).Status == session.Interrupted) {
		err = ErrInterrupted
	}
	if err == nil {
		w.lastTurn.Store(&turnSummary{text, slab.Complete})
		w.wakeFollowers()
	}
	return began, err
}

// LastPrompt is the latest thing that the person said, with how its turn ended and what it cost.
func LastPrompt(entries []storage.Entry) storage.Entry {
	for _, entry := range slices.Backward(entries) {
		if entry.Role == "user" {
			return entry
		}
	}
	return storage.Entry{}
}

func (w *Workspace) slabStatus() slab.Status {
	status := slab.Status{State: slab.Blank}
	open, state := w.current()
	if state.Handle != nil {
		status.Handle = *state.Handle
	}
	if open == nil {
		return status
	}
	status.Subject, status.Piece, status.ScanURL = plain.Line(state.Notebook.Title), state.Notebook.Slug, w.Address(state)
	if turn := w.lastTurn.Load(); turn != nil {
		const summaryLength = 120
		summary := []rune(plain.Line(turn.prompt))
		status.State, status.Summary = turn.state, string(summary[:min(len(summary), summaryLength)])
	}
	switch {
	case len(state.Approvals) > 0:
		status.State = slab.Awaiting
	case state.Busy:
		status.State = slab.Working
	}
	return status
}
