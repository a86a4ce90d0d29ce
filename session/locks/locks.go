// Package locks names things that only one window or process may do at a time.
package locks

import (
	"context"
	"sync"
)

// Locks are exclusive, and end with their holder. A browser supplies Web Locks.
type Locks interface {
	// Acquire waits for the lock or for ctx to end.
	Acquire(ctx context.Context, name string) (release func(), err error)
}

// Local holds locks among the sessions of one process. The zero value is ready.
type Local struct {
	mu   sync.Mutex
	held map[string]chan struct{}
}

// Acquire implements Locks.
func (l *Local) Acquire(ctx context.Context, name string) (func(), error) {
	for {
		released, acquired := l.try(name)
		if acquired {
			return func() {
				l.mu.Lock()
				defer l.mu.Unlock()
				delete(l.held, name)
				close(released)
			}, nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (l *Local) try(name string) (released chan struct{}, acquired bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if released, taken := l.held[name]; taken {
		return released, false
	}
	if l.held == nil {
		l.held = map[string]chan struct{}{}
	}
	l.held[name] = make(chan struct{})
	return l.held[name], true
}
