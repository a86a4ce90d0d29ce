package credentials

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/aesthetic-computer/aesel/session/client"
)

// Token implements client.TokenSource. No failure removes what is saved.
func (k *Keeper) Token(ctx context.Context, force bool) (string, error) {
	if k.Overridden() && force {
		return "", client.ErrSignedOut
	}
	if k.Overridden() {
		return k.options.Token, nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	kept, err := k.vault()
	if err != nil {
		return "", err
	}
	in, err := kept.load()
	if err != nil {
		return "", err
	}
	if in.AccessToken == "" {
		return "", client.ErrSignedOut
	}
	token := in.AccessToken
	switch {
	case force:
		token, err = replace(ctx, kept, cmp.Or(k.given, token))
	case in.expiresWithin(renewWithin):
		if token, err = replace(ctx, kept, token); err != nil && !in.expiresWithin(0) {
			token, err = in.AccessToken, nil
		}
	}
	if err == nil {
		k.given = token
	}
	return token, err
}

// replace renews a stale token, unless another process has done so by the time the lock is held.
func replace(ctx context.Context, kept vault, stale string) (token string, err error) {
	err = whileLocked(ctx, kept, func() error {
		in, err := kept.load()
		switch {
		case err != nil:
			return err
		case in.AccessToken != "" && in.AccessToken != stale && !in.expiresWithin(0):
			token = in.AccessToken
			return nil
		case in.RefreshToken == "":
			return client.ErrSignedOut
		}
		if in, err = in.renew(ctx); err != nil {
			return err
		}
		token = in.AccessToken
		return kept.save(in)
	})
	return token, err
}

// ErrNotRevoked means that the sign-in is gone from this computer, but that its issuer was not told.
var ErrNotRevoked = errors.New("the sign-in could not be ended at its issuer")

// Logout forgets the site's sign-in and ends it at its issuer. Only AC's own site removes ~/.ac-token.
func (k *Keeper) Logout(ctx context.Context) error {
	var kept vault = k.own
	if k.isAC() {
		kept = k.shared
	}
	var in signIn
	err := whileLocked(ctx, kept, func() error {
		in, _ = kept.load() // one that cannot be read is removed all the same
		return kept.remove()
	})
	if err != nil || in.AccessToken == "" {
		return err
	}
	if err := in.revoke(ctx); err != nil {
		return fmt.Errorf("%w: %w", ErrNotRevoked, err)
	}
	return nil
}

func whileLocked(ctx context.Context, kept vault, change func() error) error {
	unlock, err := kept.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return change()
}
