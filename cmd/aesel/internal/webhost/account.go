// Package webhost is the part of a WebKit host that needs no window: the studio's files, its notebooks,
// the sign-in, and the way to the loopback helper.
package webhost

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/credentials"
	"github.com/aesthetic-computer/aesel/session/client"
)

// Account answers `aeselAccount`. Only access tokens leave it.
type Account struct {
	Keeper *credentials.Keeper
	Open   func(address string) // in the person's own browser

	mu      sync.Mutex
	abandon func() // ends the newest sign-in, and waits for it
}

// AccountAnswer has a token, an error or neither. Status 401 means that only a new sign-in can help.
type AccountAnswer struct {
	Token  string `json:"token,omitempty"`
	Error  string `json:"error,omitempty"`
	Status int    `json:"status,omitempty"`
}

// Answer may wait for as long as the person takes to sign in.
func (a *Account) Answer(ctx context.Context, method string, force bool) AccountAnswer {
	var token string
	var err error
	switch method {
	case "token":
		token, err = a.Keeper.Token(ctx, force)
	case "signIn":
		err = a.alone(ctx, func(ctx context.Context) error {
			return a.Keeper.Login(ctx, credentials.Login{Show: func(address, _ string) { a.Open(address) }})
		})
	case "signOut":
		if err = a.alone(ctx, a.Keeper.Logout); errors.Is(err, credentials.ErrNotRevoked) {
			err = nil // it is gone from this computer
		}
	default:
		err = fmt.Errorf("there is no account method %q", method)
	}
	switch {
	case errors.Is(err, client.ErrSignedOut):
		return AccountAnswer{Error: err.Error(), Status: http.StatusUnauthorized}
	case err != nil:
		return AccountAnswer{Error: err.Error(), Status: http.StatusServiceUnavailable}
	}
	return AccountAnswer{Token: token}
}

// alone first ends a sign-in that is still waiting: it holds the callback's port, and might finish late.
func (a *Account) alone(ctx context.Context, change func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	ended := make(chan struct{})
	defer close(ended)
	a.mu.Lock()
	if a.abandon != nil {
		a.abandon()
	}
	a.abandon = func() {
		cancel(errors.New("the sign-in was begun again: finish it in the newest browser tab"))
		<-ended
	}
	a.mu.Unlock()
	return change(ctx)
}
