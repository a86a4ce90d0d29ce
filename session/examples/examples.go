// Package examples holds the pieces that the studio offers as starters and that the scripted
// example model writes.
//
// Each source has three top-level lines in one form, so that a simple edit can vary it:
//
//	const speed = 1;
//	const size = 1;
//	const palette = ["#rrggbb", "#rrggbb", "#rrggbb", "#rrggbb", "#rrggbb"];
//
// Speed and size are multipliers. The palette runs from the dark ground to the brightest accent.
package examples

import "embed"

// Example is a piece, with a prompt that asks for it and a reply that presents it.
type Example struct {
	Name, Title, Prompt, Source, Reply string
}

//go:embed pieces/*.mjs
var pieces embed.FS

// All returns the examples, in the order that the studio offers them.
func All() []Example {
	all := make([]Example, len(catalog))
	for i, example := range catalog {
		source, err := pieces.ReadFile("pieces/" + example.Name + ".mjs")
		if err != nil {
			panic("examples: " + err.Error())
		}
		example.Source = string(source)
		all[i] = example
	}
	return all
}
