package storage_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/storage"
	"github.com/aesthetic-computer/aesel/storage/storagetest"
)

// A browser is localStorage as tabs in different processes see it: writes reach the disk in one
// order, and each tab sees its own at once and the others' late.
type browser struct {
	t      *testing.T
	random *rand.Rand
	disk   *storage.Memory
	writes []write
	tabs   []*tab
	opened int
	step   int
	// promised holds the changes whose saves were acknowledged.
	promised []string
}

type write struct {
	by      *tab
	key     string
	value   string
	deletes bool
}

func (w write) apply(kv storage.KV) {
	if w.deletes {
		_ = kv.Delete(w.key)
	} else {
		_ = kv.Set(w.key, w.value)
	}
}

type tab struct {
	*storage.Memory
	browser *browser
	lib     *storage.Library
	nb      *storage.Notebook
	// seen counts the browser's writes that have reached this tab, and inFlight its own that have not.
	seen     int
	inFlight map[string]int
	// writesLeft is negative unless the tab is about to die.
	writesLeft int
	full       bool
	unsaved    []string
}

var errDied = errors.New("the tab died")

func (tab *tab) Set(key, value string) error {
	if tab.full && tab.browser.random.IntN(2) == 0 {
		return storage.ErrFull
	}
	return tab.write(write{by: tab, key: key, value: value})
}

func (tab *tab) Delete(key string) error { return tab.write(write{by: tab, key: key, deletes: true}) }

func (tab *tab) write(w write) error {
	if tab.writesLeft == 0 {
		return errDied
	}
	tab.writesLeft--
	tab.inFlight[w.key]++
	w.apply(tab.Memory)
	w.apply(tab.browser.disk)
	tab.browser.writes = append(tab.browser.writes, w)
	tab.browser.checkDisk(tab.unsaved)
	return nil
}

func (tab *tab) receive(count int, events bool) {
	for _, w := range tab.browser.writes[tab.seen:min(tab.seen+count, len(tab.browser.writes))] {
		tab.seen++
		if w.by == tab {
			tab.inFlight[w.key]--
		} else if tab.inFlight[w.key] == 0 {
			w.apply(tab.Memory)
			if events {
				tab.lib.Changed(w.key)
			}
		}
	}
}

func (b *browser) openTab() *tab {
	b.opened++
	tab := &tab{Memory: storage.NewMemory(), browser: b, inFlight: map[string]int{}, writesLeft: -1}
	skew := time.Duration(b.random.IntN(20)) * time.Millisecond
	tab.lib = storage.Open(tab, "account", storage.Options{
		Now:   func() time.Time { return noon.Add(time.Duration(b.step)*time.Millisecond + skew) },
		NewID: func() string { return "shared" },
	})
	tab.lib.SetWriter(b.opened)
	if len(b.writes) == 0 {
		tab.nb = tab.lib.Create(storage.Seed{Source: "start\n"})
		check(b.t, tab.nb.Save())
		return tab
	}
	tab.receive(len(b.writes), false)
	tab.nb = must(tab.lib.Notebook("shared"))
	return tab
}

// checkDisk opens the disk as if every tab had died just now. All that was promised is there, and the
// save under way is there whole or not at all.
func (b *browser) checkDisk(saving []string) storagetest.Snapshot {
	lib := storage.Open(b.disk, "account", storage.Options{})
	s := storagetest.Take(must(lib.Notebook("shared")))
	equal(b.t, "the listed title", must(lib.List())[0].Title, s.Settings.Title)
	found := map[string]bool{}
	for i, revision := range s.Revisions {
		equal(b.t, "a version", revision.Version, i)
		found[s.Sources[i]] = true
	}
	for _, entry := range s.Entries {
		if entry.Revision != nil {
			equal(b.t, "the source that an entry speaks of", s.Sources[*entry.Revision], entry.Text)
			continue
		}
		for word := range strings.FieldsSeq(entry.Text) {
			found[word] = true
		}
	}
	for _, change := range b.promised {
		if !found[change] {
			b.t.Fatalf("step %d lost %.80q", b.step, change)
		}
	}
	if slices.ContainsFunc(saving, func(change string) bool { return found[change] != found[saving[0]] }) {
		b.t.Fatalf("step %d stored half a save", b.step)
	}
	return s
}

func (tab *tab) edit() {
	b := tab.browser
	mark := fmt.Sprint("change", b.step)
	own := slices.DeleteFunc(tab.nb.Entries(), func(e storage.Entry) bool { return e.Turn != fmt.Sprintf("%p", tab) })
	switch kind := b.random.IntN(5); {
	case kind < 2:
		lines := strings.SplitAfter(tab.nb.Source(), "\n")
		lines[b.random.IntN(len(lines))] = mark + "é\n"
		mark = strings.Join(lines, "")
		revision := tab.nb.AddRevision(mark, "edit", "")
		tab.nb.Append(storage.Entry{Role: "tool", Text: mark, Revision: &revision.Version})
	case kind == 2:
		tab.nb.Update(func(s *storage.Settings) { s.Title = mark })
		return
	case kind == 3 && len(own) > 0:
		tab.nb.UpdateEntry(own[b.random.IntN(len(own))].ID, func(e *storage.Entry) { e.Text += " " + mark })
	default:
		// Now and then one is long enough to settle its segment.
		padding := []int{0, 0, 0, 0, 500, 500, 3000, 50_000}[b.random.IntN(8)]
		text := mark + " " + strings.Repeat("x", padding)
		tab.nb.Append(storage.Entry{Role: "assistant", Text: text, Turn: fmt.Sprintf("%p", tab)})
	}
	tab.unsaved = append(tab.unsaved, mark)
}

func (tab *tab) save() {
	err := tab.nb.Save()
	if err == nil {
		tab.browser.promised, tab.unsaved = append(tab.browser.promised, tab.unsaved...), nil
	} else if !errors.Is(err, storage.ErrFull) && !errors.Is(err, errDied) {
		tab.browser.t.Fatal(err)
	}
}

func (b *browser) act(i int) {
	tab := b.tabs[i]
	switch action := b.random.IntN(20); {
	case action < 4:
		tab.edit()
	case action < 12:
		tab.edit()
		tab.save()
	case action < 16:
		tab.receive(1+b.random.IntN(8), b.random.IntN(2) == 0)
	case action < 18:
		must(tab.nb.Refresh())
		must(tab.lib.Search("change"))
	case action < 19:
		tab.full = !tab.full
	default:
		tab.writesLeft = b.random.IntN(4)
		tab.edit()
		tab.save()
		b.tabs[i] = b.openTab()
	}
}

func TestNoAcknowledgedWorkIsLost(t *testing.T) {
	for seed := range 20 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			b := &browser{t: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), disk: storage.NewMemory()}
			for range 2 + seed%2 {
				b.tabs = append(b.tabs, b.openTab())
			}
			for b.step = range 60 {
				b.act(b.random.IntN(len(b.tabs)))
			}
			for _, tab := range b.tabs {
				tab.full = false
				tab.save()
			}
			final := b.checkDisk(nil)
			for _, tab := range b.tabs {
				tab.receive(len(b.writes), true)
				must(tab.nb.Refresh())
				equal(t, "a tab's notebook in the end", storagetest.Take(tab.nb), final)
			}
		})
	}
}

func TestDeletionCutOffAtAnyWrite(t *testing.T) {
	for writes := 0; ; writes++ {
		kv := &dying{Memory: storage.NewMemory(), writesLeft: -1}
		lib := open(kv)
		nb := lib.Create(storage.Seed{Source: "start"})
		for _, length := range []int{60_000, 5000, 1} {
			nb.Append(storage.Entry{Role: "user", Text: strings.Repeat("x", length)})
			check(t, nb.Save())
		}
		kv.writesLeft = writes
		deleteErr := lib.Delete(nb.ID())

		reloaded := open(kv.Memory)
		if stored, err := reloaded.Notebook(nb.ID()); writes == 0 {
			equal(t, "the notebook", storagetest.Take(must(stored, err)), storagetest.Take(nb))
		} else {
			equal(t, "gone", errors.Is(err, storage.ErrNotFound), true)
			equal(t, "rows", len(must(reloaded.List())), 0)
			equal(t, "at most the card is left", len(dump(kv)) <= 1, true)
		}
		if deleteErr == nil {
			return
		}
	}
}

type dying struct {
	*storage.Memory
	writesLeft int
}

func (d *dying) Set(key, value string) error { return d.write(write{key: key, value: value}) }
func (d *dying) Delete(key string) error     { return d.write(write{key: key, deletes: true}) }

func (d *dying) write(w write) error {
	if d.writesLeft == 0 {
		return errDied
	}
	d.writesLeft--
	w.apply(d.Memory)
	return nil
}

// Two tabs each fold the same items into a segment of their own, and each then sees the other's.
func TestTabsDoNotRemoveEachOthersLastCopy(t *testing.T) {
	b := &browser{t: t, random: rand.New(rand.NewPCG(1, 0)), disk: storage.NewMemory()}
	first := b.openTab()
	first.nb.Append(storage.Entry{Role: "user", Text: "precious " + strings.Repeat("x", 30_000)})
	first.unsaved = []string{"precious"}
	first.save()
	tabs := []*tab{first, b.openTab()}
	for _, tab := range tabs {
		tab.nb.Append(storage.Entry{Role: "user", Text: strings.Repeat("y", 20_000)})
		tab.save()
	}
	for range 3 {
		for _, tab := range tabs {
			tab.receive(len(b.writes), true)
		}
		for _, tab := range tabs {
			b.step++
			tab.nb.Update(func(s *storage.Settings) { s.Title = fmt.Sprint(b.step) })
			tab.save()
		}
	}
	equal(t, "entries", len(b.checkDisk(nil).Entries), 3)
}

func TestASaveThatCrossesADeletionIsMadeWhole(t *testing.T) {
	kv, delayed := storage.NewMemory(), storage.NewMemory()
	lib := open(delayed)
	nb := lib.Create(storage.Seed{Source: storagetest.Noise(1, 5000)})
	check(t, nb.Save())
	before := dump(delayed)
	for key, value := range before {
		check(t, kv.Set(key, value))
	}
	check(t, open(kv).Delete(nb.ID()))
	nb.Append(storage.Entry{Role: "user", Text: "sent before the deletion arrived"})
	check(t, nb.Save())

	for key := range before {
		if _, kept, _ := kv.Get(key); !kept {
			check(t, delayed.Delete(key))
			lib.Changed(key)
		}
	}
	must(nb.Refresh())
	equal(t, "saved", lib.Saved(), false)
	check(t, lib.Save())
	equal(t, "the notebook", storagetest.Take(must(open(delayed).Notebook(nb.ID()))), storagetest.Take(nb))
}
