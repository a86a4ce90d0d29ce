package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
	gfmast "github.com/yuin/goldmark/extension/ast"
)

// cut is a place where a window may be shortened.
type cut struct {
	at      int    // the text before this goes
	standIn []byte // and this replaces it, leaving the parser inside the same blocks
	code    codeState
}

// decidedPart drops an unfinished last line whose kind may still change, as "-" may become a list
// item, a rule, an underline or part of a table.
func decidedPart(source []byte) []byte {
	start := lineStart(source, len(source))
	content := bytes.TrimLeft(source[start:], " \t>-+*_=|:.)#0123456789")
	isText := len(bytes.Trim(content, "`~ \t")) > 0 && !bytes.HasPrefix(content, []byte("```"))
	if isText || len(source)-start > maxHighlighted {
		return source
	}
	return source[:start]
}

// findCuts lists, in order, the places worth trying: before each block that holds the end of the
// text, and inside the innermost one.
func findCuts(w window, root ast.Node) (cuts []cut) {
	var openers []byte // lines that open the containers passed so far
	for node := root.LastChild(); node != nil; node = node.LastChild() {
		if at, ok := cutBefore(w.source, node); ok {
			standIn := openers
			if node.Kind() == ast.KindListItem {
				standIn = slices.Concat(openers, openingLine(w.source, node.PreviousSibling()))
			}
			cuts = append(cuts, cut{at: at, standIn: standIn})
		}
		if isContainer(node) {
			openers = slices.Concat(openers, openingLine(w.source, node))
		} else if node.Kind() != ast.KindList {
			if c, ok := cutInside(w, node); ok {
				c.standIn = slices.Concat(openers, c.standIn)
				cuts = append(cuts, c)
			}
			break
		}
	}
	return cuts
}

// cutBefore refuses a block that goldmark carved out of the same run of lines as the one before it.
func cutBefore(source []byte, node ast.Node) (at int, ok bool) {
	previous := node.PreviousSibling()
	if previous == nil || node.Pos() <= 0 {
		return 0, false
	}
	at = lineStart(source, node.Pos())
	if at == 0 {
		return 0, false
	}
	afterBlank := len(bytes.Trim(source[lineStart(source, at-1):at], "> \t\n")) == 0
	sameRun := isCarved(previous) && (isCarved(node) || node.Kind() == ast.KindHeading)
	return at, !sameRun || afterBlank && previous.Pos() < at
}

// openingLine returns a container's first line, with a rule in place of its content.
func openingLine(source []byte, container ast.Node) []byte {
	start := lineStart(source, container.Pos())
	end := lineEnd(source, start)
	if child := container.FirstChild(); child != nil && start < child.Pos() && child.Pos() < end {
		return slices.Concat(source[start:child.Pos()], []byte("___\n"))
	}
	return slices.Concat(bytes.TrimRight(source[start:end], " \t"), []byte(" ___\n"))
}

func cutInside(w window, leaf ast.Node) (cut, bool) {
	switch leaf.Kind() {
	case ast.KindFencedCodeBlock, ast.KindCodeBlock:
		return cutInCode(w, leaf)
	case gfmast.KindTable:
		return cutInTable(w, leaf)
	case ast.KindParagraph, ast.KindTextBlock:
		return cutInParagraph(w, leaf)
	}
	return cut{}, false
}

// cutInCode cuts at the end of a line: a whole one, or one already too long to highlight.
func cutInCode(w window, block ast.Node) (cut, bool) {
	for i := block.Lines().Len() - 1; i >= 0; i-- {
		line := block.Lines().At(i)
		content := bytes.TrimLeft(w.source[line.Start:line.Stop], " \t\n")
		end := lineEnd(w.source, line.Start)
		if len(content) == 0 || end == len(w.source) && len(content) <= maxHighlighted {
			continue
		}
		var fence []byte
		if block.Kind() == ast.KindFencedCodeBlock {
			fence = w.source[lineStart(w.source, block.Pos()) : lineEnd(w.source, block.Pos())+1]
		}
		indent := w.source[lineStart(w.source, line.Start) : line.Stop-len(content)]
		state := writeCodeLines(&bytes.Buffer{}, w, block, i+1)
		return cut{end, slices.Concat(fence, indent, []byte("x")), state}, true
	}
	return cut{}, false
}

// cutInTable cuts before the last row. The header stays, with an empty row after it.
func cutInTable(w window, table ast.Node) (cut, bool) {
	start, at := lineStart(w.source, table.FirstChild().Pos()), lineStart(w.source, table.LastChild().Pos())
	if table.ChildCount() < 3 || at-table.FirstChild().Pos() <= maxUnderlined {
		return cut{}, false
	}
	delimiters := lineEnd(w.source, start) + 1
	body := lineEnd(w.source, delimiters) + 1
	indent := w.source[delimiters : body-len(bytes.TrimLeft(w.source[delimiters:body], "> \t"))]
	return cut{at: at, standIn: slices.Concat(w.source[start:body], indent, []byte("|\n"))}, true
}

func isContainer(node ast.Node) bool {
	return node.Kind() == ast.KindListItem || node.Kind() == ast.KindBlockquote
}

// isCarved reports whether a block was parsed as lines of a paragraph.
func isCarved(node ast.Node) bool {
	switch node.Kind() {
	case ast.KindParagraph, ast.KindTextBlock, ast.KindLinkReferenceDefinition, gfmast.KindTable:
		return true
	}
	return false
}

func lineStart(source []byte, at int) int {
	return bytes.LastIndexByte(source[:min(at, len(source))], '\n') + 1
}

func lineEnd(source []byte, at int) int {
	if length := bytes.IndexByte(source[min(at, len(source)):], '\n'); length >= 0 {
		return at + length
	}
	return len(source)
}
