// Package client speaks to an Aesel server, or to one that has only Aesthetic Computer's routes.
// It holds the credential rules, and never sends anything twice but an account check.
package client

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/aesthetic-computer/aesel/session/locks"
	"github.com/aesthetic-computer/aesel/session/problem"
)

// Aesthetic Computer's own service.
const (
	ACSite   = "https://aesthetic.computer"
	ACIssuer = "https://hi.aesthetic.computer"
)

// Config says where the server is and who is calling.
type Config struct {
	Site      string
	Issuer    string      // only for a server with none but AC's routes
	Token     string      // a token in hand, used until the server refuses it
	Tokens    TokenSource // optional when Token is set
	Transport Transport
	Locks     locks.Locks
}

// Client is safe for concurrent use.
type Client struct {
	site      string
	issuer    string
	tokens    TokenSource
	transport Transport
	locks     locks.Locks

	mu     sync.Mutex
	signIn *signIn
	server *Server // nil until the server has described itself
}

// New makes a Client. It sends nothing yet.
func New(config Config) *Client {
	c := &Client{
		site:      strings.TrimRight(config.Site, "/"),
		tokens:    config.Tokens,
		transport: config.Transport,
		locks:     config.Locks,
		signIn:    newSignIn(config.Token, config.Tokens),
	}
	// A token is shown to no issuer but the one that was named, or that goes with the site.
	c.issuer = cmp.Or(strings.TrimRight(config.Issuer, "/"), c.site)
	if c.issuer == ACSite {
		c.issuer = ACIssuer
	}
	if c.locks == nil {
		c.locks = new(locks.Local)
	}
	return c
}

// Server is what a server says of itself. One with only AC's routes says nothing.
type Server struct {
	Scripted     bool     `json:"scripted"`
	DefaultModel string   `json:"defaultModel"`
	Models       []Model  `json:"models"`
	Features     []string `json:"features"`
}

// Model is one line of the tariff, in US dollars per million tokens.
type Model struct {
	ID        string  `json:"id"`
	InputUSD  float64 `json:"inputUSD"`
	OutputUSD float64 `json:"outputUSD"`
	Images    bool    `json:"images"`
}

// Has reports whether the server offers one of the additions to AC's routes.
func (s Server) Has(feature string) bool { return slices.Contains(s.Features, feature) }

// Model finds a listed model.
func (s Server) Model(id string) (Model, bool) {
	at := slices.IndexFunc(s.Models, func(model Model) bool { return model.ID == id })
	if at < 0 {
		return Model{}, false
	}
	return s.Models[at], true
}

func (s Server) extended() bool { return len(s.Features) > 0 }

// Server gives what is known of the server. Verify finds it out.
func (c *Client) Server() Server {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.server == nil {
		return Server{}
	}
	return *c.server
}

// describe asks the server about itself. A restarted server may have other models, so each account
// check asks again, unless the server is known to have nothing to say.
func (c *Client) describe(ctx context.Context) error {
	c.mu.Lock()
	known := c.server
	c.mu.Unlock()
	if known != nil && !known.extended() {
		return nil
	}
	var server Server
	err := c.getJSON(ctx, Request{Method: "GET", URL: c.site + "/api/config"}, &server)
	absent := problem.Status(err) == 404 || problem.Is(err, "bad_answer")
	switch {
	case err == nil || absent && known == nil:
		c.mu.Lock()
		defer c.mu.Unlock()
		c.server = &server
		return nil
	case known == nil && c.issuer != c.site && problem.Is(err, "network"):
		return nil // a browser hides a 404 that comes without CORS headers
	}
	return err
}

func (c *Client) getJSON(ctx context.Context, request Request, into any) error {
	answer, err := c.fetch(ctx, request)
	if err != nil {
		return err
	}
	return decode(answer, into)
}

func decode(answer []byte, into any) error {
	if err := json.Unmarshal(answer, into); err != nil {
		return problem.New("bad_answer", "The server's answer could not be read (%v). Check the site's address.", err)
	}
	return nil
}

func requireFeature(server Server, feature, what string) error {
	if server.Has(feature) {
		return nil
	}
	return problem.New("unsupported", "This server does not offer %s.", what)
}
