package storage

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

const (
	// settledSize is the payload, whole sources aside, at which a segment stops being rewritten. It
	// bounds the cost of a save however long the notebook is.
	settledSize = 48 << 10
	// recordOverhead is about what a record takes besides its text.
	recordOverhead = 128
)

// Save stores the notebook's changes in one write, after merging those of other tabs. On failure the
// stored notebook is as it was, the changes stay in memory, and a later Save writes them.
func (nb *Notebook) Save() error {
	if err := nb.catchUp(); err != nil && !nb.saved() {
		return fmt.Errorf("saving the notebook: %w", err)
	}
	if nb.saved() {
		return nil
	}
	folded := nb.worthFolding()
	err := nb.write(folded)
	if errors.Is(err, ErrFull) && nb.lib.dropThumbnails() {
		err = nb.write(folded)
	}
	if errors.Is(err, ErrFull) && len(folded) > 0 {
		err = nb.write(nil)
	}
	if err != nil {
		return fmt.Errorf("saving the notebook: %w", err)
	}
	nb.newWork = false
	nb.removeEmptySegments()
	nb.writeCard()
	return nil
}

func (nb *Notebook) saved() bool { return len(nb.unsaved) == 0 || nb.Deleted() }

// worthFolding picks the segments to rewrite along with the changes, which keeps keys few and stale
// data short-lived. A segment is taken once the new one would be half its size, so each byte is
// rewritten only a few times. A new revision takes every unsettled one, to share one whole source.
func (nb *Notebook) worthFolding() []*segment {
	size, newRevision := 0, false
	for it := range nb.unsaved {
		size += recordOverhead + len(it.Setting)
		if it.Entry != nil {
			size += len(it.Entry.Text)
		}
		newRevision = newRevision || it.Revision != nil
	}
	var folded []*segment
	for _, name := range slices.Backward(nb.segmentNames()) {
		s := nb.segments[name]
		mostlyStale := 2*s.live < s.size
		unsettled := s.live-s.wholeSources < settledSize
		if !s.damaged && (mostlyStale || unsettled && (newRevision || s.live <= 2*size)) {
			folded = append(folded, s)
			size += s.live
		}
	}
	return folded
}

// write stores a new segment with the unsaved items and the live ones of the folded segments.
func (nb *Notebook) write(folded []*segment) error {
	items := slices.Collect(maps.Keys(nb.unsaved))
	for _, s := range folded {
		for _, it := range s.items {
			if it.home == s {
				items = append(items, it)
			}
		}
	}
	payload, lines := encodeSegment(items)
	if len(payload) > maxPayload {
		return errTooLarge
	}
	name := nb.lib.clock.next()
	if err := nb.lib.store.Set(nb.key(name), seal(payload)); err != nil {
		return err
	}
	nb.absorb(&segment{name: name}, lines)
	return nil
}

// removeEmptySegments removes those whose every item is stored in a later state or a later segment.
// One that cannot be removed now is harmless, and the next save tries again.
func (nb *Notebook) removeEmptySegments() {
	for _, name := range nb.segmentNames() {
		s := nb.segments[name]
		if s.live > 0 || s.damaged {
			continue
		}
		value, ok, err := nb.lib.store.Get(nb.key(name))
		s.damaged = ok && !intact(value)
		if err == nil && !s.damaged && nb.lib.store.Delete(nb.key(name)) == nil {
			nb.forget(name)
		}
	}
}

func (nb *Notebook) segmentNames() []stamp { return slices.Sorted(maps.Keys(nb.segments)) }
