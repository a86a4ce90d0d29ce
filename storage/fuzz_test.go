package storage_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/storage"
	"github.com/aesthetic-computer/aesel/storage/storagetest"
)

// importsAgain checks that a file is either refused cleanly or survives a reload and another export.
func importsAgain(t *testing.T, file, name string) {
	kv := storage.NewMemory()
	lib := open(kv)
	notebooks, err := lib.Import([]byte(file), name)
	if err != nil {
		_, refused := errors.AsType[*storage.ImportError](err)
		equal(t, "refused with nothing stored", refused && len(dump(kv)) == 0, true)
	}
	for _, nb := range notebooks {
		equal(t, "after a reload", portable(must(open(kv).Notebook(nb.ID()))), portable(nb))
		equal(t, "after an export", portable(reimport(must(lib.Export(nb.ID())))[0]), portable(nb))
	}
}

func FuzzImport(f *testing.F) {
	f.Add(cleanFile, "a.json")
	f.Add(`{"format":"aesel-notebooks","schema":1,"notebooks":[`+cleanFile+`]}`, "")
	f.Add("\uFEFFwipe()\r\n", "a.mjs")
	f.Fuzz(importsAgain)
}

func FuzzPackedHistory(f *testing.F) {
	f.Add(`{"head":{"draft":"d","ends":{"6":1,"9":2}}}
{"entry":{"role":"user","at":5},"listed":true}
{"entry":{"role":"tool","text":"wrote","at":6,"revision":2}}
{"revision":{"version":3,"at":1},"end":1,"source":"wipe('é')"}
{"revision":{"version":2,"at":1},"patch":[{"k":6,"d":2,"i":"x"}]}
`)
	f.Add(`{"revision":{"version":3},"source":"é"}
{"revision":{"version":2},"patch":[{"k":1,"d":1}]}
`)
	later := strings.NewReplacer(`"version": 1`, `"version": 6`, `"version": 4`, `"version": 9`)
	f.Fuzz(func(t *testing.T, history string) {
		importsAgain(t, later.Replace(withHistory(storage.Seal([]byte(history)))), "")
	})
}

func FuzzLegacyThreads(f *testing.F) {
	f.Add(legacyThreads)
	f.Fuzz(func(t *testing.T, threads string) {
		kv := storage.NewMemory()
		check(t, kv.Set(legacyKey, threads))
		count, _ := open(kv).ImportLegacy()
		equal(t, "rows", len(must(open(kv).List())), count)
		equal(t, "the original", dump(kv)[legacyKey], threads)
	})
}

// FuzzStoredValue puts a strange segment beside a sound one. With forge, its checksums are right.
func FuzzStoredValue(f *testing.F) {
	const records = `{"id":"title","changed":"00000000001aaaaaaaa","setting":"t"}
{"id":"receipt","changed":"00000000001aaaaaaaa","about":"00000000002aaaaaaaa","setting":{"revision":1}}
{"id":"00000000003aaaaaaaa","revision":{"version":1},"source":"wipe('é')"}
{"id":"00000000002aaaaaaaa","revision":{"version":0},"patch":[{"k":6,"d":2,"i":"x"}]}
{"id":"00000000004aaaaaaaa","edits":2,"entry":{"role":"tool","text":"x","revision":0}}
`
	f.Add(records, true)
	f.Add(storage.Seal([]byte(records)), false)
	f.Fuzz(func(t *testing.T, value string, forge bool) {
		if forge {
			var payload []byte
			for line := range strings.Lines(value) {
				payload = append(payload, storage.Checksum([]byte(line))+line...)
			}
			value = storage.Seal(payload)
		}
		kv := storage.NewMemory()
		id := must(open(kv).Import([]byte("sound"), "a.mjs"))[0].ID()
		key := must(kv.Keys(""))[0]
		check(t, kv.Set(key[:strings.LastIndex(key, ":")]+":00000000009aaaaaaaa", value))

		nb := must(open(kv).Notebook(id))
		nb.AddRevision("new work", "edit", "")
		check(t, nb.Save())
		reloaded := must(open(kv).Notebook(id))
		equal(t, "the source", reloaded.Source(), "new work")
		equal(t, "the notebook", storagetest.Take(reloaded), storagetest.Take(nb))
	})
}

func FuzzRevisionsComeBack(f *testing.F) {
	f.Add("a\né🌊\nc", "a\nè🌋\r\nc\n", "")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		kv := storage.NewMemory()
		nb := open(kv).Create(storage.Seed{Source: first})
		nb.AddRevision(second, "", "")
		nb.AddRevision(third, "", "")
		want := storagetest.Take(nb)
		check(t, nb.Save())
		equal(t, "the notebook", storagetest.Take(must(open(kv).Notebook(nb.ID()))), want)
	})
}
