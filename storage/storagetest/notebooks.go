package storagetest

import (
	"fmt"
	"testing"
	"unicode"

	"github.com/aesthetic-computer/aesel/storage"
)

func opensAsSaved(t *testing.T, kv storage.KV) {
	lib := openTab(kv)
	nb := create(t, lib, "Волны 🌊")
	sources := []string{nb.Source()}
	for i := range 6 {
		prompt := nb.Append(storage.Entry{Role: "user", Text: "more <b>é</b>\u2028", Status: "running", Turn: "turn"})
		sources = append(sources, fmt.Sprintf("// 🌊\r\nink(%d, '%c');\nwipe();", i, '🌊'+i))
		revision := nb.AddRevision(sources[i+1], "model", "a wave")
		nb.Append(storage.Entry{Role: "tool", Text: "wrote", Revision: &revision.Version})
		check(t, nb.Save())
		nb.UpdateEntry(prompt.ID, func(e *storage.Entry) { e.Status, e.Cost = "", new(int64(i)) })
		equal(t, "entries before the revision", revision.TranscriptEnd, 2*i+1)
	}
	nb.Update(func(s *storage.Settings) {
		*s = storage.Settings{
			Title: s.Title, Slug: "waves", Composer: "unsent", Model: "m", Provider: "p", Resume: "r", File: "f.mjs",
			Draft: new(""), AutoPublish: true, Running: "hash",
			Receipt: &storage.Receipt{Owner: "o", Slug: "waves", URL: "/@o/waves", SourceHash: "h", Revision: 2},
		}
	})
	equal(t, "saved before Save", lib.Saved(), false)
	check(t, lib.Save())
	equal(t, "saved after Save", lib.Saved(), true)

	reloaded := Take(reopen(t, kv, nb.ID()))
	equal(t, "the notebook after a reload", reloaded, Take(nb))
	equal(t, "its sources", reloaded.Sources, sources)
	equal(t, "the list", titles(t, openTab(kv)), []string{"Волны 🌊"})
	for key, value := range dump(t, kv) {
		for _, r := range key + value {
			if r > unicode.MaxASCII {
				t.Fatalf("%s holds %q", key, r)
			}
		}
	}
}

func accountsAreApart(t *testing.T, kv storage.KV) {
	first := openTab(kv)
	nb := create(t, first, "mine")
	check(t, first.SetLastOpen(nb.ID()))
	check(t, first.SetThumbnail(nb.ID(), []byte("\x89PNG")))

	other := storage.Open(kv, "account|10", storage.Options{})
	equal(t, "the other's list", titles(t, other), nil)
	equal(t, "the other's last notebook", other.LastOpen(), "")
	equal(t, "the other's thumbnail", other.Thumbnail(nb.ID()), nil)
	_, err := other.Notebook(nb.ID())
	wantError(t, err, storage.ErrNotFound)
	for key := range dump(t, kv) {
		if _, ours := other.Changed(key); ours {
			t.Fatalf("the other account claims %s", key)
		}
	}
	equal(t, "the owner's last notebook", openTab(kv).LastOpen(), nb.ID())
	equal(t, "the owner's thumbnail", openTab(kv).Thumbnail(nb.ID()), []byte("\x89PNG"))
}

func bothTabsSurvive(t *testing.T, kv storage.KV) {
	left := create(t, openTab(kv), "shared")
	right := reopen(t, kv, left.ID())
	for name, nb := range map[string]*storage.Notebook{"left": left, "right": right} {
		revision := nb.AddRevision(name, "edit", "")
		equal(t, "the number that each tab gives", revision.Version, 1)
		nb.Append(storage.Entry{Role: "tool", Text: name, Revision: &revision.Version})
	}
	left.Update(func(s *storage.Settings) { s.Title, s.Receipt = "renamed", &storage.Receipt{Revision: 1} })
	right.Update(func(s *storage.Settings) { s.Composer = "typed" })
	check(t, left.Save())
	check(t, right.Save())
	for _, want := range []bool{true, false} {
		changed, err := left.Refresh()
		check(t, err)
		equal(t, "changed", changed, want)
	}

	merged := Take(reopen(t, kv, left.ID()))
	equal(t, "the left tab", Take(left), merged)
	equal(t, "the right tab", Take(right), merged)
	equal(t, "counts", []int{len(merged.Sources), len(merged.Entries), left.Head().Version}, []int{3, 2, 2})
	equal(t, "settings", []string{merged.Settings.Title, merged.Settings.Composer}, []string{"renamed", "typed"})
	equal(t, "the published source", merged.Sources[merged.Settings.Receipt.Revision], "left")
	for _, entry := range merged.Entries {
		equal(t, "the source that an entry speaks of", merged.Sources[*entry.Revision], entry.Text)
	}
}

func deleteAndUndo(t *testing.T, kv storage.KV) {
	lib := openTab(kv)
	create(t, lib, "kept")
	before := dump(t, kv)
	nb := create(t, lib, "doomed")
	check(t, lib.SetThumbnail(nb.ID(), []byte("png")))
	nb.AddRevision("not saved yet", "edit", "")
	want := Take(nb)

	check(t, lib.Delete(nb.ID()))
	check(t, nb.Save())
	equal(t, "the store", dump(t, kv), before)
	equal(t, "the list", titles(t, lib), []string{"kept"})
	_, err := lib.Notebook(nb.ID())
	wantError(t, err, storage.ErrNotFound)

	check(t, lib.Undelete(nb.ID()))
	equal(t, "the notebook after undo and a reload", Take(reopen(t, kv, nb.ID())), want)
	wantError(t, lib.Undelete(nb.ID()), storage.ErrNotFound)
}

func workOutlivesDeletion(t *testing.T, kv storage.KV) {
	lib := openTab(kv)
	nb := create(t, lib, "shared")
	deleter := openTab(kv)
	check(t, deleter.Delete(nb.ID()))
	changed, err := nb.Refresh()
	check(t, err)
	equal(t, "changed and deleted", changed && nb.Deleted(), true)

	nb.Update(func(s *storage.Settings) { s.Running = "bookkeeping" })
	check(t, lib.Save())
	equal(t, "the list after bookkeeping", titles(t, lib), nil)

	nb.AddRevision("new work", "edit", "")
	check(t, lib.Save())
	equal(t, "the sources", Take(reopen(t, kv, nb.ID())).Sources, []string{"// shared", "new work"})
	back, err := deleter.Notebook(nb.ID())
	check(t, err)
	equal(t, "the notebook in the tab that deleted it", Take(back), Take(nb))
}

func usageFollowsTheStore(t *testing.T, kv storage.KV) {
	lib := openTab(kv)
	check(t, kv.Set("another app", "1234"))
	equal(t, "usage", lib.Usage(), storage.Usage{Used: 15})
	nb := create(t, lib, "counted")
	nb.AddRevision("more", "edit", "")
	check(t, nb.Save())
	equal(t, "usage after saves", lib.Usage(), storage.Usage{Used: size(t, kv)})

	create(t, openTab(kv), "from another tab")
	for key := range dump(t, kv) {
		lib.Changed(key)
	}
	equal(t, "usage after another tab's save", lib.Usage(), storage.Usage{Used: size(t, kv)})
}
