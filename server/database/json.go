package database

import (
	"context"
	"encoding/json"
)

// JSONColumn reads a query's one column of stored JSON. With no rows it is empty, not nil.
func JSONColumn(ctx context.Context, q Querier, query string, args ...any) ([]json.RawMessage, error) {
	values := []json.RawMessage{}
	err := ForEach(ctx, q, query, args, func(row Scanner) error {
		var value []byte
		err := row.Scan(&value)
		values = append(values, value)
		return err
	})
	return values, err
}
