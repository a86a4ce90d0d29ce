package wallet_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/tariff"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

const (
	ada = "issuer|ada"
	bo  = "issuer|bo"
)

// plainTariff makes every token cost the given number of braincells.
func plainTariff(perToken int64) *tariff.Tariff {
	price := 2.5 * float64(perToken)
	return tariff.BuiltIn().With(tariff.Model{ID: "plain", InputUSD: price, OutputUSD: price}, tariff.Model{ID: "free"})
}

type clock struct{ sinceNoon atomic.Int64 }

func (c *clock) now() time.Time {
	return time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC).Add(time.Duration(c.sinceNoon.Load()))
}

func (c *clock) advance(by time.Duration) { c.sinceNoon.Add(int64(by)) }

// rig is a wallet with a fake clock and 1,000 free braincells a day. Its books must balance at the end.
type rig struct {
	*wallet.Wallet
	*clock
	t      *testing.T
	config wallet.Config
	log    *bytes.Buffer
}

func newRig(t *testing.T, db *database.DB) *rig {
	r := &rig{clock: &clock{}, t: t, log: &bytes.Buffer{}}
	r.config = wallet.Config{DB: db, Now: r.now, Tariff: plainTariff(1), FreeDaily: 1000, Log: slog.New(slog.NewTextHandler(r.log, nil))}
	r.restart()
	return r
}

func onEachEngine(t *testing.T, test func(t *testing.T, r *rig)) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		r := newRig(t, db)
		test(t, r)
		r.audit()
	})
}

// restart forgets all that the process had in memory, and takes up any change to r.config.
func (r *rig) restart() {
	var err error
	r.Wallet, err = wallet.New(context.Background(), r.config)
	r.must(err)
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) audit() wallet.Report {
	r.t.Helper()
	report, err := wallet.Audit(r.t.Context(), r.config.DB)
	if r.must(err); !report.Balanced() {
		r.t.Fatal(report)
	}
	return report
}

func (r *rig) grant(account string, amount int64) {
	r.t.Helper()
	_, err := wallet.Grant(r.t.Context(), r.config.DB, account, amount, r.now())
	r.must(err)
}

func costing(account string, amount int64) wallet.Request {
	return wallet.Request{Account: account, Model: "plain", MaxOutputTokens: amount}
}

func using(amount int64) tariff.Usage { return tariff.Usage{Output: amount} }

func (r *rig) hold(request wallet.Request) *wallet.Hold {
	r.t.Helper()
	hold, err := r.Hold(r.t.Context(), request)
	r.must(err)
	return hold
}

func (r *rig) spend(account string, amount int64) {
	r.t.Helper()
	r.Settle(r.hold(costing(account, amount)), using(amount))
}

func (r *rig) refused(request wallet.Request, status int, code string) (message string) {
	r.t.Helper()
	_, err := r.Hold(r.t.Context(), request)
	refusal, ok := errors.AsType[*api.Error](err)
	if !ok || refusal.Status != status || refusal.Code != code {
		r.t.Fatalf("got %#v, want %d %s", err, status, code)
	}
	return refusal.Message
}

type has struct{ remaining, used, purchased, held int64 }

func (r *rig) want(account string, want has) {
	r.t.Helper()
	b, err := r.Balance(r.t.Context(), account)
	r.must(err)
	if got := (has{b.Remaining, b.Used, b.Purchased, b.Held}); got != want {
		r.t.Fatalf("%s has %+v, want %+v", account, got, want)
	}
}
