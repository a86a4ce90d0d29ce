// Package filelock gives a session locks that hold between processes, and end with their holder.
package filelock

import (
	"context"
	"crypto/sha256"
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
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(string(dir), fmt.Sprintf("%.16x.lock", sha256.Sum256([]byte(name)))))
	if _, err := lock.TryLockContext(ctx, retryEvery); err != nil {
		return nil, err
	}
	return func() { lock.Close() }, nil
}
