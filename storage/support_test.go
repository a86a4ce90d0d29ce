package storage_test

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/storage"
	"github.com/aesthetic-computer/aesel/storage/storagetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %.900s\nwant %.900s", what, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

var noon = time.Date(2026, 10, 1, 12, 0, 0, 0, time.UTC)

func open(kv storage.KV) *storage.Library {
	return storage.Open(kv, "auth0|a b", storage.Options{Now: func() time.Time { return noon }})
}

func dump(kv storage.KV) map[string]string {
	values := map[string]string{}
	for _, key := range must(kv.Keys("")) {
		values[key], _, _ = kv.Get(key)
	}
	return values
}

// portable is what of a notebook an export or a duplicate carries.
func portable(nb *storage.Notebook) storagetest.Snapshot {
	s := storagetest.Take(nb)
	s.Settings = storage.Settings{Title: s.Settings.Title, Composer: s.Settings.Composer, Draft: s.Settings.Draft}
	for i := range s.Entries {
		s.Entries[i].ID = ""
	}
	return s
}

// converse adds turns of a prompt, a revision, a tool entry and a reply.
func converse(nb *storage.Notebook, turns int) {
	for range turns {
		n := nb.Head().Version + 1
		nb.Append(storage.Entry{Role: "user", Text: fmt.Sprint("more waves, ", n), Turn: fmt.Sprint("t", n), Cost: new(int64(n))})
		source := fmt.Sprintf("// Waves 🌊\nfunction paint({ wipe, ink }) {\n  wipe(%d);\n  ink('é').line(0, 0, %d, 9);\n}\n", n%7, n)
		revision := nb.AddRevision(source, "model", fmt.Sprint("wave ", n))
		nb.Append(storage.Entry{Role: "tool", Text: "Edited the piece", Revision: &revision.Version})
		nb.Append(storage.Entry{Role: "assistant", Text: fmt.Sprintf("Now there are **%d** <waves>.", n)})
	}
}
