package database_test

import (
	"context"
	"testing"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
)

func TestBulkTakesEachRowOnceWhateverTheirNumber(t *testing.T) {
	multiply := database.NewBulk(`SELECT column1, column1 * column2 FROM (VALUES %s) pairs`, "(CAST(? AS BIGINT), CAST(? AS BIGINT))")
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		for count := range int64(80) {
			var values []any
			for i := range count {
				values = append(values, i, i+1)
			}
			seen := map[int64]bool{}
			err := db.Write(t.Context(), func(_ context.Context, tx *database.Tx) error {
				return tx.Pipeline(multiply.AppendRead(nil, tx, values, func(row database.Scanner) error {
					var i, product int64
					err := row.Scan(&i, &product)
					if seen[i] || product != i*(i+1) {
						t.Errorf("of %d rows, row %d gave %d (seen before: %t)", count, i, product, seen[i])
					}
					seen[i] = true
					return err
				}))
			})
			if err != nil || int64(len(seen)) != count {
				t.Fatalf("%d of %d rows came back: %v", len(seen), count, err)
			}
		}
	})
}
