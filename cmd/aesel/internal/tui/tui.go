// Package tui is the full-screen terminal. It draws a workspace and forwards what the person types.
//
// All text from elsewhere reaches the screen through package plain, as an item of the conversation or as
// one line of a bar.
package tui

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/workspace"
)

// Options are the command line's choices.
type Options struct {
	Home             string // shown as ~
	AcceptDisclosure bool
	OpenBrowser      func(address string)
}

// Run returns when the person leaves or ctx ends. The inbox must be the one that the workspace reports to.
func Run(ctx context.Context, w *workspace.Workspace, inbox *Inbox, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m := newModel(ctx, w, inbox, options)
	_, err := tea.NewProgram(m, tea.WithContext(ctx)).Run()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return errors.Join(err, m.fatal)
}
