package session

import (
	"cmp"
	"context"

	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session/piece"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/storage"
)

// PieceFile is a file that a host keeps equal to a notebook's source.
type PieceFile struct {
	Path  string
	Slug  string // the one that its notebook begins with, and may since have moved from
	Title string // optional; without one, the first prompt gives it
	// PublishAs is optional. Unless the file's own notebook has this slug now, another is kept for it.
	PublishAs string
}

// OpenFile opens the notebook that publishes a file under a slug, or starts one. Merely opening it
// publishes nothing: its last changes may have been made in private.
func (s *Session) OpenFile(ctx context.Context, file PieceFile) error {
	if !piece.ValidSlug(cmp.Or(file.PublishAs, file.Slug)) {
		return errBadSlug
	}
	unlock, err := s.config.Locks.Acquire(ctx, "aesel.open")
	if err != nil {
		return err
	}
	defer unlock()
	var left *storage.Notebook
	err = s.switchTo(func(d *desk) (*storage.Notebook, error) {
		left = d.notebook
		return s.notebookOf(d, file)
	})
	if err != nil {
		return err
	}
	_ = s.update(func(d *desk) error { // if that is refused, it stays in the list
		s.discardIfUnused(d, left) // an account's first desk opens on such a one
		return nil
	})
	s.markAbandonedTurn(ctx)
	return nil
}

// notebookOf keeps an index beside the notebooks, or finding a file's would mean reading them all.
func (s *Session) notebookOf(d *desk, file PieceFile) (*storage.Notebook, error) {
	keyOf := func(name string) string {
		return "aesel.file.v1:" + preview.Hash(d.user.Account().Subject+"\n"+name+"\n"+file.Path)
	}
	fits := func(notebook *storage.Notebook) bool {
		return notebook != nil && (file.PublishAs == "" || notebook.Settings().Slug == file.PublishAs)
	}
	key, slug := keyOf(file.Slug), cmp.Or(file.PublishAs, file.Slug)
	notebook, err := s.indexed(d, key)
	if err == nil && !fits(notebook) && (notebook != nil || slug != file.Slug) {
		key = keyOf("as " + slug)
		notebook, err = s.indexed(d, key)
	}
	if err != nil || fits(notebook) {
		return notebook, err
	}
	notebook = d.create(untitled, piece.Starter, reasonStarter)
	notebook.Update(func(settings *storage.Settings) {
		settings.File, settings.Slug = file.Path, slug
		if file.Title != "" {
			settings.Title = titleFrom(file.Title)
		}
	})
	_ = s.config.Store.Set(key, notebook.ID()) // a store that refuses this fails the save too, which says so
	return notebook, nil
}

// indexed is nil when the key names no notebook that can still be opened.
func (s *Session) indexed(d *desk, key string) (*storage.Notebook, error) {
	id, found, err := s.config.Store.Get(key)
	if err != nil || !found {
		return nil, storageError(err)
	}
	notebook, err := d.library.Notebook(id)
	if err = storageError(err); problem.Is(err, "not_found") || problem.Is(err, "storage_damaged") {
		return nil, nil
	}
	return notebook, err
}

// Save is the text of a piece file that has changed.
type Save struct {
	NotebookID string
	Base       string // what the file and the notebook last agreed on
	Text       string
	AtOpening  bool // it was there when the notebook was opened
}

// Taken says what became of a Save.
type Taken struct {
	// Broken is why the text cannot run. It is then kept as the draft, and the working piece stays.
	Broken error
	// Overruled is set when the notebook had changed the same lines. That revision is in the history.
	Overruled bool
}

// TakeSave makes a revision of a save. A change that had not reached the file yet is merged with it;
// where the two clash, the person's text wins.
func (s *Session) TakeSave(save Save) (taken Taken, err error) {
	err = s.update(func(d *desk) error {
		if d.notebook.ID() != save.NotebookID {
			return problem.New("not_found", "That notebook is no longer open.")
		}
		s.refresh(d.notebook)
		source, working := save.Text, d.workingSource()
		if working == source {
			return nil
		}
		if working != save.Base && !save.AtOpening {
			merged, clean := piece.Merge(save.Base, working, source)
			if taken.Overruled = !clean || checkSource(merged) != nil; !taken.Overruled {
				source = merged
			}
		}
		if taken.Broken = checkSource(source); taken.Broken != nil {
			s.configure(d, func(settings *storage.Settings) { settings.Draft = &source })
			return nil
		}
		s.revise(d, source, reasonEdit, "")
		d.publishing.resting = save.AtOpening
		return nil
	})
	return taken, err
}
