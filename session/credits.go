package session

import (
	"context"
	"encoding/json"
	"time"

	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/storage"
)

const (
	costWait      = 3 * time.Second
	firstCostPoll = 250 * time.Millisecond
	lastCostPoll  = 10 * time.Minute // by then the server has ended every hold
)

// RefreshCredits reads the balance.
func (s *Session) RefreshCredits(ctx context.Context) error {
	_, err := remote(ctx, s, func(user *client.User) (any, error) { return nil, s.readCredits(ctx, user) })
	return err
}

func (s *Session) readCredits(ctx context.Context, user *client.User) error {
	credits, err := user.Credits(ctx)
	s.lock()
	defer s.unlock()
	if d := s.desk; err == nil && d != nil && d.user.Account().Subject == user.Account().Subject {
		d.credits = &credits
		s.changed()
	}
	return err
}

// accountForTurn puts a turn's cost on its prompt. The charge of a stopped request settles later, so
// it goes on asking, less and less often, until nothing is held.
func (s *Session) accountForTurn(ctx context.Context, t *turn) {
	ctx, cancel := context.WithTimeout(ctx, costWait)
	defer cancel()
	if ctx.Err() == nil && s.readCost(ctx, t) {
		return
	}
	go func() {
		for wait := firstCostPoll; wait < lastCostPoll; wait *= 2 {
			timer := time.NewTimer(wait)
			select {
			case <-t.desk.ctx.Done():
				timer.Stop()
				return
			case <-timer.C:
			}
			if s.readCost(t.desk.ctx, t) {
				return
			}
		}
	}()
}

// readCost reports whether there is nothing more to learn.
func (s *Session) readCost(ctx context.Context, t *turn) (final bool) {
	var user *client.User
	s.locked(func() { user = t.desk.user })
	cost, err := user.TurnCost(ctx, t.id)
	_ = s.readCredits(ctx, user) // the last balance stays on show
	if err != nil || cost.Held > 0 {
		return problem.Is(err, "unsupported") || problem.Status(err) == 401
	}
	s.lock()
	defer s.unlock()
	s.refresh(t.notebook) // the cost must not bring back a notebook that another window has deleted
	if s.desk == t.desk && !t.notebook.Deleted() {
		s.amend(t.notebook, t.promptID, func(entry *storage.Entry) { entry.Cost = &cost.Charged })
		s.saveSoon(t.desk)
	}
	return true
}

// SetTurnBudget sets the most that one turn may cost. The server enforces it.
func (s *Session) SetTurnBudget(ctx context.Context, braincells int64) error {
	_, err := remote(ctx, s, func(user *client.User) (any, error) {
		if err := user.SetTurnBudget(ctx, braincells); err != nil {
			return nil, err
		}
		return nil, s.readCredits(ctx, user)
	})
	return err
}

// Statement reads one page of the ledger.
func (s *Session) Statement(ctx context.Context, before string) (json.RawMessage, error) {
	return remote(ctx, s, func(user *client.User) (json.RawMessage, error) { return user.Statement(ctx, before) })
}

// StatementCSV reads the whole ledger.
func (s *Session) StatementCSV(ctx context.Context) ([]byte, error) {
	return remote(ctx, s, func(user *client.User) ([]byte, error) { return user.StatementCSV(ctx) })
}

// Checkout starts buying braincells.
func (s *Session) Checkout(ctx context.Context) (client.Checkout, error) {
	return remote(ctx, s, func(user *client.User) (client.Checkout, error) { return user.Checkout(ctx) })
}
