package scripted

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aesthetic-computer/aesel/session/piece"
)

// Every example has these three lines.
var (
	speedLine   = regexp.MustCompile(`(?m)^const speed = ([0-9.]+);`)
	sizeLine    = regexp.MustCompile(`(?m)^const size = ([0-9.]+);`)
	paletteLine = regexp.MustCompile(`(?m)^const palette = \[.*\];`)
)

func withoutKnobs(source string) string {
	for _, line := range []*regexp.Regexp{speedLine, sizeLine, paletteLine} {
		source = line.ReplaceAllString(source, "")
	}
	return strings.TrimSpace(source)
}

// change is one edit, with a phrase that follows "I'll". An edit that changes nothing was already done.
type change struct {
	edit   piece.Edit
	phrase string
}

// changesFor finds what the prompt asks of the knobs that source has.
func changesFor(prompt words, source string) []change {
	var changes []change
	if current := paletteLine.FindString(source); current != "" {
		if at := slices.IndexFunc(palettes, func(p palette) bool { return prompt.hasAny(p.names) }); at >= 0 {
			changes = append(changes, palettes[at].replacing(current))
		} else if prompt.hasAny("colour color colours colors recolour recolor palette") {
			changes = append(changes, nextPalette(current))
		}
	}
	for _, dial := range dials {
		if line := dial.line.FindStringSubmatch(source); line != nil && prompt.hasAny(dial.up+" "+dial.down) {
			changes = append(changes, dial.turn(prompt, line[0], line[1]))
		}
	}
	return changes
}

// dial is a multiplier that words turn up or down.
type dial struct {
	name     string
	line     *regexp.Regexp
	step     float64
	up, down string
}

var dials = []dial{
	{"speed", speedLine, 2, "faster fast quicker quick speed livelier wilder hurry", "slower slow slowly calmer calm gentler"},
	{"size", sizeLine, 1.5, "bigger big larger large huge grow thicker", "smaller small tiny shrink finer thinner"},
}

const leastMultiplier, mostMultiplier = 0.25, 4

func (d dial) turn(prompt words, line, setting string) change {
	from, _ := strconv.ParseFloat(setting, 64) // nonsense reads as 0, and is clamped
	to := from * d.step
	if prompt.hasAny(d.down) != prompt.hasAny("too less") { // "too fast" asks for the opposite
		to = from / d.step
	}
	to = min(max(math.Round(to*100)/100, leastMultiplier), mostMultiplier)
	return change{
		piece.Edit{Search: line, Replace: fmt.Sprintf("const %s = %g;", d.name, to)},
		fmt.Sprintf("set its %s to %g×", d.name, to),
	}
}

// palette runs from the dark ground to the brightest accent. The first of its names is the one shown.
type palette struct{ names, colours string }

var palettes = []palette{
	{"blue navy azure cool cooler cold colder icy", "#101636 #1d3a8a #2f7de1 #6fc8f5 #e3f8ff"},
	{"orange amber warm warmer fiery", "#2a1210 #7c2d12 #ea6a1a #ffab4d #fff0c9"},
	{"green emerald lime", "#10231c #17593a #2fa45a #94e06c #f0ffcf"},
	{"pink magenta rose", "#2a0f2b #7a1f62 #e0409a #ff8fc4 #ffe6f2"},
	{"yellow gold golden", "#231a10 #6b4e12 #d1a017 #ffd84d #fffbd6"},
	{"purple violet lilac", "#180f33 #42208a #8549e0 #c49bff #f3e9ff"},
	{"red crimson scarlet", "#240c12 #731428 #d6293e #ff7a66 #ffe4d9"},
	{"teal cyan turquoise", "#102229 #12575f #1aa6a0 #6fe8d0 #e6fff8"},
	{"rainbow neon colourful colorful", "#16102e #3d5afe #ff3d9a #2ee6a8 #ffe94d"},
	{"grey gray monochrome black white", "#121214 #3c3c42 #7e7e88 #c2c2ca #ffffff"},
}

func (p palette) line() string {
	return `const palette = ["` + strings.ReplaceAll(p.colours, " ", `", "`) + `"];`
}

func (p palette) replacing(current string) change {
	return change{piece.Edit{Search: current, Replace: p.line()}, "turn it " + strings.Fields(p.names)[0]}
}

func nextPalette(current string) change {
	at := slices.IndexFunc(palettes, func(p palette) bool { return p.line() == current })
	return palettes[(at+1)%len(palettes)].replacing(current)
}
