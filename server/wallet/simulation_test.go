package wallet_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

var (
	seed          = flag.Uint64("seed", 1, "the simulation's seed")
	postgresLanes = flag.Int("postgres-lanes", 10, "the simulation's lanes on PostgreSQL, of 2,000 operations each; SQLite has 50")
)

const (
	rounds             = 200
	operationsPerRound = 10
)

// Lanes own separate accounts, so they can run at once, and share commits, yet replay exactly.
func TestSimulation(t *testing.T) {
	databasetest.EachConfig(t, func(t *testing.T, config database.Config) {
		lanes := 50 // 100,000 operations
		if config.URL != "" {
			lanes = *postgresLanes
		}
		simulate(t, config, lanes, 0, "held", "daily_cap", "insufficient_credit", "turn_budget", "duplicate_request", "shrunk", "late", "debt")
	})
}

// The ceiling ties all accounts together, so here there is one lane.
func TestSimulationUnderAFreeCeiling(t *testing.T) {
	databasetest.EachConfig(t, func(t *testing.T, config database.Config) { simulate(t, config, 1, 300_000, "free_ceiling") })
}

type simulation struct {
	*rig
	database database.Config
	random   *rand.Rand
	lanes    []*lane
	perToken int64
	away     bool     // whether the database is
	seen     sync.Map // the kinds of thing that have happened
}

func simulate(t *testing.T, config database.Config, lanes int, ceiling int64, mustHappen ...string) {
	s := &simulation{rig: newRig(t, databasetest.Open(t, config)), database: config, random: rand.New(rand.NewPCG(*seed, 0)), perToken: 1}
	s.config.FreeDaily, s.config.FreeCeiling, s.config.Log = 200_000, ceiling, slog.New(slog.DiscardHandler)
	s.restart()
	for i := range lanes {
		s.lanes = append(s.lanes, &lane{simulation: s, name: i, random: rand.New(rand.NewPCG(*seed, uint64(i+1))), model: model{
			freeDaily: 200_000, ceiling: ceiling, purchased: map[string]int64{}, budgets: map[string]int64{},
			turnCharges: map[[2]string]int64{}, keys: map[[2]string]bool{},
		}})
	}
	for round := range rounds {
		var running sync.WaitGroup
		for _, l := range s.lanes {
			running.Go(l.round)
		}
		if running.Wait(); t.Failed() {
			t.Fatalf("in round %d with -seed=%d", round, *seed)
		}
		s.betweenRounds()
	}
	s.reconnect()
	s.pass(wallet.HoldLifetime)
	s.catchUp()
	for _, l := range s.lanes {
		l.compare()
	}
	if open := s.audit().OpenHolds; open != 0 {
		t.Errorf("%d holds never ended", open)
	}
	for _, event := range append(mustHappen, "crash", "outage", "midnight with open holds") {
		if _, happened := s.seen.Load(event); !happened {
			t.Errorf("the simulation never reached: %s", event)
		}
	}
}

func (s *simulation) saw(event string) { s.seen.Store(event, true) }

func (s *simulation) betweenRounds() {
	s.reconnect()
	switch roll := s.random.IntN(100); {
	case roll < 8:
		s.saw("crash")
		s.perToken = 1 + s.random.Int64N(3) // a restart is also when prices change
		s.config.Tariff = plainTariff(s.perToken)
		s.restart()
		for _, l := range s.lanes {
			l.streams, l.delayed = nil, nil
		}
	case roll < 20:
		s.pass(s.now().Truncate(24 * time.Hour).Add(24*time.Hour - time.Millisecond).Sub(s.now())) // to the last instant of the day
	default:
		s.pass(time.Duration(s.random.IntN(400)) * time.Second)
	}
	s.catchUp()
	if s.random.IntN(10) == 0 {
		s.saw("outage")
		s.must(s.config.DB.Close())
		s.away = true
	}
}

func (s *simulation) reconnect() {
	if s.away {
		s.away, s.config.DB = false, databasetest.Open(s.t, s.database)
		s.Reconnect(s.config.DB)
	}
}

func (s *simulation) pass(duration time.Duration) {
	before := s.now()
	s.advance(duration)
	if s.now().YearDay() == before.YearDay() {
		return
	}
	for _, l := range s.lanes {
		l.model.charges = nil
		if len(l.model.open) > 0 && duration < wallet.HoldLifetime {
			s.saw("midnight with open holds")
		}
	}
}

// catchUp makes one ordinary request, which must set off whatever recovery is due.
func (s *simulation) catchUp() {
	_, err := s.Balance(s.t.Context(), "anyone")
	s.must(err)
	for _, l := range s.lanes {
		for _, finish := range l.delayed {
			finish()
		}
		l.delayed = nil
		l.model.expire(s.now())
	}
}

// lane drives three accounts, and its model, with the same operations.
type lane struct {
	*simulation
	name    int
	random  *rand.Rand
	model   model
	streams []stream
	delayed []func() // the model's side of settlements made during an outage
	turn    int
}

type stream struct {
	real  *wallet.Hold
	model *modelHold
}

func (l *lane) account(i int) string { return fmt.Sprint("lane ", l.name, " account ", i) }

func (l *lane) round() {
	for range operationsPerRound {
		account := l.account(l.random.IntN(3))
		switch roll := l.random.IntN(100); {
		case roll < 40 && len(l.streams) > 0:
			l.endStream()
		case roll < 93:
			l.request(account)
		case roll < 98:
			l.credit(account)
		default:
			budget := 1 + l.random.Int64N(2_000_000)
			if l.worked(l.SetTurnBudget(l.t.Context(), account, budget)) {
				l.model.budgets[account] = budget
			}
		}
	}
	if !l.away {
		l.compare()
	}
}

// worked checks that a write failed if, and only if, the database is away.
func (l *lane) worked(err error) bool {
	if l.away != database.IsUnavailable(err) || (!l.away && err != nil) {
		l.t.Errorf("with the database away=%t: %v", l.away, err)
	}
	return err == nil
}

var refusalKinds = map[string]string{
	"duplicate_request": "duplicate", "turn_budget": "turn",
	"held": "funds", "insufficient_credit": "funds", "daily_cap": "funds", "free_ceiling": "funds",
}

func (l *lane) request(account string) {
	request := wallet.Request{Account: account, Model: "plain", InputTokens: l.random.Int64N(20_000), MaxOutputTokens: 1 + l.random.Int64N(1<<(12+l.random.IntN(9)))}
	fewest := request.MaxOutputTokens
	if l.random.IntN(4) > 0 {
		l.turn += l.random.IntN(8) / 7
		fewest = 1 + l.random.Int64N(fewest)
		request.Turn, request.MinOutputTokens = fmt.Sprint(l.turn), fewest
		request.IdempotencyKey = fmt.Sprint(l.turn, "-", l.random.IntN(20))
	}
	hold, err := l.Hold(l.t.Context(), request)
	if l.away {
		l.worked(err)
		return
	}
	expected := &modelHold{account: account, turn: request.Turn, at: l.now(), perToken: l.perToken}
	output, refusal := l.model.hold(expected, request.IdempotencyKey, request.InputTokens, fewest, request.MaxOutputTokens)
	if refused, ok := errors.AsType[*api.Error](err); ok && refusal != "" && refusalKinds[refused.Code] == refusal {
		l.saw(refused.Code)
		return
	}
	if err != nil || refusal != "" || hold.OutputTokens != output || hold.Amount() != expected.free+expected.purchased {
		l.t.Errorf("%+v gave %+v, %v; the model has %+v, %q", request, hold, err, expected, refusal)
		return
	}
	if output < request.MaxOutputTokens {
		l.saw("shrunk")
	}
	l.streams = append(l.streams, stream{hold, expected})
}

func (l *lane) endStream() {
	i := l.random.IntN(len(l.streams))
	s := l.streams[i]
	l.streams = slices.Delete(l.streams, i, i+1)
	tokens := l.random.Int64N(s.real.Amount()/s.model.perToken*5/4 + 1) // now and then, more than was held
	cost := tokens * s.model.perToken
	var inModel func()
	switch roll := l.random.IntN(10); roll {
	case 0:
		l.Release(s.real)
		inModel = func() { l.model.end(s.model, 0, l.now()) }
	case 1:
		l.Defer(s.real, "generation", using(tokens))
		inModel = func() { s.model.known = cost }
	default:
		charged := l.Settle(s.real, using(tokens))
		away := l.away
		inModel = func() {
			if !slices.Contains(l.model.open, s.model) {
				l.saw("late")
			}
			if want := l.model.end(s.model, cost, l.now()); charged != want && !away {
				l.t.Errorf("%+v was charged %d, and %d in the model", s.model, charged, want)
			}
		}
	}
	if l.away {
		l.delayed = append(l.delayed, inModel)
	} else {
		inModel()
	}
}

func (l *lane) credit(account string) {
	credit := wallet.Credit{Account: account, Kind: wallet.KindPurchase, Amount: 1_000_000 * (1 + l.random.Int64N(3)), At: l.now()}
	if l.random.IntN(2) == 0 {
		credit.Kind, credit.Amount = wallet.KindRefund, -1-l.random.Int64N(2_000_000)
	}
	if l.worked(l.config.DB.Write(context.Background(), credit.Post)) {
		l.model.purchased[account] += credit.Amount
	}
}

func (l *lane) compare() {
	for i := range 3 {
		account := l.account(i)
		p, purchased := l.model.position(account), l.model.purchased[account]
		if p.usedFree+p.heldFree > l.model.freeDaily || p.usedPurchased+p.heldPurchased > 2_000_000 || (l.model.ceiling > 0 && p.serverFree > l.model.ceiling) {
			l.t.Errorf("%s has overspent: %+v", account, p)
		}
		if purchased < 0 {
			l.saw("debt")
		}
		b, err := l.Balance(l.t.Context(), account)
		want := has{l.model.freeDaily - p.usedFree - p.heldFree, p.usedFree, max(0, purchased-p.heldPurchased), p.heldFree + p.heldPurchased}
		if got := (has{b.Remaining, b.Used, b.Purchased, b.Held}); err != nil || got != want || b.Owed != max(0, -purchased) {
			l.t.Errorf("%s has %+v (%v), and %+v in the model", account, b, err, want)
		}
	}
}
