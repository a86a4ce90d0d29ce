package accounts

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/piece"
)

// reserved handles would read as the site's own voice. Only the operator can give them out.
var reserved = []string{"admin", "administrator", "aesel", "aesthetic", "moderator", "official", "root", "staff", "support", "system"}

// HandleKey is the form in which handles are compared, and whether this could be one.
func HandleKey(handle string) (key string, valid bool) {
	handle = strings.TrimPrefix(handle, "@")
	return strings.ToLower(handle), piece.ValidateHandle(handle) == nil
}

// HandleRoutes look up and claim handles. authenticate serves the claim, whose refusals AC's
// clients match by exact text.
func (a *Accounts) HandleRoutes(authenticate api.Authenticate) []api.Route {
	claim := func(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
		caller, err := authenticate(r, api.SignedIn)
		if errors.Is(err, ErrBadToken) {
			return refuseHandle(http.StatusUnauthorized, "unauthorized")
		}
		if err != nil {
			return err
		}
		return a.serveClaim(w, r, caller)
	}
	return []api.Route{
		{Pattern: "GET /handle", Access: api.Public, Errors: api.MessageError, Serve: a.serveLookup},
		{Pattern: "POST /handle", Access: api.Public, Errors: api.MessageError, Serve: claim},
	}
}

func refuseHandle(status int, reason string) error {
	return api.Refuse(status, strings.ReplaceAll(reason, " ", "_"), reason)
}

func (a *Accounts) serveLookup(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	subject := r.URL.Query().Get("for")
	if !utf8.ValidString(subject) || strings.ContainsFunc(subject, unicode.IsControl) {
		return ErrNotFound // PostgreSQL would fail on it
	}
	account, err := a.Find(r.Context(), subject)
	if err != nil {
		return err
	}
	if account.Handle == "" {
		return ErrNotFound
	}
	api.WriteJSON(w, http.StatusOK, map[string]string{"handle": account.Handle})
	return nil
}

func (a *Accounts) serveClaim(w http.ResponseWriter, r *http.Request, caller api.Caller) error {
	var body struct{ Handle string }
	if err := api.ReadJSON(w, r, 4<<10, &body); err != nil {
		return refuseHandle(http.StatusBadRequest, "invalid")
	}
	account, err := a.Find(r.Context(), caller.Account)
	if err != nil {
		return err
	}
	handle := strings.TrimPrefix(body.Handle, "@")
	key := strings.ToLower(handle)
	switch err := piece.ValidateHandle(handle); {
	case !account.EmailVerified:
		return refuseHandle(http.StatusUnauthorized, "unverified")
	case errors.Is(err, piece.ErrHandleTooLong):
		return refuseHandle(http.StatusBadRequest, "too long")
	case err != nil:
		return refuseHandle(http.StatusBadRequest, "invalid")
	case slices.Contains(reserved, key) && !strings.EqualFold(account.Handle, handle):
		return refuseHandle(http.StatusBadRequest, "reserved")
	}
	err = a.db.Write(r.Context(), func(ctx context.Context, tx *database.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE accounts SET handle = $2, handle_key = $3 WHERE subject = $1`, caller.Account, handle, key)
		return err
	})
	if database.IsUnique(err) {
		return refuseHandle(http.StatusConflict, "taken")
	}
	if err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, map[string]string{"handle": handle})
	return nil
}
