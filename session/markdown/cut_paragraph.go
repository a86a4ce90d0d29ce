package markdown

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// cutInParagraph cuts at the last gap between words that no markup can come to span.
func cutInParagraph(w window, paragraph ast.Node) (cut, bool) {
	lines := paragraph.Lines()
	if lines.Len() == 0 {
		return cut{}, false
	}
	start := lines.At(0).Start
	// Straight after a definition, the text may yet turn out to be its title.
	if previous := paragraph.PreviousSibling(); previous != nil && previous.Kind() == ast.KindLinkReferenceDefinition &&
		bytes.ContainsAny(w.source[start:start+1], `"'(`) && len(w.source)-start < maxSpan {
		return cut{}, false
	}
	scan := gapScan{source: w.source, expired: len(w.source) - maxSpan}
	scan.end = gapLimit(w.source, lines.At(lines.Len()-1).Start)
	scan.read(paragraph)
	if scan.gap-start <= maxUnderlined {
		return cut{}, false
	}
	return cut{at: scan.gap, standIn: slices.Concat(w.source[lineStart(w.source, start):start], []byte("x"))}, true
}

// gapLimit keeps a cut out of the paragraph's last line while that may be the header of a table.
func gapLimit(source []byte, lastLine int) int {
	line := source[lastLine:lineEnd(source, lastLine)]
	if len(line) > maxSpan || len(line) > maxFirstCell && !bytes.Contains(line, []byte("|")) {
		return len(source)
	}
	return lineStart(source, lastLine)
}

// gapScan reads the plain text of a paragraph, up to the first mark that a later one could close.
type gapScan struct {
	source   []byte
	expired  int // marks before this are too far back to count
	end      int
	brackets int
	inAngles bool
	gap      int
}

// read reports whether it met an open mark. Gaps inside markup are of no use, but marks there count.
func (s *gapScan) read(parent ast.Node) (stopped bool) {
	for node := parent.FirstChild(); node != nil && !stopped; node = node.NextSibling() {
		if text, ok := node.(*ast.Text); ok {
			stopped = s.readText(text.Segment.Start, text.Segment.Stop, parent.Type() == ast.TypeBlock)
		} else if node.Kind() != ast.KindCodeSpan {
			stopped = s.read(node)
		}
	}
	return stopped
}

func (s *gapScan) readText(start, stop int, outsideMarkup bool) (stopped bool) {
	for i := start; i <= stop; i++ {
		if outsideMarkup {
			s.noteGap(i)
		}
		if i+1 < stop && s.source[i] == '\\' && util.IsPunct(s.source[i+1]) {
			i++
		} else if s.expired <= i && i < stop && s.opens(i) {
			return true
		}
	}
	return false
}

// noteGap takes the start of white space, or a place between letters of a script without spaces.
func (s *gapScan) noteGap(i int) {
	if i >= s.end || s.brackets > 0 {
		return
	}
	before, after := s.around(i)
	switch {
	case util.IsSpace(s.source[i]):
		s.inAngles = false
		if !unicode.IsSpace(before) && before != '\\' {
			s.gap = i
		}
	case !s.inAngles && min(before, after) >= utf8.RuneSelf && unicode.IsLetter(before) && unicode.IsLetter(after):
		s.gap = i
	}
}

func (s *gapScan) opens(i int) bool {
	switch mark := s.source[i]; mark {
	case '`':
		return true
	case '*', '~', '_':
		before, _ := s.around(i)
		_, after := s.around(i + 1)
		return !unicode.IsSpace(after) && (mark != '_' || !unicode.IsLetter(before) && !unicode.IsDigit(before))
	case '<':
		s.inAngles = true
	case '[':
		s.brackets++
	case ']':
		s.brackets = max(s.brackets-1, 0)
	case '(', ':':
		return i > 0 && s.source[i-1] == ']'
	}
	return false
}

func (s *gapScan) around(i int) (before, after rune) {
	before, _ = utf8.DecodeLastRune(s.source[:i])
	after, _ = utf8.DecodeRune(s.source[i:])
	return before, after
}
