package client

import (
	"context"
	"encoding/json"
	"net/url"

	"github.com/aesthetic-computer/aesel/session/nonce"
	"github.com/aesthetic-computer/aesel/session/problem"
)

// Credits is the account's balance in braincells. The first three figures are today's free allowance.
type Credits struct {
	Remaining  int64  `json:"remaining"`
	Used       int64  `json:"used"`
	Limit      int64  `json:"limit"`
	Purchased  int64  `json:"purchased"`
	Held       int64  `json:"held"`
	Owed       int64  `json:"owed"`
	TurnBudget int64  `json:"turnBudget"`
	ResetsAt   string `json:"resetsAt"`
	Offer      *Offer `json:"offer"`
}

// Offer is a pack for sale. Amount is in cents.
type Offer struct {
	ID       string `json:"id"`
	Amount   int64  `json:"amount"`
	Currency string `json:"currency"`
	Credits  int64  `json:"credits"`
	Unit     string `json:"unit"`
}

// Credits reads the balance.
func (u *User) Credits(ctx context.Context) (credits Credits, err error) {
	err = u.Call(ctx, "GET", "/api/easel-credits", nil, &credits)
	return credits, err
}

// TurnCost is what one turn has cost. It is final once nothing is held.
type TurnCost struct {
	Charged int64 `json:"charged"`
	Held    int64 `json:"held"`
}

// TurnCost reads a turn's cost from the ledger.
func (u *User) TurnCost(ctx context.Context, turnID string) (cost TurnCost, err error) {
	if err := requireFeature(u.client.Server(), "statement", "the cost of a turn"); err != nil {
		return cost, err
	}
	err = u.Call(ctx, "GET", "/api/easel-turn?id="+url.QueryEscape(turnID), nil, &cost)
	return cost, err
}

// SetTurnBudget sets the most that one turn may cost.
func (u *User) SetTurnBudget(ctx context.Context, braincells int64) error {
	if err := requireFeature(u.client.Server(), "budget", "turn budgets"); err != nil {
		return err
	}
	return u.Call(ctx, "PUT", "/api/easel-budget", map[string]int64{"turnBudget": braincells}, nil)
}

// Statement reads one page of the ledger, as the server words it.
func (u *User) Statement(ctx context.Context, before string) (json.RawMessage, error) {
	return u.statement(ctx, "before="+url.QueryEscape(before))
}

// StatementCSV reads the whole ledger.
func (u *User) StatementCSV(ctx context.Context) ([]byte, error) {
	return u.statement(ctx, "format=csv")
}

func (u *User) statement(ctx context.Context, query string) ([]byte, error) {
	if err := requireFeature(u.client.Server(), "statement", "statements"); err != nil {
		return nil, err
	}
	return u.Fetch(ctx, Request{Method: "GET", URL: "/api/easel-statement?" + query})
}

// Checkout is a purchase that the person finishes at URL.
type Checkout struct {
	URL       string `json:"url"`
	SessionID string `json:"sessionId"`
}

// Checkout starts buying the pack on offer.
func (u *User) Checkout(ctx context.Context) (checkout Checkout, err error) {
	credits, err := u.Credits(ctx)
	if err != nil {
		return checkout, err
	}
	if credits.Offer == nil {
		return checkout, problem.New("no_offer", "This server does not sell braincells. Ask its operator for more.")
	}
	order := map[string]string{"pack": credits.Offer.ID, "requestId": nonce.New()}
	if err := u.Call(ctx, "POST", "/api/easel-checkout", order, &checkout); err != nil {
		return checkout, err
	}
	return checkout, requireWebAddress(checkout.URL)
}

// requireWebAddress guards addresses that a server hands back, before they are opened or followed.
func requireWebAddress(address string) error {
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return problem.New("bad_answer", "The server gave an address that is not on the web.")
	}
	return nil
}
