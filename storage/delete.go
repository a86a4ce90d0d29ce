package storage

import (
	"errors"
	"fmt"
)

// Delete removes a notebook from the store, which frees its room at once. It stays in this Library's
// memory, for Undelete.
func (lib *Library) Delete(id string) error {
	// An open notebook that another tab has deleted can be deleted here too.
	_, err := lib.Notebook(id)
	nb := lib.open[id]
	if nb == nil || nb.trash != nil {
		return err
	}
	names := nb.segmentNames()
	trash := map[stamp]string{}
	for _, name := range names {
		if nb.segments[name].damaged {
			if trash[name], _, err = lib.store.Get(nb.key(name)); err != nil {
				return fmt.Errorf("deleting the notebook: %w", err)
			}
		}
	}
	if len(names) > 0 {
		if err := lib.erase(id, names); err != nil {
			nb.stale = true
			return fmt.Errorf("deleting the notebook: %w", err)
		}
	}
	for _, name := range names {
		nb.forget(name)
	}
	nb.trash = trash
	return nil
}

// erase first marks the card, so that a deletion which is cut off leaves no half of a notebook. A
// store too full for that goes without.
func (lib *Library) erase(id string, names []stamp) error {
	err := lib.replace(lib.key(id, partCard), seal(encodeJSON(card{Segments: names, Deleted: true})))
	if err != nil && !errors.Is(err, ErrFull) {
		return err
	}
	return lib.purge(id, names)
}

func (lib *Library) purge(id string, names []stamp) error {
	for _, part := range append(append([]string{partThumbnail}, names...), partCard) {
		if err := lib.store.Delete(lib.key(id, part)); err != nil {
			return err
		}
	}
	return nil
}

// Undelete brings back a notebook that this Library deleted, without its thumbnail. It is saved if it
// can be; Saved tells.
func (lib *Library) Undelete(id string) error {
	nb := lib.open[id]
	if nb == nil || nb.trash == nil {
		return fmt.Errorf("deleted notebook %q: %w", id, ErrNotFound)
	}
	damaged := nb.trash
	nb.trash, nb.newWork, nb.stale = nil, true, true
	_ = nb.Save()
	for name, value := range damaged {
		_ = lib.store.Set(nb.key(name), value) // what could be read of it is in the notebook
	}
	return nil
}
