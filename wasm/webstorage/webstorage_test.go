//go:build js && wasm

package webstorage_test

import (
	"errors"
	"fmt"
	"strings"
	"syscall/js"
	"testing"

	"github.com/hack-pad/safejs"

	"github.com/aesthetic-computer/aesel/storage"
	"github.com/aesthetic-computer/aesel/storage/storagetest"
	"github.com/aesthetic-computer/aesel/wasm/webstorage"
)

func over(script string) storage.KV {
	return webstorage.New(safejs.Safe(js.Global().Call("eval", script)))
}

func needBrowser(t testing.TB) {
	if js.Global().Get("document").IsUndefined() {
		t.Skip("localStorage needs a browser: run with -exec wasmbrowsertest")
	}
}

func emptyLocalStorage() storage.KV { return over(`localStorage.clear(), localStorage`) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLocalStorage(t *testing.T) {
	needBrowser(t)
	storagetest.Run(t, emptyLocalStorage)
}

func TestAHostsOwnObject(t *testing.T) {
	storagetest.Run(t, func() storage.KV {
		return over(`({
			map: new Map(),
			get length() { return this.map.size },
			key(i) { return [...this.map.keys()][i] },
			getItem(key) { return this.map.get(key) },
			setItem(key, value) { this.map.set(key, value) },
			removeItem(key) { this.map.delete(key) },
		})`)
	})
}

func TestTheBrowsersOwnQuota(t *testing.T) {
	needBrowser(t)
	kv := emptyLocalStorage()
	lib := storage.Open(kv, "account", storage.Options{})
	nb := lib.Create(storage.Seed{Source: "last good"})
	check(t, nb.Save())
	for size := 4 << 20; size > 8; size /= 2 {
		if err := kv.Set(fmt.Sprint(size), strings.Repeat("x", size)); err != nil && !errors.Is(err, storage.ErrFull) {
			t.Fatal(err)
		}
	}
	storedSource := func() string {
		stored, err := storage.Open(kv, "account", storage.Options{}).Notebook(nb.ID())
		check(t, err)
		return stored.Source()
	}

	nb.AddRevision(storagetest.Noise(1, 5000), "edit", "")
	if err := nb.Save(); !errors.Is(err, storage.ErrFull) || storedSource() != "last good" {
		t.Fatalf("with %d characters in use, Save gave %v", lib.Usage().Used, err)
	}
	check(t, kv.Delete(fmt.Sprint(4<<20)))
	check(t, nb.Save())
	if storedSource() != nb.Source() {
		t.Error("the unsaved work was not written once there was room")
	}
}

func TestWhatIsThrownBecomesAnError(t *testing.T) {
	throwing := func(what string) string { return `({ setItem() { throw ` + what + ` } })` }
	for script, want := range map[string]string{
		throwing(`new DOMException("no", "QuotaExceededError")`): storage.ErrFull.Error(),
		throwing(`new DOMException("no", "SecurityError")`):      storage.ErrDenied.Error(),
		throwing(`new Error("the disk is gone")`):                "the disk is gone",
		throwing(`"a bare string"`):                              "a bare string",
		throwing(`null`):                                         "setItem failed",
		`({})`:                                                   "not a function",
		`null`:                                                   storage.ErrDenied.Error(),
	} {
		if err := over(script).Set("key", "value"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}

// BenchmarkSave is half of speed row 7: a save during a streamed reply, in real localStorage.
func BenchmarkSave(b *testing.B) {
	needBrowser(b)
	for _, size := range []struct{ notebooks, messages int }{{1, 10}, {200, 10}, {1, 1000}} {
		b.Run(fmt.Sprintf("notebooks=%d/messages=%d", size.notebooks, size.messages), func(b *testing.B) {
			lib := storage.Open(emptyLocalStorage(), "account", storage.Options{})
			var nb *storage.Notebook
			for i := range size.notebooks {
				nb = lib.Create(storage.Seed{Source: storagetest.Noise(i, 3000)})
				for j := range size.messages {
					nb.Append(storage.Entry{Role: "assistant", Text: storagetest.Noise(j, 300)})
				}
				check(b, nb.Save())
			}
			lib.Usage()
			reply, text := nb.Append(storage.Entry{Role: "assistant"}), storagetest.Noise(0, 2000)
			for i := 0; b.Loop(); i++ {
				nb.UpdateEntry(reply.ID, func(e *storage.Entry) { e.Text = text[:(i%20+1)*100] })
				check(b, nb.Save())
				lib.Usage()
			}
		})
	}
}
