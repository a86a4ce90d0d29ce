package storage_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/storage"
	"github.com/aesthetic-computer/aesel/storage/storagetest"
)

// plainFile is a notebook file as an app that knows none of Aesel's additions reads it.
type plainFile struct {
	Format        string `json:"format"`
	Schema        int    `json:"schema"`
	Medium        string `json:"medium"`
	RevisionStart int    `json:"revisionStart"`
	Title         string `json:"title"`
	Source        string `json:"source"`
	Revisions     []struct {
		Version       int    `json:"version"`
		Source        string `json:"source"`
		TranscriptEnd int    `json:"transcriptEnd"`
	} `json:"revisions"`
	Transcript []struct {
		Role string `json:"role"`
		Text string `json:"text"`
	} `json:"transcript"`
}

func readPlain(t *testing.T, file []byte) (plain plainFile) {
	t.Helper()
	check(t, json.Unmarshal(file, &plain))
	return plain
}

// reimport imports into an empty store and opens the result after a reload.
func reimport(file []byte) (notebooks []*storage.Notebook) {
	kv := storage.NewMemory()
	for _, nb := range must(open(kv).Import(file, "notebook.json")) {
		notebooks = append(notebooks, must(open(kv).Notebook(nb.ID())))
	}
	return notebooks
}

func TestALongHistoryImportsWhole(t *testing.T) {
	lib := open(storage.NewMemory())
	nb := lib.Create(storage.Seed{Source: "start", Settings: storage.Settings{
		Title: strings.Repeat("🌊", 70), Composer: "unsent", Draft: new("half typed"), AutoPublish: true,
		Slug: "private-slug", Resume: "private-resume", File: "private-file", Receipt: &storage.Receipt{Owner: "private-owner"},
	}})
	converse(nb, 400)
	nb.Append(storage.Entry{Role: "error", Text: "no credit", Code: "insufficient_credit"})
	file := must(lib.Export(nb.ID()))

	imported := reimport(file)[0]
	equal(t, "the import", portable(imported), portable(nb))
	equal(t, "its settings", imported.Settings(), portable(nb).Settings)

	plain := readPlain(t, file)
	equal(t, "the title", plain.Title, strings.Repeat("🌊", 60))
	equal(t, "counts", []int{len(plain.Revisions), len(plain.Transcript)}, []int{50, 800})
	equal(t, "the last revision", plain.Revisions[49].Source, plain.Source)
	equal(t, "the prompt before revision 351", plain.Transcript[plain.Revisions[0].TranscriptEnd-1].Text, "more waves, 351")
	equal(t, "the head after a trip through another app", reimport(must(json.Marshal(plain)))[0].Head().Version, 400)

	var added struct{ History string }
	check(t, json.Unmarshal(file, &added))
	everything := string(file) + string(must(storage.Unseal(added.History)))
	if strings.Contains(everything, "private-") || strings.Contains(everything, nb.ID()) {
		t.Error("the export holds an id, slug or receipt")
	}
}

func TestAnExportStaysWithinEightMiB(t *testing.T) {
	lib := open(storage.NewMemory())
	nb := lib.Create(storage.Seed{})
	filler := strings.Repeat("// "+strings.Repeat("x", 997)+"\n", 200)
	for i := range 45 {
		nb.AddRevision(storagetest.Noise(i, 20)+"\n"+filler, "edit", "")
		nb.Append(storage.Entry{Role: "assistant", Text: filler[:80_000]})
	}
	file := must(lib.Export(nb.ID()))
	if len(file) > 8<<20 {
		t.Errorf("the file has %d bytes", len(file))
	}
	equal(t, "the import", portable(reimport(file)[0]), portable(nb))
}

func TestAllNotebooksImportInOrderOrNotAtAll(t *testing.T) {
	lib := open(storage.NewMemory())
	var want []storagetest.Snapshot
	for _, title := range []string{"first", "second", "third"} {
		nb := lib.Create(storage.Seed{Settings: storage.Settings{Title: title}})
		converse(nb, 3)
		want = append([]storagetest.Snapshot{portable(nb)}, want...)
		if title != "second" {
			check(t, nb.Save())
		}
	}
	file := must(lib.ExportAll())

	kv := storage.NewMemory()
	must(open(kv).Import(file, "all.json"))
	var got []storagetest.Snapshot
	for _, row := range must(open(kv).List()) {
		got = append(got, portable(must(open(kv).Notebook(row.ID))))
	}
	equal(t, "the notebooks", got, want)

	small := storage.NewMemory()
	small.SetCapacity(open(kv).Usage().Used * 3 / 4)
	tight := open(small)
	_, err := tight.Import(file, "all.json")
	equal(t, "full", errors.Is(err, storage.ErrFull), true)
	equal(t, "keys and rows left", len(dump(small))+len(must(tight.List())), 0)
}

func TestARunningTurnIsExportedAsInterrupted(t *testing.T) {
	lib := open(storage.NewMemory())
	nb := lib.Create(storage.Seed{})
	nb.Append(storage.Entry{Role: "assistant", Text: "half", Status: "running"})
	equal(t, "status", reimport(must(lib.Export(nb.ID())))[0].Entries()[0].Status, "interrupted")
}

func TestAnOpenNotebookExportsAfterTheStoreIsErased(t *testing.T) {
	kv := storage.NewMemory()
	lib := open(kv)
	nb := lib.Create(storage.Seed{Source: "the last copy"})
	check(t, nb.Save())
	for key := range dump(kv) {
		check(t, kv.Delete(key))
	}
	equal(t, "the source", reimport(must(lib.Export(nb.ID())))[0].Source(), "the last copy")
	check(t, lib.Delete(nb.ID()))
}
