package piece

import (
	"slices"
	"strings"
	"sync"
)

// foreignNames are what people bring from p5.js, the canvas and older pieces, each with what to do here.
var foreignNames = map[string]string{
	"background":   "use wipe(color)",
	"fill":         "use ink(color)",
	"stroke":       "use ink(color)",
	"color":        "use ink(color)",
	"rect":         "use box(x, y, w, h)",
	"fillRect":     "use box(x, y, w, h)",
	"square":       "use box(x, y, size)",
	"ellipse":      "use oval(x, y, rx, ry, filled)",
	"arc":          "use pie(x, y, r, start, end) or poly(points)",
	"triangle":     "use tri(x1, y1, x2, y2, x3, y3)",
	"polygon":      "use shape(points)",
	"fillText":     "use write(text, { x, y })",
	"translate":    "use pan(x, y), then unpan()",
	"rotate":       "turn the points yourself, or paste a painting with an angle",
	"createCanvas": "use resolution(w, h)",
	"width":        "use screen.width",
	"height":       "use screen.height",
	"canvas":       "use screen",
	"ctx":          "draw with ink, box, line and the rest",
	"frameCount":   "use paintCount",
	"frame":        "use paintCount",
	"time":         "count time in sim, which runs 120 times a second",
	"dt":           "sim runs 120 times a second, so a step is 1 / 120",
	"mouse":        "use pen, which is undefined when there is no pointer",
	"mouseX":       "use pen?.x",
	"mouseY":       "use pen?.y",
	"keys":         `in act, test event.is("keyboard:down:KEY")`,
	"keyboard":     `in act, test event.is("keyboard:down:KEY")`,
	"e":            "write { event: e }",
	"random":       "use Math.random() or num.randIntRange(lo, hi)",
	"num.random":   "use num.rand()",
	"document":     "a piece has no DOM; draw with the API that its hooks receive",
	"window":       "a piece has no DOM; the size is in screen",
	"localStorage": "use store",
	"AudioContext": "use sound.synth(options)",
	"fetch":        "a piece has no network",
	"sound.play":   "use sound.synth(options)",
}

// apiNames lists everything on the API object, namespaces included.
var apiNames = sync.OnceValue(func() (names []string) {
	for _, entry := range table() {
		if !entry.onAPIObject() {
			continue
		}
		if namespace, _, dotted := strings.Cut(entry.Name, "."); dotted && !slices.Contains(names, namespace) {
			names = append(names, namespace)
		}
		names = append(names, entry.Name)
	}
	return names
})

// closestName returns the name that word most likely means, or "": the same name in another
// namespace, or else one that is a typing slip away.
func closestName(word string, names []string) string {
	member := func(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
	for _, name := range names {
		if strings.EqualFold(member(name), member(word)) {
			return name
		}
	}
	closest, least := "", min(1+len(member(word))/3, 3)
	for _, name := range names {
		if len(word) >= len(name)+least {
			continue
		}
		if slips := editDistance(strings.ToLower(word), strings.ToLower(name)); slips < least {
			closest, least = name, slips
		}
	}
	return closest
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b string) int {
	var older, previous []int
	for i := range len(a) + 1 {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = previous[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(older[j-2], previous[j], row[j-1])
			default:
				row[j] = 1 + min(previous[j-1], previous[j], row[j-1])
			}
		}
		older, previous = previous, row
	}
	return previous[len(b)]
}
