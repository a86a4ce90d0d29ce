package client

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/aesthetic-computer/aesel/session/problem"
)

// TokenSource keeps the sign-in: Auth0's SDK, a native host or a token file.
type TokenSource interface {
	// Token gives the bearer token; force asks for a renewed one. It returns ErrSignedOut when only a
	// new sign-in can help. Any other error counts as passing.
	Token(ctx context.Context, force bool) (string, error)
}

// ErrSignedOut means that there is no usable sign-in.
var ErrSignedOut = &problem.Problem{Code: "signed_out", Status: 401, Message: "Sign in to go on. Your notebooks are kept."}

const tokenTimeout = 45 * time.Second

// signIn is one stretch of being signed in. Signing out or adopting a token ends it, and whatever it
// was still fetching is dropped with it.
type signIn struct {
	ctx    context.Context
	end    context.CancelFunc
	source TokenSource
	shared singleflight.Group

	mu       sync.Mutex
	adopted  string
	refused  string // the source may go on giving this token; renewed replaces it
	renewed  string
	verified credential
}

// credential is a token, and whose the server says it is.
type credential struct {
	token   string
	account Account
}

func newSignIn(token string, source TokenSource) *signIn {
	ctx, end := context.WithCancel(context.Background())
	return &signIn{ctx: ctx, end: end, source: source, adopted: token}
}

// Adopt puts a token in place of the current sign-in. With none, it turns back to the token source.
func (c *Client) Adopt(token string) { c.replaceSignIn(newSignIn(token, c.tokens)) }

// SignOut forgets the sign-in, and asks the token source for nothing until Adopt.
func (c *Client) SignOut() { c.replaceSignIn(newSignIn("", nil)) }

func (c *Client) replaceSignIn(next *signIn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.signIn.end()
	c.signIn = next
}

func (c *Client) currentSignIn() *signIn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.signIn
}

// share runs work once for all concurrent callers. If the sign-in ends meanwhile, the result is
// dropped and the work is done for the sign-in that took its place.
func (c *Client) share(ctx context.Context, name string, work func(*signIn) (credential, error)) (credential, error) {
	for {
		in := c.currentSignIn()
		done := in.shared.DoChan(name, func() (any, error) { return work(in) })
		select {
		case <-ctx.Done():
			return credential{}, ctx.Err()
		case <-in.ctx.Done():
		case result := <-done:
			if in.ctx.Err() == nil {
				return result.Val.(credential), result.Err
			}
		}
	}
}

// token gives the token to use now.
func (in *signIn) token() (string, error) {
	in.mu.Lock()
	adopted := in.adopted
	in.mu.Unlock()
	if adopted != "" {
		return adopted, nil
	}
	token, err := in.ask(false)
	in.mu.Lock()
	defer in.mu.Unlock()
	if err == nil && token == in.refused {
		return in.renewed, nil
	}
	return token, err
}

// ask calls the source, which may refresh by itself, so concurrent callers share one call.
func (in *signIn) ask(force bool) (string, error) {
	if in.source == nil || in.ctx.Err() != nil {
		return "", ErrSignedOut
	}
	name := "token"
	if force {
		name = "renewal"
	}
	token, err, _ := in.shared.Do(name, func() (any, error) {
		ctx, cancel := context.WithTimeout(in.ctx, tokenTimeout)
		defer cancel()
		return in.source.Token(ctx, force)
	})
	switch {
	case errors.Is(err, ErrSignedOut), err == nil && token == "":
		return "", ErrSignedOut
	case err != nil:
		return "", problem.New("sign_in_unavailable", "The sign-in could not be renewed just now (%v). Try again shortly.", err)
	}
	return token.(string), nil
}

// renew replaces a token that the server refused. Windows take turns, and each first looks whether
// another has renewed already: a rotating refresh token works only once.
func (c *Client) renew(in *signIn, refused string) (string, error) {
	release, err := c.locks.Acquire(in.ctx, "aesel.refresh")
	if err != nil {
		return "", err
	}
	defer release()
	offered, err := in.ask(false)
	if err != nil {
		return "", err
	}
	in.mu.Lock()
	in.adopted = ""
	stale := offered == refused || offered == in.refused
	in.mu.Unlock()
	if !stale {
		return offered, nil
	}
	renewed, err := in.ask(true)
	if err == nil {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.refused, in.renewed = offered, renewed
	}
	return renewed, err
}
