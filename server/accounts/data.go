package accounts

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/limit"
)

// An export holds all that an account stores in memory, so it has limits of its own.
const (
	exportsPerSecond, exportBurst = 0.1, 5 // for each account
	exportsAtOnce                 = 2      // in this process; others wait
	exportTimeout                 = 10 * time.Minute
)

// Data is one package's share of what the server holds about an account.
type Data struct {
	Name   string // its field in the export
	Export func(ctx context.Context, account string) (any, error)
	// Erase runs in the transaction that deletes the account. It is nil for what must be kept.
	Erase func(ctx context.Context, tx *database.Tx, account string) error
}

// Routes describe, export and delete the caller's account, with every share of its data.
func (a *Accounts) Routes(shares ...Data) []api.Route {
	held := holdings{a, shares, limit.New(exportsPerSecond, exportBurst, a.now), semaphore.NewWeighted(exportsAtOnce)}
	return []api.Route{
		{Pattern: "GET /api/account", Access: api.SignedIn, Serve: a.serveAccount},
		{Pattern: "GET /api/account/export", Access: api.SignedIn, Serve: held.serveExport},
		{Pattern: "DELETE /api/account", Access: api.SignedIn, Serve: held.serveDelete},
	}
}

func describe(account Account) map[string]any {
	fields := map[string]any{"sub": account.Subject, "handle": nil, "emailVerified": account.EmailVerified}
	if account.Handle != "" {
		fields["handle"] = account.Handle
	}
	return fields
}

func (a *Accounts) serveAccount(w http.ResponseWriter, r *http.Request, caller api.Caller) error {
	account, err := a.Find(r.Context(), caller.Account)
	if err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, describe(account))
	return nil
}

type holdings struct {
	*Accounts
	shares    []Data
	exports   *limit.Limiter
	exporting *semaphore.Weighted
}

func (h holdings) serveExport(w http.ResponseWriter, r *http.Request, caller api.Caller) error {
	if err := h.exports.Take(caller.Account); err != nil {
		return err
	}
	if err := h.exporting.Acquire(r.Context(), 1); err != nil {
		return err
	}
	defer h.exporting.Release(1)
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(exportTimeout)) // only a test's recorder has no deadlines
	account, err := h.Find(r.Context(), caller.Account)
	if err != nil {
		return err
	}
	profile := describe(account)
	profile["email"], profile["createdAt"] = account.Email, account.CreatedAt
	export := map[string]any{"format": "aesel-account", "schema": 1, "exportedAt": h.now().UTC(), "account": profile}
	for _, share := range h.shares {
		if export[share.Name], err = share.Export(r.Context(), caller.Account); err != nil {
			return err
		}
	}
	w.Header().Set("Content-Disposition", `attachment; filename="aesel-account.json"`)
	api.WriteJSON(w, http.StatusOK, export)
	return nil
}

func (h holdings) serveDelete(w http.ResponseWriter, r *http.Request, caller api.Caller) error {
	err := h.db.Write(r.Context(), func(ctx context.Context, tx *database.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM accounts WHERE subject = $1`, caller.Account); err != nil {
			return err
		}
		for _, share := range h.shares {
			if share.Erase == nil {
				continue
			}
			if err := share.Erase(ctx, tx, caller.Account); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, map[string]bool{"deleted": true})
	return nil
}
