// Package storagetest is the suite that every storage.KV passes: the interface's own rules, then
// notebooks kept in it.
package storagetest

import (
	"slices"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/storage"
)

// Run runs the suite. Each call of newKV must return an empty store.
func Run(t *testing.T, newKV func() storage.KV) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, storage.KV)
	}{
		{"values come back as they were set", valuesComeBack},
		{"keys are listed by prefix", keysByPrefix},
		{"a notebook opens as it was saved", opensAsSaved},
		{"accounts are apart", accountsAreApart},
		{"both tabs' changes survive", bothTabsSurvive},
		{"deleting frees room and can be undone", deleteAndUndo},
		{"new work brings back a notebook that another tab deleted", workOutlivesDeletion},
		{"a full store keeps the last good copy and the unsaved work", fullStore},
		{"work takes the room of thumbnails", thumbnailsGiveWay},
		{"a denied store leaves a studio that works in memory", deniedStore},
		{"a damaged value is set aside and the rest opens", damageIsSetAside},
		{"usage follows the store", usageFollowsTheStore},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, newKV()) })
	}
}

func valuesComeBack(t *testing.T, kv storage.KV) {
	values := map[string]string{
		"empty": "", "Case": "upper", "case": "lower", "../a/b:c%41.kv": "path", "length": "a property's name",
		"ключ 🎨": "line\r\nbreak\x00é🎨", "large": strings.Repeat("x", 200_000),
	}
	for key, value := range values {
		check(t, kv.Set(key, "replaced"))
		check(t, kv.Set(key, value))
	}
	for key, want := range values {
		got, ok, err := kv.Get(key)
		check(t, err)
		if !ok || got != want {
			t.Errorf("Get(%q) = %.40q, %v; want %.40q", key, got, ok, want)
		}
		check(t, kv.Delete(key))
		check(t, kv.Delete(key))
		if _, ok, err := kv.Get(key); ok || err != nil {
			t.Errorf("Get(%q) after Delete: present %v, error %v", key, ok, err)
		}
	}
}

func keysByPrefix(t *testing.T, kv storage.KV) {
	for _, key := range []string{"a:1", "a:É", "ab", "b:a:1"} {
		check(t, kv.Set(key, "value"))
	}
	for prefix, want := range map[string][]string{"": {"a:1", "a:É", "ab", "b:a:1"}, "a:": {"a:1", "a:É"}, "c": nil} {
		got, err := kv.Keys(prefix)
		check(t, err)
		slices.Sort(got)
		equal(t, "keys under "+prefix, got, want)
	}
}
