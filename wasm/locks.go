//go:build js && wasm

package main

import (
	"context"

	"github.com/hack-pad/safejs"
)

// webLocks holds locks across a browser's tabs. A tab that closes lets go of its own.
type webLocks struct{ manager safejs.Value }

func (l webLocks) Acquire(ctx context.Context, name string) (func(), error) {
	waiting, stopWaiting := context.WithCancel(ctx)
	defer stopWaiting()
	signal, err := abortWith(waiting)
	if err != nil {
		return nil, err
	}
	held, release, err := deferred()
	if err != nil {
		return nil, err
	}
	granted := make(chan struct{})
	onGrant, err := safejs.FuncOf(func(safejs.Value, []safejs.Value) any {
		close(granted)
		return held
	})
	if err != nil {
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		defer onGrant.Release()
		defer close(ended)
		_, _ = awaitCall(context.Background(), l.manager, "request", name, map[string]any{"signal": safejs.Unsafe(signal)}, onGrant)
	}()
	select {
	case <-granted:
		return release, nil
	case <-ended:
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// A browser that denies storage denies locks too, and then no tab shares a notebook.
		return func() {}, nil
	}
}

// deferred gives a promise and the function that resolves it.
func deferred() (promise safejs.Value, resolve func(), err error) {
	executor, err := safejs.FuncOf(func(_ safejs.Value, args []safejs.Value) any {
		resolve = func() { _, _ = args[0].Invoke() }
		return nil
	})
	if err != nil {
		return promise, nil, err
	}
	defer executor.Release()
	promise, err = construct("Promise", executor)
	return promise, resolve, err
}
