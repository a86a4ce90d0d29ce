// Package plain makes text safe to print. What a model, a file or a server wrote must not be able to
// move the cursor, set the clipboard or reorder what the person reads.
package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const controlPictures = '\u2400' // ␀ to ␟ follow it in the order of ASCII

// Text shows control characters as symbols, all but tab and line feed. It works one character at a
// time, so a stream may be passed through it in parts.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case r < ' ':
			return controlPictures + r
		case unicode.IsControl(r), '\u202a' <= r && r <= '\u202e', '\u2066' <= r && r <= '\u2069':
			return utf8.RuneError
		}
		return r
	}, text)
}

// Line is Text on one line.
func Line(text string) string { return strings.Join(strings.Fields(Text(text)), " ") }
