// Package outside trusts another OpenID provider in place of the embedded one. It checks that
// provider's tokens, and bridges Auth0's fixed paths to the endpoints that its discovery names.
package outside

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/limit"
)

const (
	callTimeout    = 8 * time.Second
	maxAnswerBytes = 1 << 20
)

// Options configure an Issuer.
type Options struct {
	URL      string
	ClientID string
	Audience string // if empty, every token is checked at userinfo
	Site     string // this server's origin
	Now      func() time.Time
}

// Issuer is the outside provider. It is first contacted when needed, so that the server starts,
// and serves published pieces, while the provider is away.
type Issuer struct {
	Options
	client     *http.Client
	flights    singleflight.Group
	endpoints  atomic.Pointer[endpoints]
	keys       atomic.Pointer[keySet]
	answers    *lru.Cache[string, answer]
	askers     *limit.Limiter
	keyFetches *rate.Limiter
}

type endpoints struct {
	Issuer    string `json:"issuer"`
	Authorize string `json:"authorization_endpoint"`
	Token     string `json:"token_endpoint"`
	Userinfo  string `json:"userinfo_endpoint"`
	Keys      string `json:"jwks_uri"`
	Revoke    string `json:"revocation_endpoint"`
	Logout    string `json:"end_session_endpoint"`
}

// New makes an Issuer.
func New(options Options) *Issuer {
	options.URL = strings.TrimSuffix(options.URL, "/")
	answers, _ := lru.New[string, answer](maxAnswers) // only a size below 1 fails
	return &Issuer{
		Options: options, answers: answers, askers: limit.New(asksPerSecond, askBurst, options.Now),
		client: &http.Client{Timeout: callTimeout}, keyFetches: rate.NewLimiter(rate.Every(fetchSpacing), 1),
	}
}

// ForClients says where clients find Auth0's paths, and the name that ID tokens will carry.
func (i *Issuer) ForClients(ctx context.Context) (domain, name string) {
	found, err := i.discover(ctx)
	if err != nil {
		return i.Site, i.URL // the bridge will report the outage
	}
	if found.Authorize == i.URL+"/authorize" && found.Token == i.URL+"/oauth/token" {
		return i.URL, found.Issuer
	}
	return i.Site, found.Issuer
}

// WarnIfAway tries the provider once, so that a mistyped address shows in the log at the start.
func (i *Issuer) WarnIfAway(ctx context.Context, log *slog.Logger) {
	if _, err := i.discover(ctx); err != nil {
		log.Warn("nobody can sign in until the issuer answers", "cause", errors.Unwrap(err))
	}
}

func (i *Issuer) discover(ctx context.Context) (*endpoints, error) {
	if known := i.endpoints.Load(); known != nil {
		return known, nil
	}
	return share(ctx, i, "discovery", func(ctx context.Context) (*endpoints, error) {
		status, body, err := i.call(ctx, http.MethodGet, i.URL+"/.well-known/openid-configuration", nil, "")
		if err != nil {
			return nil, err
		}
		var found endpoints
		if status != http.StatusOK || json.Unmarshal(body, &found) != nil || found.Keys == "" {
			return nil, away(fmt.Errorf("%s has no OpenID discovery document (status %d)", i.URL, status))
		}
		if strings.TrimSuffix(found.Issuer, "/") != i.URL {
			return nil, away(fmt.Errorf("%s calls itself %q: give that as --issuer", i.URL, found.Issuer))
		}
		i.endpoints.Store(&found)
		return &found, nil
	})
}

// share runs one call for all who want it at once. It outlives the caller who began it.
func share[T any](ctx context.Context, i *Issuer, key string, call func(context.Context) (T, error)) (T, error) {
	result, err, _ := i.flights.Do(key, func() (any, error) { return call(context.WithoutCancel(ctx)) })
	return result.(T), err
}

func (i *Issuer) call(ctx context.Context, method, url string, header http.Header, body string) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return 0, nil, away(err)
	}
	if header != nil {
		request.Header = header
	}
	request.Header.Set("Accept", "application/json")
	response, err := i.client.Do(request)
	if err != nil {
		return 0, nil, away(err)
	}
	defer response.Body.Close()
	if answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes)); err != nil {
		return 0, nil, away(err)
	}
	return response.StatusCode, answer, nil
}

// away must never become a 401, or clients would throw a good sign-in away.
func away(cause error) error {
	return api.Unavailable("issuer_unavailable", "The sign-in service is not answering. Try again shortly.", cause)
}
