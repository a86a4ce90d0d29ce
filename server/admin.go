package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/issuer"
	"github.com/aesthetic-computer/aesel/server/publishing"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

// DefaultAddr is where a server listens unless told otherwise.
const DefaultAddr = "127.0.0.1:8771"

// Admin is what an operator does to a server. It works on the database, running or not.
type Admin struct {
	DB  *database.DB
	Now func() time.Time
	// Site is the origin that links name. Empty means the one that the server last started on.
	Site string
}

// Link returns a one-time sign-in URL for the handle, or with none for the owner. It creates the
// account if need be.
func (a Admin) Link(ctx context.Context, handle string) (string, error) {
	embedded, account, err := a.vouch(ctx, handle)
	if err != nil {
		return "", err
	}
	return embedded.Link(ctx, account)
}

// Token returns a bearer token for the handle, as Link returns a link.
func (a Admin) Token(ctx context.Context, handle string, life time.Duration) (string, error) {
	embedded, account, err := a.vouch(ctx, handle)
	if err != nil {
		return "", err
	}
	return embedded.Token(ctx, account, life)
}

func (a Admin) vouch(ctx context.Context, handle string) (embedded *issuer.Issuer, subject string, err error) {
	last, err := lastStart(ctx, a.DB)
	if err != nil {
		return nil, "", err
	}
	if last.issuer != "" {
		return nil, "", fmt.Errorf("this server signs people in through %s, so it takes no links or tokens of its own", last.issuer)
	}
	account, err := accounts.New(a.DB, a.Now).Vouch(ctx, handle)
	if err != nil {
		return nil, "", err
	}
	embedded, err = issuer.New(ctx, issuer.Options{DB: a.DB, Now: a.Now, Site: cmp.Or(a.Site, last.site)})
	return embedded, account.Subject, err
}

// Account returns the subject of the account with this handle.
func (a Admin) Account(ctx context.Context, handle string) (string, error) {
	account, err := accounts.New(a.DB, a.Now).FindByHandle(ctx, handle)
	if errors.Is(err, accounts.ErrNotFound) {
		return "", fmt.Errorf("no account has the handle %q", handle)
	}
	return account.Subject, err
}

// Grant adds purchased braincells, and returns the purchased balance.
func (a Admin) Grant(ctx context.Context, handle string, braincells int64) (int64, error) {
	account, err := a.Account(ctx, handle)
	if err != nil {
		return 0, err
	}
	return wallet.Grant(ctx, a.DB, account, braincells, a.Now())
}

// SetSuspended shuts an account out and hides its pieces, or undoes that.
func (a Admin) SetSuspended(ctx context.Context, handle string, suspended bool) error {
	account, err := a.Account(ctx, handle)
	if err != nil {
		return err
	}
	return accounts.New(a.DB, a.Now).SetSuspended(ctx, account, suspended)
}

// SetTakenDown deletes the piece HANDLE/SLUG and bars its slug, or lifts the bar. The piece's URL
// will do as its name.
func (a Admin) SetTakenDown(ctx context.Context, name string, down bool) error {
	handle, slug, whole := strings.Cut(name[strings.LastIndex(name, "@")+1:], "/")
	if !whole {
		return fmt.Errorf("%q does not name a piece: give HANDLE/SLUG", name)
	}
	account, err := a.Account(ctx, handle)
	if err != nil {
		return err
	}
	pieces := newPieces(publishing.Options{DB: a.DB, Now: a.Now})
	if !down {
		return pieces.LiftTakeDown(ctx, account, slug)
	}
	if err = pieces.TakeDown(ctx, account, slug); errors.Is(err, publishing.ErrNotFound) {
		return fmt.Errorf("@%s has no piece named %q", handle, slug)
	}
	return err
}
