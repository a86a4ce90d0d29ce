package database_test

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
)

const (
	createNumbers = "CREATE TABLE numbers (n BIGINT PRIMARY KEY)"
	insertNumber  = "INSERT INTO numbers VALUES ($1)"
)

func execute(t *testing.T, db *database.DB, query string, args ...any) error {
	return db.Write(t.Context(), func(ctx context.Context, tx *database.Tx) error {
		_, err := tx.ExecContext(ctx, query, args...)
		return err
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantNumbers(t *testing.T, q database.Querier, want int) {
	t.Helper()
	var got int
	must(t, q.QueryRowContext(t.Context(), "SELECT COUNT(*) FROM numbers").Scan(&got))
	if got != want {
		t.Fatalf("%d rows, want %d", got, want)
	}
}

func TestAFailedWriteSparesTheRestOfItsGroup(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		must(t, execute(t, db, createNumbers))
		refusal := errors.New("refused")
		var writers sync.WaitGroup
		for n := range 200 {
			writers.Go(func() {
				err := db.Write(t.Context(), func(ctx context.Context, tx *database.Tx) error {
					if _, err := tx.ExecContext(ctx, insertNumber, n); err != nil {
						return err
					}
					switch n % 5 {
					case 1:
						return refusal
					case 2:
						panic("a bug")
					case 3:
						_, _ = tx.ExecContext(ctx, insertNumber, n) // an ignored failure still counts
					case 4:
						return tx.QueryRowContext(ctx, insertNumber+" RETURNING n", n).Scan(new(int))
					}
					return nil
				})
				expected := []bool{
					err == nil, errors.Is(err, refusal), err != nil && strings.Contains(err.Error(), "a bug"),
					database.IsUnique(err), database.IsUnique(err),
				}
				if !expected[n%5] {
					t.Errorf("write %d: %v", n, err)
				}
			})
		}
		writers.Wait()
		wantNumbers(t, db, 40)
	})
}

func TestWritesFromSeveralProcessesRunOneAtATime(t *testing.T) {
	databasetest.EachConfig(t, func(t *testing.T, config database.Config) {
		handles := []*database.DB{databasetest.Open(t, config), databasetest.Open(t, config)}
		must(t, execute(t, handles[0], createNumbers))
		var writers sync.WaitGroup
		for i := range 8 {
			writers.Go(func() {
				for range 25 {
					err := handles[i%2].Write(t.Context(), func(ctx context.Context, tx *database.Tx) error {
						var next int
						if err := tx.QueryRowContext(ctx, "SELECT COUNT(*) FROM numbers").Scan(&next); err != nil {
							return err
						}
						_, err := tx.ExecContext(ctx, insertNumber, next)
						return err
					})
					if err != nil {
						t.Error(err)
					}
				}
			})
		}
		writers.Wait()
		wantNumbers(t, handles[1], 200)
	})
}

func TestBatcherHandsOverWaitingItemsTogether(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		must(t, execute(t, db, createNumbers))
		calls, echoed := 0, 0
		batcher := database.NewBatcher(db, func(_ context.Context, tx *database.Tx, items []int) error {
			calls++
			var statements []database.Statement
			echoes := make([]int, len(items))
			for i, n := range items {
				statements = append(statements, database.Statement{Query: insertNumber + " RETURNING n", Args: []any{n}, Into: []any{&echoes[i]}})
			}
			err := tx.Pipeline(statements)
			for _, n := range echoes {
				echoed += n
			}
			return err
		})
		var writers sync.WaitGroup
		for n := range 500 {
			writers.Go(func() {
				if err := batcher.Write(t.Context(), n); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		wantNumbers(t, db, 500)
		if calls == 500 || echoed != 499*500/2 {
			t.Errorf("%d calls, and the rows add up to %d", calls, echoed)
		}
		if err := batcher.Write(t.Context(), 7); !database.IsUnique(err) {
			t.Errorf("a repeated item gave %v", err)
		}
	})
}

func TestWritesThatMustNotRun(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		never := func(context.Context, *database.Tx) error { t.Error("it ran"); return errors.ErrUnsupported }
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		if err := db.Write(cancelled, never); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled: %v", err)
		}
		if db.Write(t.Context(), func(ctx context.Context, _ *database.Tx) error { return db.Write(ctx, never) }) == nil {
			t.Error("a nested write was accepted")
		}
		if err := execute(t, db, "DELETE FROM nowhere"); err == nil || database.IsUnavailable(err) {
			t.Errorf("a wrong statement: %v", err)
		}
		if err := db.QueryRowContext(t.Context(), "SELECT 1 WHERE 1 = 0").Scan(new(int)); !errors.Is(err, sql.ErrNoRows) {
			t.Errorf("no rows: %v", err)
		}
		must(t, db.Close())
		if err := db.Write(t.Context(), never); !database.IsUnavailable(err) {
			t.Errorf("closed: %v", err)
		}
	})
}

func TestSnapshotIgnoresLaterWrites(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		must(t, execute(t, db, createNumbers))
		must(t, db.Snapshot(t.Context(), func(q database.Querier) error {
			wantNumbers(t, q, 0)
			must(t, execute(t, db, insertNumber, 1))
			wantNumbers(t, q, 0)
			return nil
		}))
		wantNumbers(t, db, 1)
	})
}
