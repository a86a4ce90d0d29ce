package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/piecefile"
	"github.com/aesthetic-computer/aesel/session"
)

// An editor that saves more often than this during one write is left alone until its next save.
const maxWriteAttempts = 10

// Sync takes in a save that is waiting, and makes sure that the file holds the piece.
func (w *Workspace) Sync(ctx context.Context) error {
	w.fileMu.Lock()
	defer w.fileMu.Unlock()
	return w.syncFile(ctx, true)
}

// takeSave follows an editor. A missing file is not put back: the editor may be halfway through a save.
func (w *Workspace) takeSave() {
	w.fileMu.Lock()
	defer w.fileMu.Unlock()
	w.report("file", w.syncFile(w.ctx, false))
}

// writeChanges follows the notebook.
func (w *Workspace) writeChanges() {
	w.fileMu.Lock()
	defer w.fileMu.Unlock()
	if open, state := w.current(); open != nil && piecefile.Clean(workingSource(state)) != open.agreed {
		w.report("file", w.syncFile(w.ctx, true))
	}
}

// workingSource is what the file should hold: a save that does not parse stays there until it is replaced.
func workingSource(state session.State) string {
	if draft := state.Notebook.Draft; draft != nil {
		return *draft
	}
	return state.Notebook.Source
}

// syncFile expects fileMu to be held. It writes only over text that the notebook has taken in.
func (w *Workspace) syncFile(ctx context.Context, create bool) error {
	open, _ := w.current()
	if open == nil || open.vendorHasIt || ctx.Err() != nil {
		return nil
	}
	unlock, err := w.locks.Acquire(ctx, "write:"+open.path)
	if err != nil {
		return err
	}
	defer unlock()
	for range maxWriteAttempts {
		if err = w.reconcile(open, create); !errors.Is(err, piecefile.ErrChanged) {
			break
		}
	}
	return err
}

func (w *Workspace) reconcile(open *openPiece, create bool) error {
	file, err := piecefile.Read(open.path)
	if err != nil {
		return err
	}
	madeForUs := open.justOpened && strings.TrimSpace(file.Text) == ""
	if file.Exists && !madeForUs && file.Text != open.agreed {
		if err := w.takeIn(open, file.Text); err != nil {
			return err
		}
		open.agreed = file.Text
	}
	still, state := w.current()
	if still != open || !file.Exists && !create {
		return nil
	}
	source := piecefile.Clean(workingSource(state))
	if !file.Exists || file.Text != source {
		if err := file.Replace(source); err != nil {
			return fmt.Errorf("%s could not be written: %w", open.path, err)
		}
	}
	open.agreed, open.justOpened = source, false
	return nil
}

func (w *Workspace) takeIn(open *openPiece, text string) error {
	still, before := w.current()
	if still != open {
		return ErrNotReady
	}
	save := session.Save{NotebookID: open.notebookID, Base: open.agreed, Text: text, AtOpening: open.justOpened}
	switch working := workingSource(before); piecefile.Clean(working) {
	case text:
		return nil
	case open.agreed:
		save.Base = working // they differ at most in their line ends
	}
	taken, err := w.Session.TakeSave(save)
	if err != nil {
		return err
	}
	name := filepath.Base(open.path)
	if taken.Overruled {
		w.config.Notify(Notice{Text: fmt.Sprintf(
			"Your save clashed with revision %d, and was kept. That revision is in the history.", before.Notebook.Revision)})
	}
	if taken.Broken != nil {
		w.config.Notify(Notice{Problem: true, Text: fmt.Sprintf(
			"%s: %s. Your text is kept, and revision %d stays the piece.", name, strings.TrimSuffix(taken.Broken.Error(), "."), before.Notebook.Revision)})
	} else if _, after := w.current(); !open.justOpened && after.Notebook != nil {
		w.config.Notify(Notice{Text: fmt.Sprintf("%s saved as revision %d.", name, after.Notebook.Revision)})
	}
	return nil
}
