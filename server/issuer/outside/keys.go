package outside

import (
	"context"
	"errors"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
)

const (
	keysLife = 10 * time.Minute // so long may a withdrawn key go on working
	// Anyone can name an unknown key, so the fetches that this causes are spaced out.
	fetchSpacing = 500 * time.Millisecond
)

// keySet is the provider's keys as of one fetch. keyfunc's own refreshing is not used, since it
// reports a failed fetch as an unknown key, and an outage would sign people out.
type keySet struct {
	keyfunc.Keyfunc
	staleAt time.Time
}

func (i *Issuer) keyFor(ctx context.Context, found *endpoints, token *jwt.Token) (any, error) {
	keys := i.keys.Load()
	if keys == nil {
		return i.keyAfterFetch(ctx, found, token)
	}
	key, err := keys.KeyfuncCtx(ctx)(token)
	if errors.Is(err, jwkset.ErrKeyNotFound) {
		return i.keyAfterFetch(ctx, found, token)
	}
	if i.Now().Before(keys.staleAt) {
		return key, err
	}
	// If this fetch fails, the old keys serve for another minute before the next try.
	i.keys.CompareAndSwap(keys, &keySet{keys.Keyfunc, i.Now().Add(time.Minute)})
	if fresh, fetchErr := i.fetchKeys(ctx, found); fetchErr == nil {
		return fresh.KeyfuncCtx(ctx)(token)
	}
	return key, err
}

func (i *Issuer) keyAfterFetch(ctx context.Context, found *endpoints, token *jwt.Token) (any, error) {
	keys, err := i.fetchKeys(ctx, found)
	if err != nil {
		return nil, err
	}
	return keys.KeyfuncCtx(ctx)(token)
}

func (i *Issuer) fetchKeys(ctx context.Context, found *endpoints) (*keySet, error) {
	return share(ctx, i, "keys", func(ctx context.Context) (*keySet, error) {
		_ = i.keyFetches.Wait(ctx) // ctx cannot end
		storage, err := jwkset.NewStorageFromHTTP(found.Keys, jwkset.HTTPClientStorageOptions{Client: i.client, Ctx: ctx})
		if err != nil {
			return nil, away(err)
		}
		lookup, err := keyfunc.New(keyfunc.Options{Storage: storage})
		if err != nil {
			return nil, away(err)
		}
		keys := &keySet{lookup, i.Now().Add(keysLife)}
		i.keys.Store(keys)
		return keys, nil
	})
}
