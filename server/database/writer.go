package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

const maxGroupWrites = 256

var (
	errClosed      = errors.New("the database is closed")
	errNestedWrite = errors.New("database: Write was called inside a Write")
)

type insideWrite struct{}

// writer owns the one connection that writes, and commits waiting writes in groups.
type writer struct {
	engine  engine
	pool    *sql.DB
	tx      *Tx // nil while disconnected
	queue   chan *write
	stopped chan struct{}
	waking  sync.WaitGroup // callers who have been answered, and have yet to run

	closing sync.RWMutex // held for reading by whoever sends on queue
	closed  bool
}

func startWriter(engine engine, pool *sql.DB) *writer {
	// With no idle connections, one that is given up in mid-transaction is closed, which rolls back.
	pool.SetMaxIdleConns(0)
	w := &writer{engine: engine, pool: pool, queue: make(chan *write, 4*maxGroupWrites), stopped: make(chan struct{})}
	go w.run()
	return w
}

func (w *writer) submit(ctx context.Context, next *write) error {
	if ctx.Value(insideWrite{}) != nil {
		return errNestedWrite
	}
	next.ctx, next.done = ctx, make(chan struct{})
	w.closing.RLock()
	if w.closed {
		w.closing.RUnlock()
		return unavailable(errClosed)
	}
	w.queue <- next
	w.closing.RUnlock()
	<-next.done
	w.waking.Done()
	return next.err
}

func (w *writer) close() error {
	w.closing.Lock()
	if !w.closed {
		w.closed = true
		close(w.queue)
	}
	w.closing.Unlock()
	<-w.stopped
	return w.pool.Close()
}

func (w *writer) run() {
	defer close(w.stopped)
	defer w.disconnect()
	for first := range w.queue {
		group := w.gather(first)
		err := w.commit(intoSteps(group))
		if err != nil {
			w.disconnect()
		}
		w.waking.Add(len(group))
		for _, waiting := range group {
			// Even a refusal is void if the commit failed: it may rest on a write that was not kept.
			waiting.err = cmp.Or(err, waiting.err)
			close(waiting.done)
		}
	}
}

// gather takes what is waiting. It never sleeps, but it lets the callers that the last commit woke
// run, as they are often about to write again, and it yields for as long as that brings more.
func (w *writer) gather(first *write) []*write {
	w.waking.Wait()
	group := []*write{first}
	for len(group) < maxGroupWrites {
		if len(w.queue) == 0 {
			runtime.Gosched()
			if len(w.queue) == 0 {
				break
			}
		}
		group = append(group, <-w.queue)
	}
	return group
}

// commit runs steps in one transaction. A step's own failure goes to its writes.
func (w *writer) commit(steps []step) error {
	if len(steps) == 0 {
		return nil
	}
	ctx := context.WithValue(context.Background(), insideWrite{}, true)
	if w.engine.postgres {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, postgresDeadline)
		defer cancel()
	}
	if err := w.begin(ctx); err != nil {
		return err
	}
	if len(steps) == 1 {
		if err := w.attempt(steps[0]); err != nil {
			if w.tx.control("ROLLBACK") != nil {
				w.disconnect()
			}
			return nil
		}
		return w.tx.control(w.engine.commit)
	}
	for _, s := range steps {
		if err := w.attemptApart(s); err != nil {
			return unavailable(err)
		}
	}
	return w.tx.control(w.engine.commit)
}

func (w *writer) begin(ctx context.Context) error {
	if w.tx != nil {
		w.tx.ctx = ctx
		err := w.tx.control(w.engine.begin)
		if err == nil || !w.engine.postgres {
			return err
		}
		w.disconnect() // the server may have restarted since the last write
	}
	conn, err := w.pool.Conn(ctx)
	if err != nil {
		return unavailable(err)
	}
	w.tx = &Tx{ctx: ctx, conn: conn, postgres: w.engine.postgres, prepared: map[string]*sql.Stmt{}}
	return w.tx.control(w.engine.begin)
}

// attemptApart keeps a step's failure from the other steps. An error means the transaction is lost.
func (w *writer) attemptApart(s step) error {
	if err := w.tx.control("SAVEPOINT step"); err != nil {
		return err
	}
	if w.attempt(s) == nil {
		err := w.tx.control("RELEASE step")
		if err == nil {
			return nil
		}
		s.fail(err)
	}
	if err := w.tx.control("ROLLBACK TO step"); err != nil {
		return err
	}
	return w.tx.control("RELEASE step")
}

func (w *writer) attempt(s step) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("database: a write panicked: %v\n%s", cause, debug.Stack())
		}
		s.fail(err)
	}()
	if err := s.apply(w.tx); err != nil {
		return err
	}
	return w.tx.failure
}

func (w *writer) disconnect() {
	if w.tx != nil {
		w.tx.disconnect()
		w.tx = nil
	}
}
