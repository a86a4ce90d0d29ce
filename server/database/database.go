// Package database gives the server one way to use SQLite and PostgreSQL.
//
// Queries are written once, with $1 placeholders. Reads run side by side. Writes run one at a time
// across every process that shares the database, so a write may check and then change with no
// locking of its own. Writes that wait together share one commit, and so one flush to disk.
package database

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// Config says where the data lives: in the PostgreSQL database at URL or, without one, in a SQLite
// file in Dir.
type Config struct {
	Dir string
	URL string
	// MustExist refuses to start a new database. An audit or a backup of a mistyped one must not pass.
	MustExist bool
}

var errNoDatabase = errors.New("there is no database of Aesel's there: give the server's --data or --db")

// Querier is what a DB, a Tx and a snapshot have in common.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) Row
}

// DB is an open, migrated database. It is safe for concurrent use.
type DB struct {
	engine  engine
	readers *sql.DB
	writer  *writer

	prepared sync.Map // SQLite's read statements by query; pgx keeps its own
}

// engine is all that differs between SQLite and PostgreSQL once they are open.
type engine struct {
	postgres bool
	begin    string // starts a transaction and waits for the right to write
	commit   string
	backup   func(ctx context.Context, emptyFile string) error
}

// Open connects and brings the schema up to date. Its errors are one line for the operator.
func Open(ctx context.Context, config Config) (*DB, error) {
	if config.URL != "" {
		return openPostgres(ctx, config.URL, config.MustExist)
	}
	return openSQLite(ctx, config.Dir, config.MustExist)
}

// Close finishes the writes that are waiting, then disconnects. Later calls fail as unavailable.
func (db *DB) Close() error {
	return errors.Join(db.writer.close(), db.readers.Close())
}

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error {
	return db.QueryRowContext(ctx, "SELECT 1").Scan(new(int))
}

// QueryContext reads what has been committed. The query should be a constant, as it stays prepared.
func (db *DB) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if db.engine.postgres {
		rows, err := db.readers.QueryContext(ctx, query, args...)
		if lostConnection(ctx, err) {
			// After a restart of the server, every idle connection is as dead as this one.
			db.readers.SetMaxIdleConns(0)
			db.readers.SetMaxIdleConns(postgresReaders)
			rows, err = db.readers.QueryContext(ctx, query, args...)
		}
		return rows, classify(err)
	}
	statement, found := db.prepared.Load(query)
	if !found {
		fresh, err := db.readers.PrepareContext(ctx, query)
		if err != nil {
			return nil, classify(err)
		}
		if statement, found = db.prepared.LoadOrStore(query, fresh); found {
			fresh.Close()
		}
	}
	rows, err := statement.(*sql.Stmt).QueryContext(ctx, args...)
	return rows, classify(err)
}

// QueryRowContext reads one row. It gives up on a PostgreSQL that has gone silent.
func (db *DB) QueryRowContext(ctx context.Context, query string, args ...any) Row {
	if !db.engine.postgres {
		if err := ctx.Err(); err != nil {
			return firstRow(nil, classify(err))
		}
		// Watching for cancellation takes two goroutines, which cost more than finding a row.
		return firstRow(db.QueryContext(context.WithoutCancel(ctx), query, args...))
	}
	ctx, cancel := context.WithTimeout(ctx, postgresDeadline)
	row := firstRow(db.QueryContext(ctx, query, args...))
	row.done = cancel
	return row
}

// Snapshot lets several queries see the database at one instant, without holding up writers.
func (db *DB) Snapshot(ctx context.Context, read func(q Querier) error) error {
	tx, err := db.readers.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return classify(err)
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return read(snapshot{tx})
}

type snapshot struct{ tx *sql.Tx }

func (s snapshot) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	rows, err := s.tx.QueryContext(ctx, query, args...)
	return rows, classify(err)
}

func (s snapshot) QueryRowContext(ctx context.Context, query string, args ...any) Row {
	return firstRow(s.QueryContext(ctx, query, args...))
}
