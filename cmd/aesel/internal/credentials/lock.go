package credentials

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// All of AC's tools keep to these.
const (
	lockPoll      = 200 * time.Millisecond
	lockPatience  = 20 * time.Second
	lockAbandoned = 30 * time.Second
)

// lockFile takes the lock of a token file, which is a directory beside it.
func lockFile(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := path + ".lock"
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience, fmt.Errorf("another program is holding %s", lock))
	defer cancel()
	for {
		err := os.Mkdir(lock, 0o700)
		if err == nil {
			return func() { _ = os.Remove(lock) }, nil // one that is left behind gets broken
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		// Whoever breaks a lock waits like the rest, so that a second breaker does not remove a fresh one.
		if held, err := os.Stat(lock); err == nil && time.Since(held.ModTime()) > lockAbandoned {
			if err := os.RemoveAll(lock); err != nil {
				return nil, err
			}
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(lockPoll):
		}
	}
}
