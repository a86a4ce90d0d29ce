package wallet_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/tariff"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

const benchWriters = 64

// BenchmarkDurable counts holds and settlements, each one flushed to disk before it returns. The
// writers have an account each, and name a turn and an idempotency key as the studio does.
func BenchmarkDurable(b *testing.B) {
	engines := map[string]func(*testing.B) database.Config{
		"sqlite":   func(b *testing.B) database.Config { return database.Config{Dir: b.TempDir()} },
		"postgres": func(b *testing.B) database.Config { return database.Config{URL: databasetest.StartPostgres(b).URL} },
	}
	for name, config := range engines {
		b.Run(name, func(b *testing.B) {
			db := databasetest.Open(b, config(b))
			w, err := wallet.New(b.Context(), wallet.Config{DB: db, FreeDaily: 1 << 50})
			if err != nil {
				b.Fatal(err)
			}
			b.Run("singly", func(b *testing.B) { holdAndSettle(b, w, &sync.Mutex{}, studioTurnID) })
			b.Run("grouped", func(b *testing.B) { holdAndSettle(b, w, noLock{}, studioTurnID) })
			b.Run("scattered", func(b *testing.B) { holdAndSettle(b, w, noLock{}, rand.Text) })
			if report, err := wallet.Audit(b.Context(), db); err != nil || !report.Balanced() {
				b.Fatal(report, err)
			}
		})
	}
}

func studioTurnID() string { return fmt.Sprintf("%x-%s", time.Now().UnixMilli(), rand.Text()) }

type noLock struct{}

func (noLock) Lock()   {}
func (noLock) Unlock() {}

// holdAndSettle makes b.N operations. Under a real lock, each has a transaction to itself.
func holdAndSettle(b *testing.B, w *wallet.Wallet, alone sync.Locker, newTurnID func() string) {
	var started atomic.Int64
	var writers sync.WaitGroup
	for i := range benchWriters {
		writers.Go(func() {
			request := wallet.Request{Account: fmt.Sprint("account-", i), Model: tariff.DefaultModel, InputTokens: 30_000, MaxOutputTokens: 8192}
			for round := 0; started.Add(2) <= int64(b.N); round++ {
				if round%3 == 0 {
					request.Turn = newTurnID()
				}
				request.IdempotencyKey = fmt.Sprint(request.Turn, "-", round%3)
				alone.Lock()
				hold, err := w.Hold(context.Background(), request)
				alone.Unlock()
				if err != nil {
					b.Error(err)
					return
				}
				alone.Lock()
				w.Settle(hold, tariff.Usage{Input: 5000, Output: 800})
				alone.Unlock()
			}
		})
	}
	writers.Wait()
}
