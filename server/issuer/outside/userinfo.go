package outside

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
)

// Auth0 answers five userinfo calls a minute for each person, so every answer is kept for a while.
const (
	verifiedLife   = 2 * time.Minute  // and so long may a revoked token go on working
	unverifiedLife = 20 * time.Second // the person is about to confirm their address
	throttledLife  = 20 * time.Second
	outageLife     = time.Second
	maxAnswers     = 50_000

	// From one address, tokens not seen before. Made-up ones must not use up the provider's patience.
	asksPerSecond, askBurst = 2, 100
)

type answer struct {
	identity accounts.Identity
	err      error
	staleAt  time.Time
}

// userinfo asks the provider whose token this is, unless it has lately answered under the same key.
func (i *Issuer) userinfo(ctx context.Context, key, token string) (accounts.Identity, error) {
	if known, ok := i.freshAnswer(key); ok {
		return known.identity, known.err
	}
	return share(ctx, i, "userinfo "+key, func(ctx context.Context) (accounts.Identity, error) {
		if known, ok := i.freshAnswer(key); ok { // a flight ended since the look above
			return known.identity, known.err
		}
		if err := i.askers.Take(api.Address(ctx)); err != nil {
			return accounts.Identity{}, err
		}
		identity, life, err := i.ask(ctx, token)
		i.answers.Add(key, answer{identity, err, i.Now().Add(life)})
		return identity, err
	})
}

func (i *Issuer) freshAnswer(key string) (answer, bool) {
	known, ok := i.answers.Get(key)
	return known, ok && i.Now().Before(known.staleAt)
}

func (i *Issuer) ask(ctx context.Context, token string) (identity accounts.Identity, life time.Duration, err error) {
	found, err := i.discover(ctx)
	if err != nil {
		return identity, outageLife, err
	}
	if found.Userinfo == "" {
		return identity, verifiedLife, accounts.ErrBadToken
	}
	status, body, err := i.call(ctx, http.MethodGet, found.Userinfo, http.Header{"Authorization": {"Bearer " + token}}, "")
	if err != nil {
		return identity, outageLife, err
	}
	switch status {
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden:
		return identity, verifiedLife, accounts.ErrBadToken
	case http.StatusTooManyRequests:
		return identity, throttledLife, away(fmt.Errorf("userinfo answered %d", status))
	}
	var claims map[string]any
	if status != http.StatusOK || json.Unmarshal(body, &claims) != nil || identityIn(claims).Subject == "" {
		return identity, outageLife, away(fmt.Errorf("userinfo answered %d with no subject", status))
	}
	if identity = identityIn(claims); !identity.EmailVerified {
		return identity, unverifiedLife, nil
	}
	return identity, verifiedLife, nil
}
