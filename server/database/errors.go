package database

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/aesthetic-computer/aesel/server/api"
)

const unavailableCode = "database_unavailable"

// IsUnique reports whether err is a clash with a primary key or a unique index.
func IsUnique(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() == sqlite3.SQLITE_CONSTRAINT_UNIQUE || failure.Code() == sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY
	}
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == "23505"
}

// IsUnavailable reports whether err means that the database is away, so that a later try may work.
// A write that fails this way may still have been committed.
func IsUnavailable(err error) bool {
	refusal, ok := errors.AsType[*api.Error](err)
	return ok && refusal.Code == unavailableCode
}

func unavailable(cause error) error {
	return api.Unavailable(unavailableCode, "The database is unavailable. Try again shortly.", cause)
}

// classify marks a driver's error as unavailability, unless the database answered and found fault
// with the statement.
func classify(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || statementAtFault(err) {
		return err
	}
	return unavailable(err)
}

func statementAtFault(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff {
		case sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_RANGE, sqlite3.SQLITE_TOOBIG:
			return true
		}
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch failure.Code[:2] {
		case "0A", "21", "22", "23", "42", "54", "P0": // SQLSTATE classes for bad data, constraints, syntax and limits
			return true
		}
	}
	return false
}

// lostConnection reports whether a connection to PostgreSQL that once worked has stopped.
func lostConnection(ctx context.Context, err error) bool {
	_, neverConnected := errors.AsType[*pgconn.ConnectError](err)
	return err != nil && ctx.Err() == nil && !neverConnected && !statementAtFault(err)
}
