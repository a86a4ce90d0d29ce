package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

// FileName is the SQLite database's name inside the data directory.
const FileName = "aesel.db"

// The busy timeout comes first, because switching to WAL may have to wait for another process.
// FULL flushes the log at each commit, and fullfsync makes macOS mean it.
const sqliteSettings = "_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
	"&_pragma=fullfsync(1)&_pragma=foreign_keys(1)"

func openSQLite(ctx context.Context, dir string, mustExist bool) (*DB, error) {
	if dir == "" {
		return nil, errors.New("no data directory or database address was given")
	}
	file, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(file); mustExist && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot use %s: %w", dir, errNoDatabase)
	}
	unlock, err := createAndLock(ctx, file)
	if err != nil {
		return nil, fmt.Errorf("cannot write to the data directory %s: %w", dir, err)
	}
	defer unlock()

	writers, err := sql.Open("sqlite", sqliteAddress(file, "_pragma=temp_store(MEMORY)&_pragma=cache_size(-16384)"))
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, goose.DialectSQLite3, writers); err != nil {
		writers.Close()
		return nil, fmt.Errorf("cannot use the database %s: %w", file, err)
	}
	readers, err := sql.Open("sqlite", sqliteAddress(file, "_pragma=query_only(1)"))
	if err != nil {
		writers.Close()
		return nil, err
	}
	connections := max(8, 2*runtime.GOMAXPROCS(0))
	readers.SetMaxOpenConns(connections)
	readers.SetMaxIdleConns(connections)

	engine := engine{begin: "BEGIN IMMEDIATE", commit: "COMMIT", backup: func(ctx context.Context, emptyFile string) error {
		_, err := writers.ExecContext(ctx, "VACUUM INTO $1", emptyFile) // on a connection of its own, which only reads
		return err
	}}
	return &DB{engine: engine, readers: readers, writer: startWriter(engine, writers)}, nil
}

// createAndLock makes the file private to the user, a mode that SQLite copies to its log, and keeps
// other processes from migrating it at the same time.
func createAndLock(ctx context.Context, file string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(file+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	// An existing file is never opened here: closing it would drop this process's SQLite locks.
	if err = createPrivate(file); errors.Is(err, fs.ErrExist) {
		err = os.Chmod(file, 0o600)
	}
	if err != nil {
		lock.Close()
		return nil, err
	}
	return func() { lock.Close() }, nil
}

func createPrivate(file string) error {
	created, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return created.Close()
}

func sqliteAddress(file, settings string) string {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(file), "/") // a drive letter needs the slash too
	return (&url.URL{Scheme: "file", Path: path, RawQuery: sqliteSettings + "&" + settings}).String()
}
