package storage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/storage"
	"github.com/aesthetic-computer/aesel/storage/storagetest"
)

// counting measures what a store is asked to do.
type counting struct {
	storage.KV
	listings, reads, written int
}

func (c *counting) Keys(prefix string) ([]string, error) {
	c.listings++
	return c.KV.Keys(prefix)
}

func (c *counting) Get(key string) (string, bool, error) {
	c.reads++
	return c.KV.Get(key)
}

func (c *counting) Set(key, value string) error {
	c.written += len(value)
	return c.KV.Set(key, value)
}

func TestStreamingIntoALongNotebookWritesLittle(t *testing.T) {
	kv := &counting{KV: storage.NewMemory()}
	nb := open(kv).Create(storage.Seed{Source: "start"})
	for i := range 1000 {
		nb.Append(storage.Entry{Role: "assistant", Text: storagetest.Noise(i, 300)})
		check(t, nb.Save())
	}
	used := open(kv).Usage().Used
	if keys := len(dump(kv)); keys > 20 {
		t.Errorf("1,000 saves left %d keys", keys)
	}

	*kv = counting{KV: kv.KV}
	reply := nb.Append(storage.Entry{Role: "assistant", Status: "running"})
	const saves = 50
	for i := range saves {
		nb.UpdateEntry(reply.ID, func(e *storage.Entry) { e.Text += storagetest.Noise(i, 20) })
		check(t, nb.Save())
	}
	equal(t, "listings of the keys", kv.listings, 0)
	if perSave := kv.written / saves; perSave > used/50 {
		t.Errorf("a save wrote %d characters of a notebook of %d", perSave, used)
	}
	equal(t, "the notebook", storagetest.Take(must(open(kv).Notebook(nb.ID()))), storagetest.Take(nb))
}

func TestReplacedDraftsDoNotPileUp(t *testing.T) {
	lib := open(storage.NewMemory())
	nb := lib.Create(storage.Seed{Source: "start"})
	for i := range 12 {
		nb.Update(func(s *storage.Settings) { s.Draft = new(storagetest.Noise(i, 60_000)) })
		nb.Append(storage.Entry{Role: "note", Text: "kept"})
		check(t, nb.Save())
	}
	nb.Update(func(s *storage.Settings) { s.Draft = nil })
	check(t, nb.Save())
	if used := lib.Usage().Used; used > 2000 {
		t.Errorf("%d characters are in use", used)
	}
}

func TestALateTouchDoesNotUndoAStreamedReply(t *testing.T) {
	kv := storage.NewMemory()
	streaming := open(kv).Create(storage.Seed{})
	reply := streaming.Append(storage.Entry{Role: "assistant", Text: "half", Status: "running"})
	check(t, streaming.Save())
	late := must(storage.Open(kv, "auth0|a b", storage.Options{}).Notebook(streaming.ID()))

	streaming.UpdateEntry(reply.ID, func(e *storage.Entry) { e.Text += " and the rest" })
	reply = streaming.UpdateEntry(reply.ID, func(e *storage.Entry) { e.Status = "" })
	check(t, streaming.Save())
	late.UpdateEntry(reply.ID, func(e *storage.Entry) { e.Status = "interrupted" })
	check(t, late.Save())
	equal(t, "entries", must(open(kv).Notebook(late.ID())).Entries(), []storage.Entry{reply})
}

func TestAReceiptFindsARevisionRenumberedDuringTheUpload(t *testing.T) {
	kv := storage.NewMemory()
	other := open(kv).Create(storage.Seed{})
	check(t, other.Save())
	nb := must(storage.Open(kv, "auth0|a b", storage.Options{}).Notebook(other.ID()))
	other.AddRevision("earlier", "edit", "")
	uploading := nb.AddRevision("abc", "edit", "")
	check(t, other.Save())
	check(t, nb.Save())

	const hashOfABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	nb.Update(func(s *storage.Settings) {
		s.Receipt = &storage.Receipt{SourceHash: hashOfABC, Revision: uploading.Version}
	})
	equal(t, "versions", []int{uploading.Version, nb.Settings().Receipt.Revision}, []int{1, 2})
}

func TestAnOpenNotebookOutlivesDamageToItsValues(t *testing.T) {
	for _, told := range []bool{true, false} {
		kv := storage.NewMemory()
		lib := open(kv)
		nb := lib.Create(storage.Seed{Source: "start"})
		check(t, nb.Save())
		for key := range dump(kv) {
			check(t, kv.Set(key, "garbage"))
			if told {
				lib.Changed(key)
			}
		}
		nb.AddRevision("next", "edit", "")
		check(t, nb.Save())
		reloaded := open(kv)
		equal(t, "the notebook", storagetest.Take(must(reloaded.Notebook(nb.ID()))), storagetest.Take(nb))
		equal(t, "values set aside", reloaded.Usage().Damaged, 2)
	}
}

func TestListAndSearch(t *testing.T) {
	kv := &counting{KV: storage.NewMemory()}
	writer := open(kv)
	var ids []string
	for i := range 30 {
		nb := writer.Create(storage.Seed{Settings: storage.Settings{Title: fmt.Sprint("Étude ", i)}, Source: "wipe()"})
		nb.Append(storage.Entry{Role: "user", Text: strings.Repeat("Rain ", i/28)})
		check(t, nb.Save())
		ids = append(ids, nb.ID())
	}
	lib := open(kv)
	lib.Usage()
	kv.listings = 0
	equal(t, "found", must(lib.Search("rain éTUDE WIPE")), []string{ids[29], ids[28]})
	equal(t, "listings for a search", kv.listings, 1)
	kv.reads = 0
	equal(t, "found", must(lib.Search("snow")), []string{})
	equal(t, "reads for the next search", kv.reads, 0)

	first := must(lib.Notebook(ids[0]))
	first.Update(func(s *storage.Settings) { s.Running = "only opened" })
	check(t, first.Save())
	equal(t, "the newest", must(lib.List())[0], storage.Summary{ID: ids[29], Title: "Étude 29", UpdatedAt: noon.UnixMilli()})
	first.AddRevision("snow()", "edit", "")
	equal(t, "the newest, unsaved", must(lib.List())[0].ID, ids[0])
	equal(t, "found, unsaved", must(lib.Search("snow")), ids[:1])
}

func TestDuplicateIsApartFromItsOriginal(t *testing.T) {
	kv := storage.NewMemory()
	lib := open(kv)
	nb := lib.Create(storage.Seed{Settings: storage.Settings{
		Title: "Waves", Slug: "waves", Model: "m", File: "waves.mjs", Resume: "r", AutoPublish: true, Receipt: &storage.Receipt{},
	}})
	converse(nb, 5)
	want := portable(nb)
	duplicate := must(lib.Duplicate(nb.ID()))
	converse(nb, 2)
	check(t, nb.Save())
	equal(t, "the copy in memory", portable(duplicate), want)
	equal(t, "the stored copy", portable(must(open(kv).Notebook(duplicate.ID()))), want)
	equal(t, "its settings", duplicate.Settings(), storage.Settings{Title: "Waves", Model: "m"})
}

func TestAnOlderRevisionIsNotAutoPublishedAfterDamage(t *testing.T) {
	kv := storage.NewMemory()
	nb := open(kv).Create(storage.Seed{Source: "older", Settings: storage.Settings{AutoPublish: true}})
	nb.Append(storage.Entry{Role: "user", Text: strings.Repeat("long enough to settle ", 3000)})
	check(t, nb.Save())
	sound := dump(kv)
	nb.AddRevision("public", "edit", "")
	check(t, nb.Save())
	for key := range dump(kv) {
		if _, spared := sound[key]; !spared {
			check(t, kv.Set(key, "garbage"))
		}
	}
	for name, carryOn := range map[string]func(*storage.Notebook){
		"a new revision": func(nb *storage.Notebook) { nb.AddRevision("newer", "edit", "") },
		"the switch":     func(nb *storage.Notebook) { nb.Update(func(s *storage.Settings) { s.AutoPublish = true }) },
	} {
		reloaded := must(open(kv).Notebook(nb.ID()))
		equal(t, "source and auto-publish", []any{reloaded.Source(), reloaded.Settings().AutoPublish}, []any{"older", false})
		carryOn(reloaded)
		equal(t, "auto-publish after "+name, reloaded.Settings().AutoPublish, true)
	}
	reloaded := must(open(kv).Notebook(nb.ID()))
	reloaded.Update(func(s *storage.Settings) { s.AutoPublish = false })
	reloaded.AddRevision("private", "edit", "")
	equal(t, "auto-publish after turning it off", reloaded.Settings().AutoPublish, false)
}
