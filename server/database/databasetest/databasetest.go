// Package databasetest gives tests a fresh, migrated database on each engine. It starts PostgreSQL
// itself, on loopback, and never connects to one that it did not start.
package databasetest

import (
	"context"
	"testing"

	"github.com/aesthetic-computer/aesel/server/database"
)

// Each runs test on SQLite and on PostgreSQL.
func Each(t *testing.T, test func(t *testing.T, db *database.DB)) {
	t.Helper()
	EachConfig(t, func(t *testing.T, config database.Config) { test(t, Open(t, config)) })
}

// EachConfig is Each for a test that opens the empty database itself, perhaps more than once.
func EachConfig(t *testing.T, test func(t *testing.T, config database.Config)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, database.Config{Dir: t.TempDir()}) })
	t.Run("postgres", func(t *testing.T) { test(t, database.Config{URL: PostgresURL(t)}) })
}

// SQLite opens a database that lasts as long as the test.
func SQLite(t testing.TB) *database.DB {
	t.Helper()
	return Open(t, database.Config{Dir: t.TempDir()})
}

// Open opens a database and closes it when the test ends.
func Open(t testing.TB, config database.Config) *database.DB {
	t.Helper()
	db, err := database.Open(context.Background(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}
