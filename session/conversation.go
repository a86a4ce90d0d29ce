package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/aesthetic-computer/aesel/session/provider"
	"github.com/aesthetic-computer/aesel/storage"
)

// Entries is the open notebook's conversation.
func (s *Session) Entries() []storage.Entry {
	entries, _ := read(s, func(d *desk) ([]storage.Entry, error) { return d.notebook.Entries(), nil })
	if entries == nil {
		return []storage.Entry{}
	}
	return entries
}

// conversation is what a provider is told of earlier turns: the words, and the revisions that landed.
func conversation(entries []storage.Entry) []provider.Line {
	lines := make([]provider.Line, 0, len(entries))
	for _, entry := range entries {
		switch {
		case entry.Role == "user" || entry.Role == "assistant":
			lines = append(lines, provider.Line{Role: entry.Role, Text: entry.Text})
		case entry.Revision != nil:
			text := fmt.Sprintf("You saved revision %d", *entry.Revision)
			if entry.Text != unnamedChange {
				text += ": " + entry.Text
			}
			lines = append(lines, provider.Line{Role: provider.StudioRole, Text: text})
		}
	}
	return lines
}

func isRunning(entry storage.Entry) bool { return entry.Status == Running }

// markAbandonedTurn marks a turn that was cut off by a reload or a crash. It is never sent again. A turn
// that another window is still running holds the lock, and is left alone.
func (s *Session) markAbandonedTurn(ctx context.Context) {
	notebook, _ := read(s, func(d *desk) (*storage.Notebook, error) {
		if s.turn == nil && slices.ContainsFunc(d.notebook.Entries(), isRunning) {
			return d.notebook, nil
		}
		return nil, nil
	})
	if notebook == nil {
		return
	}
	release, err := s.lockTurns(ctx, notebook)
	if err != nil {
		return
	}
	defer release()
	s.lock()
	defer s.unlock()
	if s.isOpen(notebook) {
		s.refresh(notebook)
		s.markInterrupted(notebook)
		s.save(s.desk)
		s.changed()
	}
}

// markInterrupted expects the notebook's turn lock to be held.
func (s *Session) markInterrupted(notebook *storage.Notebook) {
	for _, entry := range notebook.Entries() {
		if isRunning(entry) {
			s.amend(notebook, entry.ID, func(entry *storage.Entry) { entry.Status = Interrupted })
		}
	}
}
