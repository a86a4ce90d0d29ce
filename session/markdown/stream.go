package markdown

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// Stream renders a reply as it grows. The zero value is ready, and starts from an empty element.
type Stream struct {
	text    []byte // cleaned
	partial []byte // the first bytes of a character
	afterCR bool

	// A link may be defined after its use. The first builder finds the definitions; whenever they
	// change, the second starts over, knowing them.
	plain  builder
	linked *builder

	tail string // the HTML that follows the current builder's settled HTML
}

// Write adds to the reply, and returns the patches that make its element equal to Render of all the
// text so far. The work depends on the size of delta, not of the reply, unless it defines a link.
func (s *Stream) Write(delta string) []Patch {
	before, settled, tail := s.current(), s.current().settled, s.tail
	s.add(delta)
	after := s.current()
	if after != before {
		return patchesBetween(string(settled)+tail, string(after.settled)+s.tail)
	}
	return patchesBetween(tail, string(after.settled[len(settled):])+s.tail)
}

func (s *Stream) current() *builder {
	if s.linked != nil {
		return s.linked
	}
	return &s.plain
}

func (s *Stream) add(delta string) {
	start := len(s.text)
	s.appendClean(delta)
	s.plain.write(s.text[start:])
	tail, definitions := s.plain.finish()
	switch {
	case len(definitions) == 0:
		s.linked, s.tail = nil, tail
		return
	case s.linked == nil || !slices.Equal(definitions, s.linked.links):
		s.linked, start = &builder{links: definitions}, 0
	}
	s.linked.write(s.text[start:])
	s.tail, _ = s.linked.finish()
}

// appendClean keeps the text valid UTF-8 with plain line feeds, wherever the deltas were split.
func (s *Stream) appendClean(delta string) {
	rest := append(s.partial, delta...) //nolint:gocritic // partial is replaced below
	for utf8.FullRune(rest) {
		r, size := utf8.DecodeRune(rest)
		rest = rest[size:]
		switch {
		case r == '\ufeff', r == '\n' && s.afterCR:
		case r == '\r':
			s.text = append(s.text, '\n')
		case r == 0:
			s.text = utf8.AppendRune(s.text, utf8.RuneError)
		default:
			s.text = utf8.AppendRune(s.text, r)
		}
		s.afterCR = r == '\r'
	}
	s.partial = bytes.Clone(rest)
}
