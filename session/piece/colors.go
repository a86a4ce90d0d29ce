package piece

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
)

const paletteSize = 128

// colorNames is held against the runtime by web/test/node/runtime-api-table.test.mjs.
//
//go:embed colors.txt
var colorNames string

// checkColorString takes the string in lower case. Of a fade it checks each stop.
func (u *usage) checkColorString(at int, text string) {
	colors := []string{text}
	if fade, ok := strings.CutPrefix(text, "fade:"); ok {
		stops, _, _ := strings.Cut(fade, ":")
		colors = strings.Split(stops, "-")
	}
	names := strings.Fields(colorNames)
	for _, color := range colors {
		digits := strings.TrimPrefix(strings.TrimPrefix(color, "#"), "0x")
		switch {
		case slices.Contains(names, color), isInPalette(color):
		case strings.Trim(digits, "0123456789abcdef") != "" && !strings.HasPrefix(color, "#"):
			advice := "pass r, g, b as numbers"
			if closest := closestName(color, names); closest != "" {
				advice = "did you mean " + closest + "?"
			}
			u.report(at, "there is no colour %q: %s", color, advice)
		case len(digits) != len("rrggbb") || digits[0] == '0':
			u.report(at, "%q comes out random, as hex needs six digits and a first one other than 0: pass r, g, b as numbers", color)
		}
	}
}

func isInPalette(color string) bool {
	index, err := strconv.Atoi(strings.TrimPrefix(color, "c"))
	return err == nil && index < paletteSize && color == "c"+strconv.Itoa(index)
}
