package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	postgresReaders = 16
	// postgresDeadline bounds a commit or a look-up, so that a silent server counts as an absent one.
	postgresDeadline = 15 * time.Second

	// The advisory lock, "aesel" in ASCII, admits one writer at a time as SQLite does. The timeout
	// takes it from a process that has frozen.
	postgresBegin = `BEGIN ISOLATION LEVEL READ COMMITTED;
		SET LOCAL idle_in_transaction_session_timeout = '10s';
		SELECT pg_advisory_xact_lock(418313889132)`
	// COMMIT alone would report success for a transaction that has failed.
	postgresCommit = "SELECT 1; COMMIT"
	// A server may be set to acknowledge commits before it has flushed them. The other settings are
	// for plans, which are made once: a scan chosen while a table was empty would outlive a burst.
	postgresWriterSettings = `SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
		SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off`
)

func openPostgres(ctx context.Context, address string, mustExist bool) (*DB, error) {
	// Parse errors quote the address, password and all, so they are not passed on.
	parsed, err := url.Parse(address)
	config, configErr := pgx.ParseConfig(address)
	if err != nil || configErr != nil || !strings.HasPrefix(parsed.Scheme, "postgres") {
		return nil, errors.New("the database address must look like postgres://USER:PASSWORD@HOST:5432/NAME")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	readers := stdlib.OpenDB(*config)
	readers.SetMaxOpenConns(postgresReaders)
	readers.SetMaxIdleConns(postgresReaders)
	if err := migratePostgres(ctx, readers, mustExist); err != nil {
		readers.Close()
		return nil, fmt.Errorf("cannot use the database %s at %s:%d: %s", config.Database, config.Host, config.Port, oneLine(err.Error()))
	}
	writers := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, postgresWriterSettings)
		return err
	}))
	engine := engine{postgres: true, begin: postgresBegin, commit: postgresCommit, backup: func(ctx context.Context, emptyFile string) error {
		return dumpPostgres(ctx, *parsed, config.Password, emptyFile)
	}}
	return &DB{engine: engine, readers: readers, writer: startWriter(engine, writers)}, nil
}

// migratePostgres holds goose's lock around the whole job: goose itself would look at the version
// table, and create it, before taking the lock.
func migratePostgres(ctx context.Context, pool *sql.DB, mustExist bool) error {
	var isNew bool
	if err := pool.QueryRowContext(ctx, `SELECT to_regclass('ledger') IS NULL`).Scan(&isNew); err != nil {
		return err
	}
	if isNew && mustExist {
		return errNoDatabase
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := locker.SessionLock(ctx, conn); err != nil {
		return err
	}
	return errors.Join(migrate(ctx, goose.DialectPostgres, pool), locker.SessionUnlock(ctx, conn))
}

func dumpPostgres(ctx context.Context, address url.URL, password, file string) error {
	// Any user of the machine can read a command line, so the password goes in the environment.
	if address.User != nil {
		address.User = url.User(address.User.Username())
	}
	query := address.Query()
	query.Del("password")
	address.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	dump := exec.CommandContext(ctx, "pg_dump", "--format=custom", "--no-owner", "--no-password", "--file="+file, "--dbname="+address.String())
	dump.Env = append(os.Environ(), "PGPASSWORD="+password)
	output, err := dump.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("PostgreSQL is backed up with pg_dump, which is not on PATH: install PostgreSQL's client programs")
	}
	if err != nil {
		return fmt.Errorf("%s (%w)", oneLine(string(output)), err)
	}
	return nil
}

// oneLine also drops repeats: a connection is tried with TLS and without, and fails alike both times.
func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.Join(slices.Compact(strings.Split(text, "\n")), " ")), " ")
}
