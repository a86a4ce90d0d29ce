package session

import (
	"context"
	"strings"

	"github.com/aesthetic-computer/aesel/session/piece"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/storage"
)

// Export gives the open notebook as a notebook file, unsaved work included.
func (s *Session) Export() ([]byte, error) {
	return read(s, func(d *desk) ([]byte, error) {
		s.commitDraft(d)
		s.changed()
		file, err := d.library.Export(d.notebook.ID())
		return file, storageError(err)
	})
}

// ExportAll gives all of the account's notebooks as one file.
func (s *Session) ExportAll() ([]byte, error) {
	return read(s, func(d *desk) ([]byte, error) {
		file, err := d.library.ExportAll()
		return file, storageError(err)
	})
}

// Import adds the notebooks in a file, with auto-publish off, and opens the first.
func (s *Session) Import(file []byte, fileName string) error {
	return s.switchTo(func(d *desk) (*storage.Notebook, error) {
		notebooks, err := d.library.Import(file, fileName)
		if err != nil || len(notebooks) == 0 {
			return d.notebook, storageError(err)
		}
		return notebooks[0], nil
	})
}

// Remix opens a public piece, named "HANDLE/SLUG", as a new notebook with auto-publish off.
func (s *Session) Remix(ctx context.Context, name string) error {
	handle, slug, _ := strings.Cut(strings.TrimPrefix(name, "@"), "/")
	if piece.ValidateHandle(handle) != nil || !piece.ValidSlug(slug) {
		return problem.New("bad_argument", "A piece is named HANDLE/SLUG.")
	}
	source, found, err := s.client.PublicSource(ctx, handle, slug)
	if err != nil {
		return err
	}
	if !found {
		return problem.New("not_found", "Nothing is published at @%s/%s.", handle, slug)
	}
	return s.switchTo(func(d *desk) (*storage.Notebook, error) {
		return d.create(titleFrom("Remix of @"+handle+"/"+slug), source, reasonRemix), nil
	})
}
