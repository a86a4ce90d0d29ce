package wallet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/tariff"
)

const (
	reconcileInterval = time.Second
	reconcileChunk    = 256 // operations to a transaction, so that other writers get their turn
)

// Run reconciles until ctx ends.
func (w *Wallet) Run(ctx context.Context) {
	ticker := time.NewTicker(reconcileInterval)
	defer ticker.Stop()
	failing := false
	for {
		err := w.reconcileIfDue(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			w.config.Log.Warn("reconciliation delayed", "cause", causeOf(err))
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// reconcileIfDue costs nothing while no hold can have expired and no settlement is waiting.
func (w *Wallet) reconcileIfDue(ctx context.Context) error {
	w.mu.Lock()
	waiting := len(w.delayed) > 0
	w.mu.Unlock()
	if !waiting && w.now() < w.nextExpiry.Load() {
		return nil
	}
	// Callers share one pass, so none of them may cancel it.
	_, err, _ := w.reconciling.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
		defer cancel()
		return nil, w.Reconcile(ctx)
	})
	return err
}

// Reconcile finishes the settlements that an outage delayed, then ends expired holds. Call it once
// more at shutdown, after the last stream.
func (w *Wallet) Reconcile(ctx context.Context) error {
	w.reconciler.Lock()
	defer w.reconciler.Unlock()
	if err := w.finishDelayed(ctx); err != nil {
		return err
	}
	return w.expire(ctx)
}

func (w *Wallet) delay(op operation) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.delayed = append(w.delayed, op)
}

func (w *Wallet) finishDelayed(ctx context.Context) error {
	w.mu.Lock()
	delayed := w.delayed
	w.mu.Unlock()
	if len(delayed) == 0 {
		return nil
	}
	if err := w.writeAll(ctx, delayed); err != nil {
		return err
	}
	w.mu.Lock()
	w.delayed = slices.Clone(w.delayed[len(delayed):])
	w.mu.Unlock()
	w.config.Log.Info("delayed settlements finished", "count", len(delayed))
	return nil
}

func (w *Wallet) expire(ctx context.Context) error {
	now := w.now()
	expired, err := w.openHolds(ctx, expiredQuery, now-HoldLifetime.Milliseconds())
	if err != nil {
		return err
	}
	endings := make([]operation, len(expired))
	for i, open := range expired {
		kind := KindRelease
		if open.generation != "" {
			kind = KindCharge
		}
		endings[i] = &ending{hold: &open.record, kind: kind, bill: open.known}
	}
	if err := w.writeAll(ctx, endings); err != nil {
		return err
	}
	if len(expired) > 0 {
		w.config.Log.Warn("holds expired, and their unknown usage is the operator's expense", "count", len(expired))
	}
	var oldest int64
	if err := w.config.DB.QueryRowContext(ctx, `SELECT COALESCE(MIN(at), $1) FROM open_holds`, now).Scan(&oldest); err != nil {
		return err
	}
	w.nextExpiry.Store(min(oldest, now) + HoldLifetime.Milliseconds())
	return nil
}

// writeAll may be repeated after a failure, since an ending finds its hold at most once.
func (w *Wallet) writeAll(ctx context.Context, operations []operation) error {
	for chunk := range slices.Chunk(operations, reconcileChunk) {
		err := w.config.DB.Write(ctx, func(ctx context.Context, tx *database.Tx) error { return w.applyBatch(ctx, tx, chunk) })
		if err != nil {
			return err
		}
	}
	return nil
}

// Deferred is a hold that waits to hear what its generation cost.
type Deferred struct {
	Hold       *Hold
	Generation string
	Known      tariff.Usage
}

// Awaiting lists the deferred holds of every process, oldest first.
func (w *Wallet) Awaiting(ctx context.Context) ([]Deferred, error) {
	holds, err := w.openHolds(ctx, deferredQuery)
	if err != nil {
		return nil, err
	}
	deferred := make([]Deferred, len(holds))
	for i, open := range holds {
		prices, err := w.tariffAt(ctx, open.tariff)
		if err != nil {
			return nil, err
		}
		model, _ := prices.Find(open.model)
		deferred[i] = Deferred{
			Hold:       &Hold{ID: open.id, Model: model, OutputTokens: open.outputTokens, record: open.record},
			Generation: open.generation,
			Known:      tariff.Usage{Input: open.known.inputTokens, Output: open.known.outputTokens},
		}
	}
	return deferred, nil
}

type openHold struct {
	record
	generation string
	known      bill
}

const (
	// CROSS JOIN makes SQLite start from the small table.
	openHoldsQuery = `SELECT ` + recordColumns + `,
			COALESCE(generation, ''), COALESCE(known_charge, 0), COALESCE(known_input, 0), COALESCE(known_output, 0)
		FROM open_holds CROSS JOIN ledger WHERE ledger.id = open_holds.id`
	expiredQuery  = openHoldsQuery + ` AND open_holds.at <= $1 ORDER BY open_holds.id`
	deferredQuery = openHoldsQuery + ` AND generation IS NOT NULL ORDER BY open_holds.id`
)

func (w *Wallet) openHolds(ctx context.Context, query string, args ...any) ([]*openHold, error) {
	var holds []*openHold
	err := database.ForEach(ctx, w.config.DB, query, args, func(row database.Scanner) error {
		h := &openHold{}
		holds = append(holds, h)
		return row.Scan(append(h.fields(), &h.generation, &h.known.charge, &h.known.inputTokens, &h.known.outputTokens)...)
	})
	return holds, err
}

// causeOf looks past the message meant for callers, to the one the operator needs.
func causeOf(err error) error { return cmp.Or(errors.Unwrap(err), err) }
