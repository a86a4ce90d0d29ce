package wallet_test

import (
	"context"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/tariff"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

func TestAChargeIsNeverACreditNorAboveTheHold(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		var used int64
		for cost, want := range map[float64]int64{-5: 7, math.NaN(): 7, math.Inf(-1): 7, 0: 0, 0.0001: 40, 1e300: 100, math.Inf(1): 100} {
			if got := r.Settle(r.hold(costing(ada, 100)), tariff.Usage{Input: -50, Output: 7, CostUSD: &cost}); got != want {
				t.Errorf("a cost of %v was charged as %d, want %d", cost, got, want)
			}
			used += want
		}
		r.Settle(r.hold(costing(ada, 100)), tariff.Usage{Input: math.MaxInt64, Output: math.MaxInt64, CacheWrite: math.MaxInt64})
		r.want(ada, has{remaining: 900 - used, used: used + 100})
	})
}

func TestAHoldEndsOnce(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		hold := r.hold(costing(ada, 100))
		r.Settle(hold, using(30))
		r.Release(hold)
		late := r.hold(costing(ada, 100))
		r.advance(wallet.HoldLifetime)
		r.must(r.Reconcile(t.Context()))
		if again, tooLate := r.Settle(hold, using(30)), r.Settle(late, using(30)); again != 0 || tooLate != 0 {
			t.Errorf("a repeat was charged %d and a late settlement %d", again, tooLate)
		}
		r.want(ada, has{remaining: 970, used: 30})
	})
}

func TestSimultaneousSettlementsChargeOnce(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.Defer(r.hold(costing(ada, 100)), "generation", using(1))
		var copies []wallet.Deferred
		for range 50 {
			awaiting, err := r.Awaiting(t.Context())
			r.must(err)
			copies = append(copies, awaiting...)
		}
		var settlers sync.WaitGroup
		for _, deferred := range copies {
			settlers.Go(func() { r.Settle(deferred.Hold, using(30)) })
		}
		settlers.Wait()
		r.want(ada, has{remaining: 970, used: 30})
	})
}

func TestAHoldOutlivesItsProcessByTenMinutes(t *testing.T) {
	onEachEngine(t, func(_ *testing.T, r *rig) {
		r.hold(costing(ada, 1000))
		r.restart()
		r.advance(wallet.HoldLifetime - time.Millisecond)
		r.refused(costing(ada, 1000), 402, "held")
		r.advance(time.Millisecond)
		r.hold(costing(ada, 1000)) // the request itself reconciles
	})
}

func TestRunEndsHoldsWithNoRequest(t *testing.T) {
	r := newRig(t, databasetest.SQLite(t))
	r.hold(costing(ada, 1000))
	r.restart()
	r.advance(wallet.HoldLifetime)
	ctx, stop := context.WithCancel(t.Context())
	stop()
	r.Run(ctx) // it makes one pass at the start
	if open := r.audit().OpenHolds; open != 0 {
		t.Errorf("%d holds are open", open)
	}
}

func TestAHangUpIsNeitherFreeNorTheWholeHold(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		answered := r.hold(costing(ada, 300))
		r.Defer(answered, "gen-answered", using(10))
		r.Release(answered) // as a deferred call in the relay would
		r.Defer(r.hold(costing(ada, 300)), "gen-silent", using(20))
		r.Defer(r.hold(costing(ada, 300)), "", using(1))
		r.want(ada, has{remaining: 399, used: 1, held: 600})

		r.config.Tariff = plainTariff(3)
		r.restart()
		first, err := r.Awaiting(t.Context())
		r.must(err)
		second, err := r.Awaiting(t.Context())
		r.must(err)
		if len(first) != 2 || first[0].Generation != "gen-answered" || first[1].Known.Output != 20 {
			t.Fatalf("awaiting %+v", first)
		}
		// Two processes hear the answer. It is priced by the tariff of its hold.
		if one, other := r.Settle(first[0].Hold, using(50)), r.Settle(second[0].Hold, using(50)); one != 50 || other != 0 {
			t.Errorf("charged %d and %d", one, other)
		}
		r.advance(wallet.HoldLifetime)
		r.want(ada, has{remaining: 929, used: 71})
	})
}

func TestSettlementsSurviveAnOutage(t *testing.T) {
	postgres := databasetest.StartPostgres(t)
	r := newRig(t, databasetest.Open(t, database.Config{URL: postgres.URL}))
	settled, released, deferred := r.hold(costing(ada, 300)), r.hold(costing(ada, 300)), r.hold(costing(ada, 300))

	postgres.Stop(t)
	r.refused(costing(ada, 1), 503, "database_unavailable")
	r.Settle(settled, using(40))
	r.Release(released)
	r.Defer(deferred, "gen-1", using(5))
	if err := r.Reconcile(t.Context()); !database.IsUnavailable(err) || strings.Count(r.log.String(), "settlement delayed") != 3 {
		t.Errorf("reconciling gave %v, and the log says %s", err, r.log)
	}

	// The holds are now old enough to expire, but what is known about them is written first.
	r.advance(time.Hour)
	postgres.Start(t)
	r.want(ada, has{remaining: 955, used: 45})
	r.audit()
}
