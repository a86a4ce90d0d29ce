package piece

import (
	_ "embed" // for the table
	"encoding/json"
	"slices"
	"sync"
)

// Kind says how an entry of the API is used.
type Kind string

// A piece exports hooks and exports, and tests for events. The rest are on the object that hooks receive.
const (
	KindHook   Kind = "hook"
	KindExport Kind = "export"
	KindEvent  Kind = "event"
	KindCall   Kind = "call"
	KindClass  Kind = "class"
	KindValue  Kind = "value"
)

// Entry describes one name of the piece API.
type Entry struct {
	Name      string `json:"name"` // dotted inside a namespace, as in "num.lerp"
	Kind      Kind   `json:"kind"`
	Group     string `json:"group"`
	Common    bool   `json:"common,omitempty"` // the guide explains it, where it only names the rest
	Signature string `json:"signature"`
	Summary   string `json:"summary"`
	Details   string `json:"details,omitempty"`
}

func (e Entry) onAPIObject() bool {
	return e.Kind == KindCall || e.Kind == KindClass || e.Kind == KindValue
}

//go:embed api.json
var apiJSON []byte

var table = sync.OnceValue(func() (entries []Entry) {
	if err := json.Unmarshal(apiJSON, &entries); err != nil {
		panic("piece: api.json: " + err.Error())
	}
	return entries
})

// API returns every entry, in the order of the reference.
func API() []Entry {
	return slices.Clone(table())
}

// groups returns the entries by group, in the table's order.
func groups() [][]Entry {
	var all [][]Entry
	for _, entry := range table() {
		if len(all) == 0 || all[len(all)-1][0].Group != entry.Group {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], entry)
	}
	return all
}
