package session

import (
	"context"
	"errors"
	"strings"

	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/problem"
)

// AccountStatus is how far the person is from being able to work.
type AccountStatus string

// Only Ready allows work.
const (
	Checking    AccountStatus = "checking"
	SignedOut   AccountStatus = "signed-out"
	Unverified  AccountStatus = "unverified"
	NeedsHandle AccountStatus = "needs-handle"
	Unavailable AccountStatus = "unavailable"
	Ready       AccountStatus = "ready"
)

var (
	errNeedsHandle = problem.New("no_handle", "Pick a handle first. Your pieces are published under it.")
	errChecking    = problem.New("not_ready", "The account is still being checked.")
)

// Restore verifies the account and opens its notebook.
func (s *Session) Restore(ctx context.Context) error {
	if _, err := s.verify(ctx); err != nil {
		return err
	}
	s.markAbandonedTurn(ctx)
	return nil
}

// verify is the gate before each turn and publish.
func (s *Session) verify(ctx context.Context) (*desk, error) {
	for {
		var began int
		s.locked(func() { began = s.signIns })
		account, err := s.client.Verify(ctx)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		s.lock()
		if began != s.signIns { // the answer is about a sign-in that has since ended
			s.unlock()
			continue
		}
		err = s.admit(account, err)
		d := s.desk
		s.unlock()
		return d, err
	}
}

// admit acts on the result of an account check.
func (s *Session) admit(account client.Account, err error) error {
	if s.closed {
		return ErrClosed
	}
	if err == nil && s.desk != nil && s.desk.user.Account().Subject != account.Subject {
		s.closeDesk()
	}
	status := Ready
	switch {
	case errors.Is(err, client.ErrSignedOut):
		status = SignedOut // the desk stays, so that its work can be exported
	case err != nil && s.account == Ready:
		return err // a passing failure changes nothing
	case err != nil:
		status = Unavailable
	case !account.EmailVerified:
		status, err = Unverified, client.ErrUnverified
	case account.Handle == "":
		status, err = NeedsHandle, errNeedsHandle
	case s.desk == nil:
		s.openDesk(account)
	default:
		s.desk.user = s.client.As(account)
	}
	s.account, s.accountProblem = status, problem.Of(err)
	s.changed()
	return err
}

// recheck follows a refused token with the one request that may be repeated: the account check.
func (s *Session) recheck(ctx context.Context, err error) error {
	if problem.Status(err) != 401 && !errors.Is(err, client.ErrAccountChanged) {
		return err
	}
	if _, checked := s.verify(ctx); errors.Is(checked, client.ErrSignedOut) {
		return checked
	}
	return err
}

// readyDesk is the gate before everything else.
func (s *Session) readyDesk() (*desk, error) {
	switch {
	case s.closed:
		return nil, ErrClosed
	case s.account == Ready:
		return s.desk, nil
	case s.accountProblem != nil:
		return nil, s.accountProblem
	}
	return nil, errChecking
}

// update runs a change to the open desk, and tells the host.
func (s *Session) update(change func(d *desk) error) error {
	s.lock()
	defer s.unlock()
	d, err := s.readyDesk()
	if err != nil {
		return err
	}
	defer s.changed()
	return change(d)
}

// read looks at the open desk. An expired sign-in does not lock a person out of their work.
func read[T any](s *Session, look func(d *desk) (T, error)) (found T, err error) {
	s.lock()
	defer s.unlock()
	if s.desk == nil {
		_, err = s.readyDesk()
		return found, err
	}
	return look(s.desk)
}

// User makes requests for the signed-in account, and never for one that signs in later.
func (s *Session) User() (*client.User, error) {
	s.lock()
	defer s.unlock()
	d, err := s.readyDesk()
	if err != nil {
		return nil, err
	}
	return d.user, nil
}

// remote makes one request for the signed-in account.
func remote[T any](ctx context.Context, s *Session, call func(*client.User) (T, error)) (answer T, err error) {
	user, err := s.User()
	if err != nil {
		return answer, err
	}
	answer, err = call(user)
	return answer, s.recheck(ctx, err)
}

// AdoptToken signs in with a token that the host has obtained; with none, by the token source.
func (s *Session) AdoptToken(ctx context.Context, token string) error {
	s.locked(func() {
		if !s.closed {
			s.signIns++
			s.client.Adopt(token)
		}
	})
	return s.Restore(ctx)
}

// SignOut stops the turn, saves, and puts the account's notebooks away.
func (s *Session) SignOut() { s.locked(s.signOut) }

func (s *Session) signOut() {
	s.signIns++
	s.client.SignOut()
	s.closeDesk()
	s.account, s.accountProblem = SignedOut, client.ErrSignedOut
	s.changed()
}

// ClaimHandle takes a handle for the account, or changes it.
func (s *Session) ClaimHandle(ctx context.Context, handle string) error {
	account, err := s.client.Verify(ctx)
	if err != nil {
		return err
	}
	if err := s.client.As(account).ClaimHandle(ctx, strings.TrimPrefix(strings.TrimSpace(handle), "@")); err != nil {
		return err
	}
	return s.Restore(ctx)
}

// ExportAccount gives, as JSON, all that the server holds about the account.
func (s *Session) ExportAccount(ctx context.Context) ([]byte, error) {
	return remote(ctx, s, func(user *client.User) ([]byte, error) { return user.ExportAccount(ctx) })
}

// DeleteAccount removes the account from the server and signs out. Notebooks stay on this device.
func (s *Session) DeleteAccount(ctx context.Context) error {
	_, err := remote(ctx, s, func(user *client.User) (any, error) { return nil, user.DeleteAccount(ctx) })
	if err == nil {
		s.SignOut()
	}
	return err
}
