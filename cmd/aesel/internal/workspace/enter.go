package workspace

import (
	"context"
	"errors"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/credentials"
	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/problem"
)

// ErrNotReady is the answer to a command before Enter has succeeded, or after the account has changed.
var ErrNotReady = problem.New("not_ready", "No piece is open for this account yet.")

// Start says what to open first. The zero value is a new piece.
type Start struct {
	File   string // a piece file, which need not exist
	Slug   string // the file's base name unless it is given
	Resume bool   // the notebook that was open last

	Backend, Model string // for the notebook that opens
}

// Enter verifies the account and opens the piece. It fails with ErrDisclosure until that has been
// accepted. It is called again after whatever stopped it has been mended.
func (w *Workspace) Enter(ctx context.Context) error {
	if err := w.Session.AdoptToken(ctx, ""); err != nil {
		return err
	}
	user, err := w.Session.User()
	if err != nil {
		return err
	}
	if err := w.openTranscript(user); err != nil {
		return err
	}
	if w.Ready() {
		return w.Sync(ctx) // for saves that were made while signed out
	}
	if last := w.open.Load(); last != nil && w.Resume(ctx, last.notebookID) == nil {
		return nil
	}
	start := w.config.Start
	if notebook := w.Session.State().Notebook; start.Resume && notebook != nil && notebook.File != "" {
		err = w.Resume(ctx, notebook.ID)
	} else {
		err = w.OpenFile(ctx, start.File, start.Slug)
	}
	if err == nil && start.Backend != "" {
		err = w.Session.SetProvider(start.Backend)
	}
	if err == nil && start.Model != "" {
		err = w.Session.SetModel(start.Model)
	}
	return err
}

// Ready reports whether the account can work, and its open notebook is the one that Enter opened.
func (w *Workspace) Ready() bool {
	open, state := w.current()
	return open != nil && state.Account == session.Ready
}

// current gives the state, and the open piece if the session is still on its notebook. Another process
// can change the account, and with it the notebook, at any time.
func (w *Workspace) current() (*openPiece, session.State) {
	open, state := w.open.Load(), w.Session.State()
	if open == nil || state.Notebook == nil || state.Notebook.ID != open.notebookID {
		return nil, state
	}
	return open, state
}

// Login signs in. Enter comes next.
func (w *Workspace) Login(ctx context.Context, how credentials.Login) error {
	w.report("finish", w.Finish(ctx))
	return w.config.Credentials.Login(ctx, how)
}

// Logout finishes the account's work and signs out. Its notebooks stay.
func (w *Workspace) Logout(ctx context.Context) error {
	if w.config.Credentials.Overridden() {
		return credentials.ErrOverridden
	}
	w.report("finish", w.Finish(ctx))
	err := w.config.Credentials.Logout(ctx)
	if err == nil || errors.Is(err, credentials.ErrNotRevoked) {
		w.Session.SignOut()
	}
	return err
}
