// Package filelock gives locks that hold between processes, and end with their holder.
package filelock

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const retryEvery = 25 * time.Millisecond

// Dir is the folder that holds the lock files. It implements locks.Locks.
type Dir string

// Acquire waits for the lock or for ctx to end.
func (dir Dir) Acquire(ctx context.Context, name string) (release func(), err error) {
	return dir.take(name, func(lock *flock.Flock) (bool, error) { return lock.TryLockContext(ctx, retryEvery) })
}

// Share is Acquire for a lock that many may hold at once.
func (dir Dir) Share(ctx context.Context, name string) (release func(), err error) {
	return dir.take(name, func(lock *flock.Flock) (bool, error) { return lock.TryRLockContext(ctx, retryEvery) })
}

// Held reports whether anyone has the lock. It takes the lock for a moment to find out.
func (dir Dir) Held(name string) (bool, error) {
	release, err := dir.take(name, (*flock.Flock).TryLock)
	if err == nil {
		release()
	} else if errors.Is(err, errHeld) {
		return true, nil
	}
	return false, err
}

var errHeld = errors.New("the lock is held")

func (dir Dir) take(name string, try func(*flock.Flock) (bool, error)) (release func(), err error) {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(string(dir), fmt.Sprintf("%.16x.lock", sha256.Sum256([]byte(name)))))
	if taken, err := try(lock); !taken {
		return nil, cmp.Or(err, errHeld)
	}
	return func() { lock.Close() }, nil
}
