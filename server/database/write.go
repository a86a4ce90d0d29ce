package database

import "context"

// Write runs change in a transaction. If it returns nil, the change is on disk; if change fails,
// none of it is kept. Every other writer waits meanwhile, so change must do nothing slow and must
// not call Write. Cancelling ctx stops a write only before its turn comes.
func (db *DB) Write(ctx context.Context, change func(ctx context.Context, tx *Tx) error) error {
	return db.writer.submit(ctx, &write{change: change})
}

// Batcher is Write for a hot path: the items that wait together reach one call of its function,
// which can then read and write what they have in common once.
type Batcher[T any] struct {
	db    *DB
	apply func(ctx context.Context, tx *Tx, items []T) error
}

// NewBatcher makes a Batcher. An error from apply undoes and fails all of its items, so the outcome
// of a single item belongs in the item.
func NewBatcher[T any](db *DB, apply func(ctx context.Context, tx *Tx, items []T) error) *Batcher[T] {
	return &Batcher[T]{db, apply}
}

// Write returns once item has been applied and committed.
func (b *Batcher[T]) Write(ctx context.Context, item T) error {
	return b.db.writer.submit(ctx, &write{batcher: b, item: item})
}

func (b *Batcher[T]) applyAll(ctx context.Context, tx *Tx, writes []*write) error {
	items := make([]T, len(writes))
	for i, w := range writes {
		items[i] = w.item.(T)
	}
	return b.apply(ctx, tx, items)
}

type batcher interface {
	applyAll(ctx context.Context, tx *Tx, writes []*write) error
}

// write is one caller waiting for a commit. It has either a change, or a batcher and an item.
type write struct {
	change  func(ctx context.Context, tx *Tx) error
	batcher batcher
	item    any

	ctx  context.Context
	err  error
	done chan struct{}
}

// step is the writes that succeed or fail as one: a plain Write, or all the items of one Batcher.
type step []*write

func (s step) apply(tx *Tx) error {
	if s[0].batcher != nil {
		return s[0].batcher.applyAll(tx.ctx, tx, s)
	}
	return s[0].change(tx.ctx, tx)
}

func (s step) fail(err error) {
	for _, w := range s {
		w.err = err
	}
}

func intoSteps(group []*write) []step {
	var steps []step
	batched := map[batcher]int{}
	for _, w := range group {
		if w.err = w.ctx.Err(); w.err != nil {
			continue
		}
		if i, found := batched[w.batcher]; found {
			steps[i] = append(steps[i], w)
			continue
		}
		if w.batcher != nil {
			batched[w.batcher] = len(steps)
		}
		steps = append(steps, step{w})
	}
	return steps
}
