package storagetest

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/aesthetic-computer/aesel/storage"
)

// Snapshot is all that can be read of a notebook.
type Snapshot struct {
	Settings  storage.Settings
	Entries   []storage.Entry
	Revisions []storage.Revision
	Sources   []string
}

// Take reads a whole notebook.
func Take(nb *storage.Notebook) Snapshot {
	s := Snapshot{Settings: nb.Settings(), Entries: nb.Entries(), Revisions: nb.Revisions()}
	for _, revision := range s.Revisions {
		source, err := nb.SourceAt(revision.Version)
		if err != nil {
			panic(err)
		}
		s.Sources = append(s.Sources, source)
	}
	return s
}

func openTab(kv storage.KV) *storage.Library { return storage.Open(kv, "account|1", storage.Options{}) }

func create(t *testing.T, lib *storage.Library, title string) *storage.Notebook {
	t.Helper()
	nb := lib.Create(storage.Seed{Settings: storage.Settings{Title: title}, Source: "// " + title, Reason: "start"})
	check(t, nb.Save())
	return nb
}

// reopen reads a notebook as a reloaded page would.
func reopen(t *testing.T, kv storage.KV, id string) *storage.Notebook {
	t.Helper()
	nb, err := openTab(kv).Notebook(id)
	check(t, err)
	return nb
}

func titles(t *testing.T, lib *storage.Library) (titles []string) {
	t.Helper()
	list, err := lib.List()
	check(t, err)
	for _, summary := range list {
		titles = append(titles, summary.Title)
	}
	return titles
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func dump(t *testing.T, kv storage.KV) map[string]string {
	t.Helper()
	keys, err := kv.Keys("")
	check(t, err)
	values := map[string]string{}
	for _, key := range keys {
		values[key], _, err = kv.Get(key)
		check(t, err)
	}
	return values
}

func size(t *testing.T, kv storage.KV) (size int) {
	t.Helper()
	for key, value := range dump(t, kv) {
		size += len(key) + len(value)
	}
	return size
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}

// Noise returns letters that compress poorly, the same for the same seed.
func Noise(seed, length int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = '#' + byte(random.IntN('['-'#'))
	}
	return string(letters)
}
