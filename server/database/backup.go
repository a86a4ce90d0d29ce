package database

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup writes a consistent copy to a new file, private to the user, while writes go on. SQLite's
// copy is a database file; PostgreSQL's is an archive for pg_restore.
func (db *DB) Backup(ctx context.Context, file string) error {
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("cannot back up to %s: it already exists", file)
	}
	if err := db.backUpThroughDraft(ctx, file); err != nil {
		return fmt.Errorf("cannot back up to %s: %w", file, err)
	}
	return nil
}

// backUpThroughDraft gives the copy its name only once it is whole and on disk.
func (db *DB) backUpThroughDraft(ctx context.Context, file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(db.engine.backup(ctx, draft.Name()), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}
