//go:build !js

// Package filestore is a storage.KV over a directory, with one private file for each key. A write has
// reached the disk when it returns, and several processes may share the directory.
package filestore

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/aesthetic-computer/aesel/storage"
)

const (
	valueSuffix = ".kv"
	lockFile    = ".lock"
	// incomingFile needs no unique name, since writers take turns. So a crash leaves no litter.
	incomingFile = ".incoming"
)

// Store implements storage.KV. It is safe for concurrent use, and holds nothing open between calls.
type Store struct{ dir string }

// Open returns the store in dir, which it creates if need be.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, classify(err)
	}
	return &Store{dir}, nil
}

// Get implements storage.KV.
func (s *Store) Get(key string) (string, bool, error) {
	value, err := os.ReadFile(s.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	return string(value), err == nil, classify(err)
}

// Set implements storage.KV.
func (s *Store) Set(key, value string) error {
	return s.change(func() error {
		incoming := filepath.Join(s.dir, incomingFile)
		err := writeSynced(incoming, value)
		if err == nil {
			err = os.Rename(incoming, s.path(key))
		}
		if err != nil {
			_ = os.Remove(incoming) // gives a full disk its room back
		}
		return err
	})
}

// Delete implements storage.KV.
func (s *Store) Delete(key string) error {
	return s.change(func() error {
		if err := os.Remove(s.path(key)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// Keys implements storage.KV. It waits for writers: a directory that is read while one file is added
// and another removed may show neither.
func (s *Store) Keys(prefix string) ([]string, error) {
	lock := s.lock()
	// Where no lock file can be made, as on a read-only disk, the notebooks can still be read.
	if lock.RLock() == nil {
		defer lock.Close()
	}
	files, err := os.ReadDir(s.dir)
	var keys []string
	for _, file := range files {
		key, err := url.PathUnescape(strings.TrimSuffix(file.Name(), valueSuffix))
		if err == nil && strings.HasPrefix(key, prefix) && fileName(key) == file.Name() {
			keys = append(keys, key)
		}
	}
	return keys, classify(err)
}

// change runs a change to the directory alone, and makes it durable.
func (s *Store) change(apply func() error) error {
	lock := s.lock()
	if err := lock.Lock(); err != nil {
		return classify(err)
	}
	defer lock.Close()
	if err := apply(); err != nil {
		return classify(err)
	}
	return classify(syncDirectory(s.dir))
}

func (s *Store) lock() *flock.Flock { return flock.New(filepath.Join(s.dir, lockFile)) }

func (s *Store) path(key string) string { return filepath.Join(s.dir, fileName(key)) }

// fileName escapes capitals too, for file systems that ignore case.
func fileName(key string) string {
	var name strings.Builder
	for _, b := range []byte(key) {
		if 'a' <= b && b <= 'z' || '0' <= b && b <= '9' || b == '-' || b == '_' {
			name.WriteByte(b)
		} else {
			fmt.Fprintf(&name, "%%%02x", b)
		}
	}
	return name.String() + valueSuffix
}

func writeSynced(path, value string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(value)
	return errors.Join(err, file.Sync(), file.Close())
}

func syncDirectory(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it has no such call
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func classify(err error) error {
	switch {
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("%w: %w", storage.ErrFull, err)
	case errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS):
		return fmt.Errorf("%w: %w", storage.ErrDenied, err)
	}
	return err
}
