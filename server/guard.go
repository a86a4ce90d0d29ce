package server

import (
	"net/http"
	"net/url"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/limit"
)

const (
	burstSeconds = 5
	// One address may be a classroom behind one router, each person loading a page of several files.
	accountsPerAddress = 5
)

// guard decides whether a request may reach its route. Every request counts against a rate: its
// account's if it proves one, and otherwise its address's.
type guard struct {
	gate      *accounts.Gate
	proxies   proxies
	byAccount *limit.Limiter
	byAddress *limit.Limiter
}

func newGuard(config Config, site *url.URL, gate *accounts.Gate) *guard {
	trusted, _ := parseProxies(config.TrustedProxies) // Check has seen them
	if site.Scheme == "https" {
		trusted = append(trusted, loopbackProxies...)
	}
	limiter := func(perSecond int) *limit.Limiter {
		return limit.New(float64(perSecond), perSecond*burstSeconds, config.Now)
	}
	return &guard{gate, trusted, limiter(config.MaxRate), limiter(config.MaxRate * accountsPerAddress)}
}

func (g *guard) admit(r *http.Request, need api.Access) (api.Caller, error) {
	if need == api.Public {
		return api.Caller{}, g.byAddress.Take(api.Address(r.Context()))
	}
	return g.authenticate(r, need)
}

func (g *guard) authenticate(r *http.Request, need api.Access) (api.Caller, error) {
	caller, err := g.gate.Authenticate(r, need)
	if err == nil {
		return caller, g.byAccount.Take(caller.Account)
	}
	if tooFast := g.byAddress.Take(api.Address(r.Context())); tooFast != nil {
		return api.Caller{}, tooFast
	}
	return api.Caller{}, err
}
