package server

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/database"
)

// start is how a server on this database was started. The embedded issuer has no name.
type start struct{ site, issuer string }

func lastStart(ctx context.Context, q database.Querier) (start, error) {
	var last start
	err := q.QueryRowContext(ctx, `SELECT site, issuer FROM last_start`).Scan(&last.site, &last.issuer)
	if errors.Is(err, sql.ErrNoRows) {
		return start{site: "http://" + DefaultAddr}, nil
	}
	return last, err
}

func recordStart(ctx context.Context, db *database.DB, latest start, formerIssuer string) error {
	return db.Write(ctx, func(ctx context.Context, tx *database.Tx) error {
		if err := checkIssuerChange(ctx, tx, latest.issuer, formerIssuer); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO last_start (id, site, issuer) VALUES (1, $1, $2)
			ON CONFLICT (id) DO UPDATE SET site = $1, issuer = $2`, latest.site, latest.issuer)
		return err
	})
}

// checkIssuerChange guards accounts, which are known by subject alone: subject "1" is someone else
// at another issuer.
func checkIssuerChange(ctx context.Context, q database.Querier, issuer, formerIssuer string) error {
	last, err := lastStart(ctx, q)
	isLast := func(name string) bool { return strings.TrimSuffix(name, "/") == strings.TrimSuffix(last.issuer, "/") }
	if err != nil || last.issuer == "" || isLast(issuer) || isLast(formerIssuer) {
		return err
	}
	if signedUp, err := accounts.AnyFromOutside(ctx, q); err != nil || !signedUp {
		return err
	}
	return fmt.Errorf("people signed up here through %s, and another issuer could give their accounts to others: "+
		"name it with --issuer, or with --former-issuer to change anyway", last.issuer)
}
