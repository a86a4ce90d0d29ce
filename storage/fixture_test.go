package storage_test

import (
	_ "embed"
	"encoding/json"
	"testing"

	"github.com/aesthetic-computer/aesel/storage"
	"github.com/aesthetic-computer/aesel/storage/storagetest"
)

// Format 1 wrote these, and every later release must open them. Never regenerate them.
var (
	//go:embed testdata/format1/store.json
	format1Store []byte
	//go:embed testdata/format1/export.json
	format1Export []byte
	//go:embed testdata/format1/expected.json
	format1Expected []byte
)

func TestFormat1StillOpens(t *testing.T) {
	var values map[string]string
	var want storagetest.Snapshot
	check(t, json.Unmarshal(format1Store, &values))
	check(t, json.Unmarshal(format1Expected, &want))
	kv := storage.NewMemory()
	for key, value := range values {
		check(t, kv.Set(key, value))
	}
	lib := open(kv)
	nb := must(lib.Notebook(lib.LastOpen()))
	equal(t, "the notebook", storagetest.Take(nb), want)
	equal(t, "the list", must(lib.List()), []storage.Summary{{ID: "waves", Title: "Waves 🌊", Slug: "waves", UpdatedAt: noon.UnixMilli()}})
	equal(t, "the thumbnail", string(lib.Thumbnail("waves")), "\x89PNG")
	equal(t, "the export", portable(reimport(format1Export)[0]), portable(nb))
}
