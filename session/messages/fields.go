package messages

import (
	"strings"

	"github.com/tidwall/gjson"
)

// fieldScanner follows a JSON object that arrives in parts, and decodes the strings at its top level.
type fieldScanner struct {
	depth    int
	inString bool
	inValue  bool // at the top level, between a colon and the next comma
	field    string
	held     string // an escape that the next part completes
}

func (s *fieldScanner) scan(part string, emit func(field, text string)) {
	rest := s.held + part
	s.held = ""
	for rest != "" {
		if !s.inString {
			s.punctuation(rest[0])
			rest = rest[1:]
			continue
		}
		end := wholeCharacters(rest)
		if s.depth == 1 && end > 0 {
			text := gjson.Parse(`"` + rest[:end] + `"`).Str
			if s.inValue {
				emit(s.field, text)
			} else {
				s.field += text
			}
		}
		if !strings.HasPrefix(rest[end:], `"`) {
			s.held = rest[end:]
			return
		}
		s.inString, rest = false, rest[end+1:]
	}
}

func (s *fieldScanner) punctuation(c byte) {
	switch {
	case c == '"':
		s.inString = true
	case c == '{' || c == '[':
		s.depth++
	case c == '}' || c == ']':
		s.depth--
	case c == ':' && s.depth == 1:
		s.inValue = true
	case c == ',' && s.depth == 1:
		s.inValue, s.field = false, ""
	}
}

// wholeCharacters measures the inside of a JSON string up to its closing quote or an unfinished escape.
func wholeCharacters(text string) int {
	for at := 0; ; {
		plain := strings.IndexAny(text[at:], `"\`)
		if plain < 0 {
			return len(text)
		}
		at += plain
		if text[at] == '"' {
			return at
		}
		length := escapeLength(text[at:])
		if at+length > len(text) {
			return at
		}
		at += length
	}
}

// escapeLength counts a surrogate pair as one escape, since neither half decodes alone.
func escapeLength(text string) int {
	const one = len(`\u0000`)
	if !strings.HasPrefix(text, `\u`) {
		return 2
	}
	if len(text) < one {
		return one
	}
	isHighHalf := strings.IndexByte("dD", text[2]) >= 0 && strings.IndexByte("89abAB", text[3]) >= 0
	if next := text[one:]; isHighHalf && (next == "" || next == `\` || strings.HasPrefix(next, `\u`)) {
		return 2 * one
	}
	return one
}
