package storage

import (
	"fmt"
	"strings"
)

// maxThumbnail is in bytes of PNG.
const maxThumbnail = 64 << 10

// LastOpen returns the id last given to SetLastOpen in any tab, or "". That notebook may be gone.
func (lib *Library) LastOpen() string {
	return string(lib.read(lib.key(accountWide, partLastOpen)))
}

// SetLastOpen remembers which notebook to open next time.
func (lib *Library) SetLastOpen(id string) error {
	return lib.replace(lib.key(accountWide, partLastOpen), seal([]byte(id)))
}

// Thumbnail returns a notebook's PNG, or nil.
func (lib *Library) Thumbnail(id string) []byte {
	return lib.read(lib.key(id, partThumbnail))
}

// SetThumbnail keeps a PNG of at most 64 KiB, until work needs the room.
func (lib *Library) SetThumbnail(id string, png []byte) error {
	if len(png) > maxThumbnail {
		return fmt.Errorf("a thumbnail is at most %d bytes, and this one is %d", maxThumbnail, len(png))
	}
	if nb := lib.open[id]; nb != nil && nb.Deleted() {
		return fmt.Errorf("notebook %q: %w", id, ErrNotFound)
	}
	return lib.replace(lib.key(id, partThumbnail), seal(png))
}

// dropThumbnails removes every account's, since all share one quota. It reports whether it freed room.
func (lib *Library) dropThumbnails() (freed bool) {
	keys, _ := lib.store.Keys(keyPrefix)
	for _, key := range keys {
		if strings.HasSuffix(key, ":"+partThumbnail) && lib.store.Delete(key) == nil {
			freed = true
		}
	}
	return freed
}

// read returns a value's payload, or nil when there is none to be had.
func (lib *Library) read(key string) []byte {
	value, _, _ := lib.store.Get(key)
	payload, err := unseal(value, maxPayload)
	if err != nil {
		return nil
	}
	return payload
}

// replace writes one of the few keys that are written more than once.
func (lib *Library) replace(key, value string) error {
	if err := lib.setAsideIfDamaged(key); err != nil {
		return err
	}
	return lib.store.Set(key, value)
}

func (lib *Library) remove(key string) error {
	if err := lib.setAsideIfDamaged(key); err != nil {
		return err
	}
	return lib.store.Delete(key)
}

func (lib *Library) setAsideIfDamaged(key string) error {
	old, ok, err := lib.store.Get(key)
	if err != nil || !ok || intact(old) {
		return err
	}
	return lib.store.Set(lib.key(accountWide, partAside+checksum([]byte(key+old))), old)
}
