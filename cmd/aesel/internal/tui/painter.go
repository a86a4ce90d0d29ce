package tui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
)

type itemKind int

const (
	promptItem itemKind = iota
	replyItem
	streamingItem
	answerItem // to a command
	approvalItem
	tableItem // two columns, with a tab between them
	diffItem
	qrItem
	logoItem

	// These are small, and sit close together.
	noteItem
	revisionItem
	successItem
	errorItem
)

// item is one thing in the conversation. Its text is not trusted.
type item struct {
	kind itemKind
	text string
}

func (i item) isSmall() bool { return i.kind >= noteItem }

const (
	margin     = "   "
	maxPainted = 4000 // items; more than the longest reply has blocks
	logo       = "┌─┐┌─┐┌─┐┌─┐┬\n├─┤├┤ └─┐├┤ │\n┴ ┴└─┘└─┘└─┘┴─┘"
)

// painter turns items into lines, and remembers the result.
type painter struct {
	theme    theme
	width    int // of the text, inside the margins
	markdown *markdown
	painted  map[item][]string
}

func (p *painter) resize(width int) {
	if width = max(width-len(margin)-1, 8); width != p.width || p.markdown == nil {
		p.width, p.markdown, p.painted = width, newMarkdown(p.theme, width), map[item][]string{}
	}
}

func (p *painter) paint(it item) []string {
	lines, known := p.painted[it]
	if !known {
		if len(p.painted) > maxPainted {
			clear(p.painted)
		}
		lines = p.paintAfresh(it)
		p.painted[it] = lines
	}
	return lines
}

func (p *painter) paintAfresh(it item) []string {
	t, text, bare := p.theme, plain.Text(it.text), lipgloss.NewStyle()
	switch it.kind {
	case promptItem:
		return p.marked(t.prompt.Render(" ❯ "), t.prompt, text)
	case replyItem:
		return indent(p.markdown.render(text))
	case streamingItem:
		return p.streaming(text)
	case approvalItem:
		lines := p.marked("", bare, text)
		for i, line := range lines {
			lines[i] = t.highlight.Render(" ┃ ") + strings.TrimPrefix(line, margin)
		}
		return lines
	case tableItem:
		return p.table(text)
	case diffItem:
		return p.diff(text)
	case qrItem:
		return indent(drawQR(t, text, p.width))
	case logoItem:
		return p.marked(margin, t.prompt, logo)
	case noteItem:
		return p.marked(t.faint.Render(" · "), t.faint, text)
	case revisionItem:
		return p.marked(t.highlight.Render(" ✎ "), t.highlight, text)
	case successItem:
		return p.marked(t.good.Render(" ● "), t.good, text)
	case errorItem:
		return p.marked(t.bad.Render(" ✗ "), t.bad, text)
	}
	return p.marked(margin, bare, text)
}

// marked wraps text, with a mark in the margin of its first line.
func (p *painter) marked(mark string, style lipgloss.Style, text string) []string {
	lines := wrap(strings.TrimRight(text, "\n"), p.width)
	for i, line := range lines {
		lines[i], mark = mark+style.Render(line), margin
	}
	return lines
}

// streaming draws again only the last block of a reply that is still growing.
func (p *painter) streaming(text string) (lines []string) {
	for _, block := range splitBlocks(text) {
		if block == "" {
			lines = append(lines, "")
		} else {
			lines = append(lines, p.paint(item{replyItem, block})...)
		}
	}
	return lines
}

func (p *painter) table(text string) (lines []string) {
	const column, narrowest = 30, 60
	for row := range strings.SplitSeq(text, "\n") {
		name, meaning, _ := strings.Cut(row, "\t")
		if name = p.theme.highlight.Render(name); p.width < narrowest {
			lines = append(lines, wrap(name+" "+meaning, p.width)...)
			continue
		}
		for _, line := range wrap(meaning, p.width-column) {
			lines, name = append(lines, pad(name, column)+line), ""
		}
	}
	return indent(lines)
}

func (p *painter) diff(text string) (lines []string) {
	for line := range strings.Lines(text) {
		style := p.theme.faint
		switch line[0] {
		case '+':
			style = p.theme.good
		case '-':
			style = p.theme.bad
		}
		lines = append(lines, p.marked(margin, style, line)...)
	}
	return lines
}

func wrap(text string, width int) []string {
	return strings.Split(ansi.Wrap(expandTabs(text), width, ""), "\n")
}

func expandTabs(text string) string { return strings.ReplaceAll(text, "\t", "  ") }

func indent(lines []string) []string {
	for i, line := range lines {
		lines[i] = margin + line
	}
	return lines
}

// pad makes a line exactly this wide.
func pad(line string, width int) string {
	line = ansi.Truncate(line, width, "…")
	return line + strings.Repeat(" ", max(width-ansi.StringWidth(line), 0))
}
