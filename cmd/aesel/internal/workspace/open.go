package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/piecefile"
	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/piece"
)

// openPiece ties the open notebook to its file. What changes in it is guarded by fileMu.
type openPiece struct {
	notebookID, path string
	scratch          bool // the workspace chose the file, and removes it if it is never used
	stopWatching     func()
	unclaim          func()

	agreed      string // the text that the file and the notebook last had in common
	justOpened  bool
	vendorHasIt bool
}

// OpenFile opens a file's notebook, or starts one. With no name it starts a piece in a folder of its own.
// With a slug, it is the notebook that publishes the file there.
func (w *Workspace) OpenFile(ctx context.Context, name, slug string) (err error) {
	file, scratch := session.PieceFile{PublishAs: slug, Title: filepath.Base(name)}, name == ""
	if scratch {
		if name, err = w.newScratchFile(); err != nil {
			return err
		}
		file.Title = ""
		defer os.Remove(filepath.Dir(name)) // it goes only if nothing came to be in it
	}
	if file.Path, err = piecefile.Resolve(name); err != nil {
		return err
	}
	if file.Slug, err = piecefile.Slug(name); err != nil && slug == "" {
		return err
	}
	if _, err := piecefile.Read(file.Path); err != nil {
		return err
	}
	return w.switchTo(ctx, scratch, func() error { return w.Session.OpenFile(ctx, file) })
}

func (w *Workspace) newScratchFile() (string, error) {
	pieces := filepath.Join(w.config.DataDir, "pieces")
	if err := os.MkdirAll(pieces, 0o700); err != nil {
		return "", err
	}
	for {
		slug := piece.NewSlug()
		dir := filepath.Join(pieces, slug)
		if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return filepath.Join(dir, slug+".mjs"), err
		}
	}
}

// Resume opens one of the account's notebooks, with its file.
func (w *Workspace) Resume(ctx context.Context, id string) error {
	if open, _ := w.current(); open != nil && open.notebookID == id {
		return nil
	}
	return w.switchTo(ctx, false, func() error { return w.Session.Resume(ctx, id) })
}

func (w *Workspace) switchTo(ctx context.Context, scratch bool, openNotebook func() error) error {
	if w.Ready() && !w.Session.State().Busy {
		w.report("finish", w.Finish(ctx))
	}
	w.fileMu.Lock()
	defer w.fileMu.Unlock()
	left, leftState := w.current()
	if err := openNotebook(); err != nil {
		return err
	}
	notebook := w.Session.State().Notebook
	if left != nil && notebook != nil && left.notebookID == notebook.ID {
		return nil
	}
	open, err := w.tie(ctx, notebook, scratch)
	if err != nil {
		if left != nil {
			err = errors.Join(err, w.Session.Resume(ctx, left.notebookID))
		}
		return err
	}
	w.leave(left, leftState)
	w.lastTurn.Store(nil)
	w.open.Store(open)
	defer w.wakeFollowers()
	err = w.syncFile(ctx, true)
	if !w.config.NoConversation {
		stop, watchErr := piecefile.Watch(open.path, w.takeSave)
		if watchErr == nil {
			open.stopWatching = stop
		}
		w.report("watch", watchErr)
	}
	return err
}

func (w *Workspace) tie(ctx context.Context, notebook *session.NotebookState, scratch bool) (*openPiece, error) {
	if notebook == nil || notebook.File == "" {
		return nil, ErrNotReady
	}
	unclaim, err := w.claim(ctx, notebook.File)
	if err != nil {
		return nil, err
	}
	return &openPiece{
		notebookID: notebook.ID, path: notebook.File, scratch: scratch, justOpened: true, stopWatching: func() {}, unclaim: unclaim,
	}, nil
}

// leave lets go of the file, and drops a piece that was started and never used.
func (w *Workspace) leave(left *openPiece, state session.State) {
	if watched := w.open.Load(); watched != nil {
		watched.stopWatching()
		watched.unclaim()
	}
	if left == nil || !left.scratch || !Unused(state.Notebook) {
		return
	}
	if file, err := piecefile.Read(left.path); err == nil && file.Text == piece.Starter && w.Session.Delete(left.notebookID) == nil {
		_ = os.Remove(left.path) // litter at worst
		_ = os.Remove(filepath.Dir(left.path))
	}
}

// Unused is true of a notebook in which nothing has been said, typed or saved.
func Unused(notebook *session.NotebookState) bool {
	return notebook.Revision == 0 && notebook.Turns == 0 && notebook.Composer == "" && notebook.Draft == nil
}
