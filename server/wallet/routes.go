package wallet

import (
	"database/sql"
	"errors"
	"net/http"
	"strconv"

	"github.com/aesthetic-computer/aesel/server/api"
)

// Routes lists the wallet's endpoints.
func (w *Wallet) Routes() []api.Route {
	return []api.Route{
		{Pattern: "GET /api/easel-credits", Errors: api.FlatError, Serve: w.serveCredits},
		{Pattern: "PUT /api/easel-budget", Serve: w.serveBudget},
		{Pattern: "GET /api/easel-turn", Serve: w.serveTurn},
		{Pattern: "GET /api/easel-statement", Serve: w.serveStatement},
		{Pattern: "GET /api/easel-tariffs", Access: api.Public, Serve: w.serveTariffs},
		{Pattern: "GET /api/easel-tariffs/{version}", Access: api.Public, Serve: w.serveTariff},
	}
}

func (w *Wallet) serveCredits(rw http.ResponseWriter, r *http.Request, caller api.Caller) error {
	balance, err := w.Balance(r.Context(), caller.Account)
	if err != nil {
		return err
	}
	var offer *Offer
	if w.config.Selling {
		offer = &Pack
	}
	api.WriteJSON(rw, http.StatusOK, struct {
		Handle string `json:"handle"`
		Unit   string `json:"unit"`
		Balance
		Dollars map[string]any `json:"dollars"`
		Offer   *Offer         `json:"offer"`
	}{"@" + caller.Handle, Pack.Unit, balance, map[string]any{
		"currency": "USD", "free": dollars(balance.Remaining), "purchased": dollars(balance.Purchased),
		"total": dollars(balance.Remaining + balance.Purchased),
	}, offer})
	return nil
}

// dollars values braincells at the pack's price.
func dollars(braincells int64) float64 {
	return float64(braincells) / float64(Pack.Credits*100/Pack.Amount)
}

func (w *Wallet) serveBudget(rw http.ResponseWriter, r *http.Request, caller api.Caller) error {
	var body struct {
		TurnBudget int64 `json:"turnBudget"`
	}
	if err := api.ReadJSON(rw, r, 1024, &body); err != nil {
		return err
	}
	if err := w.SetTurnBudget(r.Context(), caller.Account, body.TurnBudget); err != nil {
		return err
	}
	api.WriteJSON(rw, http.StatusOK, body)
	return nil
}

func (w *Wallet) serveTurn(rw http.ResponseWriter, r *http.Request, caller api.Caller) error {
	id := r.URL.Query().Get("id")
	if id == "" {
		return api.Refuse(http.StatusBadRequest, "bad_request", "Name the turn with ?id=.")
	}
	if !validLabel(id) {
		return badLabel("turn id")
	}
	if err := w.reconcileIfDue(r.Context()); err != nil {
		return err
	}
	var turn tally
	err := w.config.DB.QueryRowContext(r.Context(), `SELECT charged, held FROM wallet_turns WHERE turn = $1 AND account = $2`, id, caller.Account).
		Scan(&turn.Charged, &turn.Held)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	api.WriteJSON(rw, http.StatusOK, turn)
	return nil
}

func (w *Wallet) serveStatement(rw http.ResponseWriter, r *http.Request, caller api.Caller) error {
	query := r.URL.Query()
	switch query.Get("format") {
	case "csv":
		return w.serveCSV(rw, r, caller)
	case "", "json":
	default:
		return api.Refuse(http.StatusBadRequest, "bad_request", "The format must be json or csv.")
	}
	var before int64
	if cursor := query.Get("before"); cursor != "" {
		var err error
		if before, err = strconv.ParseInt(cursor, 10, 64); err != nil {
			return api.Refuse(http.StatusBadRequest, "bad_request", "The value of before must be the next of an earlier page.")
		}
	}
	page, err := w.statement(r.Context(), caller.Account, before)
	if err != nil {
		return err
	}
	api.WriteJSON(rw, http.StatusOK, page)
	return nil
}

func (w *Wallet) serveTariffs(rw http.ResponseWriter, r *http.Request, _ api.Caller) error {
	versions, err := w.tariffVersions(r.Context())
	if err != nil {
		return err
	}
	api.WriteJSON(rw, http.StatusOK, map[string]any{"current": w.Tariff().Version(), "versions": versions})
	return nil
}

func (w *Wallet) serveTariff(rw http.ResponseWriter, r *http.Request, _ api.Caller) error {
	unknown := api.Refuse(http.StatusNotFound, "not_found", "This server has never used that tariff version.")
	version := r.PathValue("version")
	if !validLabel(version) {
		return unknown
	}
	prices, err := w.tariffAt(r.Context(), version)
	if errors.Is(err, sql.ErrNoRows) {
		return unknown
	}
	if err != nil {
		return err
	}
	api.WriteJSON(rw, http.StatusOK, map[string]any{"schema": 1, "version": version, "models": prices.Models()})
	return nil
}
