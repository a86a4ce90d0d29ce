package main

import (
	"context"
	"flag"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

var soakLength = flag.Duration("soak", 5*time.Second, "how long TestSoak keeps its load on")

// soak is two processes on one database. One runs throughout and is measured; the other is stopped
// and killed in turn.
type soak struct {
	t        *testing.T
	site     relaytest.Site
	provider *relaytest.Provider
	tokens   map[string]string // by handle

	steady, restarted *atomic.Pointer[soakServer]
	books             soakBooks
	pushes            atomic.Int64
	pushesSeen        atomic.Int64
}

type soakServer struct {
	*relaytest.Process
	stopped, killed atomic.Bool // set before the signal is sent
}

var soakHandles = []string{"ada", "bob", "cyd"}

// TestSoak runs for ten minutes with: go test ./cmd/aesel -run Soak -v -soak 10m -timeout 20m
func TestSoak(t *testing.T) {
	databasetest.EachConfig(t, func(t *testing.T, config database.Config) {
		t.Parallel()
		metrics := relaytest.FreeAddr(t)
		s := startSoak(t, config, metrics)
		idle := readVitals(t, metrics)

		ctx, end := context.WithTimeout(t.Context(), *soakLength)
		var load sync.WaitGroup
		defer load.Wait()
		defer end()
		s.startLoad(ctx, &load)
		var samples []vitals
		load.Go(func() { samples = watchVitals(ctx, t, metrics, *soakLength/100) })
		// It ends on a kill, and has had a graceful stop by then however slow the machine is.
		restarts := 0
		for ; ctx.Err() == nil || restarts%2 == 1; restarts++ {
			pause(ctx, min(*soakLength/4, 15*time.Second))
			s.restart(restarts%2 == 1)
		}
		load.Wait()

		t.Logf("%d restarts, half of them kills; %d pushes, and %d arrivals at viewers", restarts, s.pushes.Load(), s.pushesSeen.Load())
		wantFlat(t, idle, samples, metrics)
		s.wantLastPushEverywhere()
		s.wantBalancedBooks(databasetest.Open(t, config))
	})
}

func startSoak(t *testing.T, config database.Config, metricsAddr string) *soak {
	s := &soak{t: t, tokens: map[string]string{}, steady: new(atomic.Pointer[soakServer]), restarted: new(atomic.Pointer[soakServer])}
	s.site = relaytest.Site{Binary: builtBinary(t), Database: []string{"--data=" + config.Dir, "--db=" + config.URL}}
	s.provider = relaytest.NewProvider(t, s.reply)
	s.steady.Store(s.serve("--metrics-addr", metricsAddr))
	s.restarted.Store(s.serve())
	for _, handle := range soakHandles {
		s.tokens[handle] = s.site.Admin(t, "token", handle)
	}
	return s
}

func (s *soak) serve(flags ...string) *soakServer {
	flags = append(flags, "--free-daily", "1000000000", "--max-rate", "1000", "--max-streams", "100")
	return &soakServer{Process: s.site.Serve(s.t, s.provider.URL, flags...)}
}

func (s *soak) restart(kill bool) {
	old := s.restarted.Load()
	if kill {
		old.killed.Store(true)
		old.Kill()
	} else {
		old.stopped.Store(true)
		if err := old.Command.Process.Signal(syscall.SIGTERM); err != nil {
			s.t.Fatal(err)
		}
		defer time.AfterFunc(relaytest.Patience, func() { _ = old.Command.Process.Kill() }).Stop()
		if err := old.Command.Wait(); err != nil {
			s.t.Fatalf("a graceful stop ended with %v:\n%s", err, old.Log())
		}
	}
	s.restarted.Store(s.serve())
	s.site.Admin(s.t, "audit") // under load
}

// startLoad repeats each activity until ctx ends. Each has a seed of its own.
func (s *soak) startLoad(ctx context.Context, load *sync.WaitGroup) {
	var seed uint64
	repeat := func(on *atomic.Pointer[soakServer], activity func(context.Context, *soakServer, *rand.Rand)) {
		seed++
		random := rand.New(rand.NewPCG(seed, 0))
		load.Go(func() {
			for ok := true; ok; ok = pause(ctx, 100*time.Millisecond) {
				activity(ctx, on.Load(), random)
			}
		})
	}
	for _, server := range []*atomic.Pointer[soakServer]{s.steady, s.restarted} {
		for _, manner := range []manner{readsAll, readsSlowly, hangsUp, providerFails} {
			repeat(server, s.asking(manner))
		}
		repeat(server, s.watch)
		repeat(server, s.watch)
	}
	repeat(s.steady, s.asking(neverReads))
	repeat(s.steady, s.watchWithoutReading)
	repeat(s.steady, s.push)
}

// wantBalancedBooks holds the ledger against what each caller and the provider saw.
func (s *soak) wantBalancedBooks(db *database.DB) {
	t := s.t
	later, err := wallet.New(t.Context(), wallet.Config{DB: db, Now: func() time.Time { return time.Now().Add(wallet.HoldLifetime) }})
	if err != nil {
		t.Fatal(err)
	}
	relaytest.Eventually(t, "every hang-up has been costed", func() bool {
		awaiting, err := later.Awaiting(t.Context())
		return err == nil && len(awaiting) == 0
	})
	t.Log("before the killed servers' holds expire:", s.site.Admin(t, "audit"))
	if err := later.Reconcile(t.Context()); err != nil {
		t.Fatal(err)
	}
	if report, err := wallet.Audit(t.Context(), db); err != nil || !report.Balanced() || report.OpenHolds != 0 {
		t.Errorf("%v %v", report, err)
	}
	s.books.check(t, db, s.provider.Calls())
}

// pause reports whether ctx is still going.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err() == nil
}
