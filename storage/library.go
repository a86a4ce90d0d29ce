package storage

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// Options replaces a Library's sources of time and of notebook ids. Both are optional.
type Options struct {
	Now   func() time.Time
	NewID func() string
}

// Library is one tab's view of one account's notebooks. It is not safe for concurrent use, and
// neither are its notebooks.
type Library struct {
	store   *meter
	account string
	prefix  string
	clock   clock
	newID   func() string
	// open holds the notebooks that have been handed out, so that each id has one Notebook.
	open map[string]*Notebook
	// cards spares List from reading a notebook again while its segments stay the same.
	cards map[string]card
	// searchable does the same for Search.
	searchable map[string]searchText
}

// Open returns the account's library. It does not touch the store, so it works where that is denied.
func Open(kv KV, account string, o Options) *Library {
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.NewID == nil {
		o.NewID = func() string { return randomName(8) + randomName(8) }
	}
	prefix := accountPrefix(account)
	return &Library{
		store:   &meter{KV: kv, prefix: prefix},
		account: account,
		prefix:  prefix,
		clock:   clock{now: o.Now, writer: randomName(writerDigits)},
		newID:   o.NewID,
		open:    map[string]*Notebook{},
		cards:   map[string]card{},
	}
}

// Seed is what a new notebook starts from.
type Seed struct {
	Settings Settings
	// Source and Reason make revision 0.
	Source, Reason string
}

// Create returns a new notebook, which is in memory only until it is saved.
func (lib *Library) Create(seed Seed) *Notebook {
	nb := lib.newNotebook(lib.newID())
	nb.AddRevision(seed.Source, seed.Reason, "")
	nb.Update(func(s *Settings) { *s = seed.Settings })
	lib.open[nb.id] = nb
	return nb
}

// Notebook opens a notebook, with what other tabs have saved. It fails with ErrNotFound, or with
// ErrDamaged when nothing of it can be read.
func (lib *Library) Notebook(id string) (*Notebook, error) {
	nb, err := lib.peek(id)
	if err == nil {
		lib.open[id] = nb
	}
	return nb, err
}

// peek is Notebook, but does not keep the notebook in memory.
func (lib *Library) peek(id string) (*Notebook, error) { return lib.load(id, (*Notebook).merge) }

// peekListed is peek for a notebook whose segments have just been listed. Listing the keys again for
// each notebook would make a pass over all of them quadratic.
func (lib *Library) peekListed(id string, names []stamp) (*Notebook, error) {
	return lib.load(id, func(nb *Notebook) error { return nb.mergeListed(names) })
}

func (lib *Library) load(id string, merge func(*Notebook) error) (*Notebook, error) {
	nb := lib.open[id]
	if nb != nil {
		_ = merge(nb) // what is in memory must stay in reach when the store fails
		return nb.usable()
	}
	nb = lib.newNotebook(id)
	if err := merge(nb); err != nil {
		return nil, fmt.Errorf("reading the notebook: %w", err)
	}
	nb.news = false
	return nb.usable()
}

func (nb *Notebook) usable() (*Notebook, error) {
	switch {
	case nb.Deleted():
		return nil, fmt.Errorf("notebook %q: %w", nb.id, ErrNotFound)
	case len(nb.revisions)+len(nb.entries) == 0:
		return nil, fmt.Errorf("notebook %q: %w", nb.id, ErrDamaged)
	}
	return nb, nil
}

// Duplicate copies a notebook's history, conversation and unsent text, with auto-publish off and
// nothing that ties it to a publication, a file or a provider's conversation. The copy is saved if
// it can be; Saved tells.
func (lib *Library) Duplicate(id string) (*Notebook, error) {
	original, err := lib.peek(id)
	if err != nil {
		return nil, err
	}
	c := original.contents()
	c.settings.Model, c.settings.Provider = original.settings.Model, original.settings.Provider
	nb := lib.newNotebook(lib.newID())
	nb.fill(c)
	lib.open[nb.id] = nb
	_ = nb.Save()
	return nb, nil
}

// Saved reports whether every change made through this Library is in the store.
func (lib *Library) Saved() bool {
	for _, nb := range lib.open {
		if !nb.saved() {
			return false
		}
	}
	return true
}

// Save saves every notebook that has changes, and returns the first failure.
func (lib *Library) Save() error {
	var first error
	for _, id := range slices.Sorted(maps.Keys(lib.open)) {
		if nb := lib.open[id]; !nb.saved() {
			if err := nb.Save(); first == nil {
				first = err
			}
		}
	}
	return first
}

// Changed takes note that another tab wrote or removed a key; "" means that it cleared the store.
// It returns the notebook to refresh, if any, and whether the key is this account's.
func (lib *Library) Changed(key string) (notebookID string, ours bool) {
	if key == "" {
		lib.store.reset()
		for _, nb := range lib.open {
			nb.stale = true
		}
		return "", true
	}
	lib.store.measure(key)
	id, part, ours := lib.splitKey(key)
	if !ours || id == accountWide {
		return "", ours
	}
	if nb := lib.open[id]; nb != nil {
		nb.stale = true
		nb.recheck(part)
	}
	return id, true
}

// recheck notices a segment that was damaged after it was read, so that it is saved again from memory.
func (nb *Notebook) recheck(name stamp) {
	if s := nb.segments[name]; s == nil || s.damaged {
		return
	}
	if value, ok, _ := nb.lib.store.Get(nb.key(name)); ok && !intact(value) {
		nb.forget(name)
		nb.segments[name] = &segment{name: name, damaged: true}
	}
}
