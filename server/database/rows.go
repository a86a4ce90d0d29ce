package database

import (
	"context"
	"database/sql"
)

// Scanner is the current row of a result.
type Scanner interface {
	Scan(dest ...any) error
}

// Row is the first row of a result. Unlike sql.Row, it reports an absent database as unavailable.
type Row struct {
	rows *sql.Rows
	err  error
	done func()
}

func firstRow(rows *sql.Rows, err error) Row { return Row{rows, err, func() {}} }

// Scan copies the row into dest, or returns sql.ErrNoRows.
func (r Row) Scan(dest ...any) error {
	defer r.done()
	if r.err != nil {
		return r.err
	}
	defer r.rows.Close()
	if !r.rows.Next() {
		if err := r.rows.Err(); err != nil {
			return classify(err)
		}
		return sql.ErrNoRows
	}
	if err := r.rows.Scan(dest...); err != nil {
		return err
	}
	return classify(r.rows.Close())
}

// ForEach runs a query and calls visit on each row.
func ForEach(ctx context.Context, q Querier, query string, args []any, visit func(row Scanner) error) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return classify(rows.Err())
}
