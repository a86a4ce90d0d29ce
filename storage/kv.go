// Package storage keeps an account's notebooks in a small key-value store, and exports and imports them.
//
// A notebook is a set of items: settings, conversation entries and revisions. Items are stored in
// segments, and a segment is written once, under a key that no other writer can choose. Reading a
// notebook merges its segments, in any order, to the same result. So a save is one write, and tabs
// need no lock. docs/notebooks.md describes the formats.
package storage

import "errors"

// KV is what notebooks are stored in. Each call is atomic, and a failed Set changes nothing.
type KV interface {
	Get(key string) (value string, ok bool, err error)
	Set(key, value string) error
	// Delete succeeds when the key is absent.
	Delete(key string) error
	// Keys returns the keys that start with prefix, in any order.
	Keys(prefix string) ([]string, error)
}

var (
	// ErrFull is wrapped by a KV that has no room for a value.
	ErrFull = errors.New("storage is full")
	// ErrDenied is wrapped by a KV that may not be used.
	ErrDenied = errors.New("access to storage was denied")
	// ErrNotFound means that there is no such notebook or revision.
	ErrNotFound = errors.New("not found")
	// ErrDamaged means that a stored value is corrupt, or in a newer format. It is left as it is.
	ErrDamaged = errors.New("the stored data is damaged or from a newer version of Aesel")
)
