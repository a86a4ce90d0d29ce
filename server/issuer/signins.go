package issuer

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
)

// Every way in is a row of sign_ins, and deleting the row closes it.
const (
	kindLink    = "link"    // its secret is in a one-time URL
	kindBrowser = "browser" // its secret is a cookie
	kindCode    = "code"    // its secret is an authorization code
	kindApp     = "app"     // its secret is the current refresh token
	kindToken   = "token"   // a bearer token from the operator
)

const (
	maxSignIns = 200 // of one kind for one account; past it the nearest to expiry ends
	sweepEvery = time.Hour
)

type signIn struct {
	id, kind, account, secretHash string
	request                       authorization // of a code or an app
}

// A secret is "FAMILY.RANDOM", and its row's id is the digest of FAMILY. So an out-of-date refresh
// token still finds the row, and its reuse is noticed without keeping every old one; while the id,
// which access tokens carry, does not lead back to a secret.
func nextSecret(family string) string { return family + "." + rand.Text() }

func familyOf(secret string) string {
	family, _, _ := strings.Cut(secret, ".")
	return family
}

func idOf(secret string) string { return api.Digest(familyOf(secret)) }

func (i *Issuer) insert(ctx context.Context, tx *database.Tx, kind, account string, request authorization, life time.Duration) (secret string, err error) {
	if err := accounts.MustExist(ctx, tx, account); err != nil {
		return "", err
	}
	secret = nextSecret(rand.Text())
	now := i.Now()
	_, err = tx.ExecContext(ctx, `INSERT INTO sign_ins
		(id, kind, account, secret_hash, client_id, redirect_uri, challenge, nonce, scope, created_at, expires_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		idOf(secret), kind, account, api.Digest(secret), request.clientID, request.redirectURI, request.challenge, request.nonce,
		request.scope, now.UnixMilli(), now.Add(life).UnixMilli())
	if err != nil {
		return "", err
	}
	_, err = tx.ExecContext(ctx, `DELETE FROM sign_ins WHERE account = $1 AND kind = $2 AND id NOT IN
		(SELECT id FROM sign_ins WHERE account = $1 AND kind = $2 ORDER BY expires_at DESC LIMIT $3)`, account, kind, maxSignIns)
	return secret, err
}

func (i *Issuer) create(ctx context.Context, kind, account string, request authorization, life time.Duration) (secret string, err error) {
	err = i.DB.Write(ctx, func(ctx context.Context, tx *database.Tx) (err error) {
		secret, err = i.insert(ctx, tx, kind, account, request, life)
		return err
	})
	return secret, err
}

var errNoSignIn = errors.New("no such sign-in")

// find returns the unexpired row that a secret names. The caller checks the rest of the secret.
func (i *Issuer) find(ctx context.Context, secret string) (signIn, error) {
	found := signIn{id: idOf(secret)}
	request := &found.request
	err := i.DB.QueryRowContext(ctx, `SELECT kind, account, secret_hash, client_id, redirect_uri, challenge, nonce, scope
		FROM sign_ins WHERE id = $1 AND expires_at > $2`, found.id, i.Now().UnixMilli()).
		Scan(&found.kind, &found.account, &found.secretHash,
			&request.clientID, &request.redirectURI, &request.challenge, &request.nonce, &request.scope)
	if errors.Is(err, sql.ErrNoRows) {
		err = errNoSignIn
	}
	return found, err
}

// prove returns the row of this kind whose current secret this is.
func (i *Issuer) prove(ctx context.Context, kind, secret string) (signIn, error) {
	found, err := i.find(ctx, secret)
	if err == nil && (found.kind != kind || found.secretHash != api.Digest(secret)) {
		err = errNoSignIn
	}
	return found, err
}

// exchange ends a one-time sign-in and starts another for its account. Of two who race, one wins.
func (i *Issuer) exchange(ctx context.Context, old signIn, kind string, life time.Duration) (secret string, err error) {
	err = i.DB.Write(ctx, func(ctx context.Context, tx *database.Tx) (err error) {
		request := authorization{clientID: old.request.clientID, scope: old.request.scope}
		if secret, err = i.insert(ctx, tx, kind, old.account, request, life); err != nil {
			return err
		}
		return oneRow(tx.ExecContext(ctx, `DELETE FROM sign_ins WHERE id = $1`, old.id))
	})
	return secret, err
}

func oneRow(result sql.Result, err error) error {
	if err != nil {
		return err
	}
	rows, err := result.RowsAffected()
	if err == nil && rows == 0 {
		return errNoSignIn
	}
	return err
}

func (i *Issuer) end(ctx context.Context, id string) error {
	return i.DB.Write(ctx, func(ctx context.Context, tx *database.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM sign_ins WHERE id = $1`, id)
		return err
	})
}

// Run deletes expired sign-ins until ctx ends.
func (i *Issuer) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(sweepEvery):
		}
		err := i.DB.Write(ctx, func(ctx context.Context, tx *database.Tx) error {
			_, err := tx.ExecContext(ctx, `DELETE FROM sign_ins WHERE expires_at <= $1`, i.Now().UnixMilli())
			return err
		})
		if err != nil && ctx.Err() == nil {
			i.Log.Warn("expired sign-ins were not deleted", "cause", err)
		}
	}
}
