package database_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
)

func wantOneLine(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v, want one line with %q", err, want)
	}
}

func TestProcessesThatStartTogetherMigrateOnce(t *testing.T) {
	databasetest.EachConfig(t, func(t *testing.T, config database.Config) {
		var starting sync.WaitGroup
		for range 3 {
			starting.Go(func() {
				db, err := database.Open(t.Context(), config)
				if err != nil {
					t.Error(err)
					return
				}
				db.Close()
			})
		}
		starting.Wait()
	})
}

func TestADatabaseFromANewerVersionIsRefused(t *testing.T) {
	databasetest.EachConfig(t, func(t *testing.T, config database.Config) {
		must(t, execute(t, databasetest.Open(t, config), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)"))
		_, err := database.Open(t.Context(), config)
		wantOneLine(t, err, "a newer version of Aesel")
	})
}

func TestADatabaseThatMustExistIsNeverStarted(t *testing.T) {
	databasetest.EachConfig(t, func(t *testing.T, config database.Config) {
		existing := config
		existing.MustExist = true
		for range 2 { // the first refusal must leave nothing that the second takes for a database
			_, err := database.Open(t.Context(), existing)
			wantOneLine(t, err, "no database")
		}
		databasetest.Open(t, config)
		databasetest.Open(t, existing)
	})
}

func TestBadPlacesAreNamed(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, database.FileName)
	must(t, os.WriteFile(file, []byte(strings.Repeat("not a database ", 100)), 0o600))
	for config, want := range map[database.Config]string{
		{Dir: filepath.Join(file, "below")}:        "cannot write to the data directory",
		{Dir: dir}:                                 "not a database",
		{URL: "postgres://me:hunter2@127.0.0.1:x"}: "must look like postgres://",
		{URL: "mysql://me:hunter2@127.0.0.1/x"}:    "must look like postgres://",
	} {
		_, err := database.Open(t.Context(), config)
		wantOneLine(t, err, want)
	}
}

func TestSQLiteIsDurableAndPrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "an odd #name 100%")
	db := databasetest.Open(t, database.Config{Dir: dir})
	must(t, execute(t, db, createNumbers))
	var journal, synchronous string
	must(t, db.QueryRowContext(t.Context(), "SELECT * FROM pragma_journal_mode, pragma_synchronous").Scan(&journal, &synchronous))
	if journal != "wal" || synchronous != "2" {
		t.Errorf("journal_mode is %s and synchronous is %s", journal, synchronous)
	}
	for _, name := range []string{".", "aesel.db", "aesel.db-wal", "aesel.db-shm"} {
		info, err := os.Stat(filepath.Join(dir, name))
		if must(t, err); info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %s", name, info.Mode())
		}
	}
}

func TestSQLiteBackupIsWholeWhileWritesGoOn(t *testing.T) {
	db := databasetest.SQLite(t)
	must(t, execute(t, db, createNumbers))
	must(t, execute(t, db, insertNumber, 0))
	var writer sync.WaitGroup
	writer.Go(func() {
		for n := 1; n < 200; n++ {
			if err := execute(t, db, "INSERT INTO numbers VALUES ($1), (-$1)", n); err != nil {
				t.Error(err)
			}
		}
	})
	dir := t.TempDir()
	file := filepath.Join(dir, database.FileName)
	err := db.Backup(t.Context(), file)
	writer.Wait()
	must(t, err)
	wantOneLine(t, db.Backup(t.Context(), file), "already exists")

	var sum int
	must(t, databasetest.Open(t, database.Config{Dir: dir}).QueryRowContext(t.Context(), "SELECT SUM(n) FROM numbers").Scan(&sum))
	if sum != 0 {
		t.Errorf("the copy has half of a write: %d", sum)
	}
}

func TestPostgresOutageAndBackup(t *testing.T) {
	postgres := databasetest.StartPostgres(t)
	config := database.Config{URL: postgres.URL}
	db := databasetest.Open(t, config)
	must(t, execute(t, db, createNumbers))
	must(t, execute(t, db, insertNumber, 1))

	postgres.Stop(t)
	for _, err := range []error{execute(t, db, insertNumber, 2), db.QueryRowContext(t.Context(), "SELECT 1").Scan(new(int)), db.Ping(t.Context())} {
		if !database.IsUnavailable(err) {
			t.Errorf("with the server stopped: %v", err)
		}
	}
	_, err := database.Open(t.Context(), config)
	wantOneLine(t, err, "cannot use the database postgres at 127.0.0.1:")
	postgres.Start(t)
	must(t, execute(t, db, insertNumber, 3))
	wantNumbers(t, db, 2)

	file := filepath.Join(t.TempDir(), "backup")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	wantOneLine(t, db.Backup(t.Context(), file), "pg_dump")
	t.Setenv("PATH", postgres.BinDir)
	must(t, db.Backup(t.Context(), file))
	restored := databasetest.PostgresURL(t)
	if output, err := exec.Command("pg_restore", "--no-owner", "--dbname="+restored, file).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	wantNumbers(t, databasetest.Open(t, database.Config{URL: restored}), 2)
}
