package storagetest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/storage"
)

// limited gives any KV a quota.
type limited struct {
	storage.KV
	t        *testing.T
	capacity int
}

func (l *limited) Set(key, value string) error {
	old, replaces, err := l.Get(key)
	check(l.t, err)
	growth := len(value) - len(old)
	if !replaces {
		growth += len(key)
	}
	if growth > 0 && size(l.t, l.KV)+growth > l.capacity {
		return storage.ErrFull
	}
	return l.KV.Set(key, value)
}

func fullStore(t *testing.T, kv storage.KV) {
	quota := &limited{kv, t, 1 << 20}
	lib := openTab(quota)
	big := create(t, lib, "big")
	big.AddRevision(Noise(1, 9000), "edit", "")
	check(t, big.Save())
	nb := create(t, lib, "working")
	lastGood, before := Take(nb), dump(t, kv)
	quota.capacity = size(t, kv)

	work := Noise(2, 4000)
	nb.AddRevision(work, "edit", "")
	wantError(t, nb.Save(), storage.ErrFull)
	equal(t, "saved", lib.Saved(), false)
	equal(t, "the store", dump(t, kv), before)
	equal(t, "the stored copy", Take(reopen(t, kv, nb.ID())), lastGood)

	file, err := lib.Export(nb.ID())
	check(t, err)
	rescued, err := openTab(storage.NewMemory()).Import(file, "")
	check(t, err)
	equal(t, "the exported source", rescued[0].Source(), work)
	_, err = lib.Import(file, "")
	wantError(t, err, storage.ErrFull)
	equal(t, "the list", titles(t, lib), []string{"working", "big"})

	check(t, lib.Delete(big.ID()))
	check(t, lib.Save())
	equal(t, "the source once there is room", reopen(t, kv, nb.ID()).Source(), work)

	check(t, lib.Undelete(big.ID()))
	equal(t, "saved after an undo that does not fit", lib.Saved(), false)
	equal(t, "the list after it", titles(t, lib), []string{"working", "big"})
}

func thumbnailsGiveWay(t *testing.T, kv storage.KV) {
	quota := &limited{kv, t, 1 << 20}
	lib := openTab(quota)
	nb := create(t, lib, "pictured")
	check(t, lib.SetThumbnail(nb.ID(), []byte(Noise(1, 9000))))
	quota.capacity = size(t, kv)
	nb.AddRevision(Noise(2, 4000), "edit", "")
	check(t, nb.Save())
	equal(t, "the thumbnail", lib.Thumbnail(nb.ID()), nil)
	equal(t, "the notebook", Take(reopen(t, kv, nb.ID())), Take(nb))
}

// switched is a KV that is denied until it is allowed.
type switched struct{ storage.KV }

type denied struct{}

func (denied) Get(string) (string, bool, error) { return "", false, storage.ErrDenied }
func (denied) Set(string, string) error         { return storage.ErrDenied }
func (denied) Delete(string) error              { return storage.ErrDenied }
func (denied) Keys(string) ([]string, error)    { return nil, storage.ErrDenied }

func deniedStore(t *testing.T, kv storage.KV) {
	store := &switched{denied{}}
	lib := openTab(store)
	nb := lib.Create(storage.Seed{Settings: storage.Settings{Title: "in memory"}, Source: "wipe()"})
	wantError(t, nb.Save(), storage.ErrDenied)
	list, err := lib.List()
	wantError(t, err, storage.ErrDenied)
	equal(t, "rows", len(list), 1)
	file, err := lib.ExportAll()
	check(t, err)
	_, err = lib.Import(file, "")
	check(t, err)
	equal(t, "saved", lib.Saved(), false)

	store.KV = kv
	check(t, lib.Save())
	equal(t, "the list once allowed", titles(t, openTab(kv)), []string{"in memory", "in memory"})
}

func damageIsSetAside(t *testing.T, kv storage.KV) {
	lib := openTab(kv)
	create(t, lib, "sound")
	sound := dump(t, kv)
	hurt := create(t, lib, "hurt")
	hurt.Append(storage.Entry{Role: "user", Text: Noise(1, 3000)})
	hurt.AddRevision("the latest source", "edit", "")
	check(t, hurt.Save())
	stored := dump(t, kv)

	for name, damage := range map[string]struct {
		do    func(string) string
		opens bool
	}{
		"cut short":      {func(v string) string { return v[:len(v)*3/4] }, true},
		"a changed byte": {func(v string) string { return v[:len(v)-9] + "!" + v[len(v)-8:] }, true},
		"replaced":       {func(v string) string { return "{" + v[:12] }, false},
		"a newer format": {func(v string) string { return "2" + v[1:] }, false},
	} {
		for key := range dump(t, kv) {
			check(t, kv.Delete(key))
		}
		var damaged []string
		for key, value := range stored {
			if _, spared := sound[key]; !spared {
				value = damage.do(value)
				damaged = append(damaged, value)
			}
			check(t, kv.Set(key, value))
		}

		lib := openTab(kv)
		nb, err := lib.Notebook(hurt.ID())
		if damage.opens {
			check(t, err)
			equal(t, name+": the source", nb.Source(), "the latest source")
			nb.AddRevision("carried on", "edit", "")
			check(t, nb.Save())
			equal(t, name+": after more work", Take(reopen(t, kv, nb.ID())), Take(nb))
			equal(t, name+": the list", titles(t, lib), []string{"hurt", "sound"})
		} else {
			wantError(t, err, storage.ErrDamaged)
			equal(t, name+": the list", titles(t, lib), []string{"sound"})
		}
		equal(t, name+": values set aside", lib.Usage().Damaged, len(damaged))
		left := strings.Join(slices.Collect(maps.Values(dump(t, kv))), "\n") + "\n"
		for _, value := range damaged {
			equal(t, name+": the damaged value is kept", strings.Contains(left, value+"\n"), true)
		}
	}
}
