package database

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// Tx is the transaction inside a Write. A statement that fails spoils the write: return its error,
// or a refusal in its place. Close one result before the next statement.
//
// The methods take a context to match Querier but run under the transaction's own, because
// cancelling a statement would undo the other writes that share the commit.
type Tx struct {
	ctx      context.Context
	conn     *sql.Conn
	postgres bool
	prepared map[string]*sql.Stmt // SQLite's statements by query; pgx keeps its own
	failure  error                // the current write's first failed statement
}

// ExecContext runs a statement, whose text should be a constant, as it stays prepared.
func (tx *Tx) ExecContext(_ context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := tx.prepare(query)
	if err != nil {
		return nil, err
	}
	var result sql.Result
	if tx.postgres {
		result, err = tx.conn.ExecContext(tx.ctx, query, args...)
	} else {
		result, err = statement.ExecContext(tx.ctx, args...)
	}
	return result, tx.note(err)
}

// QueryContext reads, and sees the transaction's own changes.
func (tx *Tx) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := tx.prepare(query)
	if err != nil {
		return nil, err
	}
	var rows *sql.Rows
	if tx.postgres {
		rows, err = tx.conn.QueryContext(tx.ctx, query, args...)
	} else {
		rows, err = statement.QueryContext(tx.ctx, args...)
	}
	return rows, tx.note(err)
}

// QueryRowContext reads one row.
func (tx *Tx) QueryRowContext(ctx context.Context, query string, args ...any) Row {
	return firstRow(tx.QueryContext(ctx, query, args...))
}

// Statement is one step of a pipeline. With Into, it must give a row, which is scanned there.
// With Visit, it may give any number.
type Statement struct {
	Query string
	Args  []any
	Into  []any
	Visit func(row Scanner) error
}

// Pipeline runs statements in order. On PostgreSQL they make one round trip between them.
func (tx *Tx) Pipeline(statements []Statement) error {
	if tx.postgres && tx.failure == nil {
		return tx.note(tx.conn.Raw(func(conn any) error {
			return conn.(*stdlib.Conn).Conn().SendBatch(tx.ctx, asPostgresBatch(statements)).Close()
		}))
	}
	for _, s := range statements {
		var err error
		switch {
		case s.Into != nil:
			err = tx.QueryRowContext(tx.ctx, s.Query, s.Args...).Scan(s.Into...)
		case s.Visit != nil:
			err = ForEach(tx.ctx, tx, s.Query, s.Args, s.Visit)
		default:
			_, err = tx.ExecContext(tx.ctx, s.Query, s.Args...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func asPostgresBatch(statements []Statement) *pgx.Batch {
	var batch pgx.Batch
	for _, s := range statements {
		queued := batch.Queue(s.Query, s.Args...)
		if s.Into != nil {
			queued.QueryRow(func(row pgx.Row) error { return row.Scan(s.Into...) })
		} else if s.Visit != nil {
			queued.Query(func(rows pgx.Rows) error {
				for rows.Next() {
					if err := s.Visit(rows); err != nil {
						return err
					}
				}
				return rows.Err()
			})
		}
	}
	return &batch
}

// prepare refuses to go on after a failure, as PostgreSQL would, and finds SQLite's statement.
func (tx *Tx) prepare(query string) (*sql.Stmt, error) {
	statement, found := tx.prepared[query]
	if found || tx.postgres || tx.failure != nil {
		return statement, tx.failure
	}
	statement, err := tx.conn.PrepareContext(tx.ctx, query)
	if err != nil {
		return nil, tx.note(err)
	}
	tx.prepared[query] = statement
	return statement, nil
}

func (tx *Tx) note(err error) error {
	if err != nil {
		tx.failure = classify(err)
	}
	return tx.failure
}

// control runs a statement that begins, ends or rewinds the transaction.
func (tx *Tx) control(query string) error {
	tx.failure = nil
	_, err := tx.ExecContext(tx.ctx, query)
	return err
}

func (tx *Tx) disconnect() {
	for _, statement := range tx.prepared {
		statement.Close()
	}
	tx.conn.Close()
}
