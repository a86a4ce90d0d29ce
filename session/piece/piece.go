// Package piece knows what a piece is: the API it is written against, how its source is checked,
// edited and merged, and the names it is published under.
package piece

import _ "embed" // for the starter

// MaxSourceLength is the most characters that a source may have, counted as JavaScript counts them.
const MaxSourceLength = 100_000

// Starter is the source of a new notebook.
//
//go:embed starter.mjs
var Starter string
