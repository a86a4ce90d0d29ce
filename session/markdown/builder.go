package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// leastStep is the fewest bytes between two attempts to shorten the window.
const leastStep = 128

// builder turns text into HTML while parsing only a short window at the text's end. Now and then it
// cuts off the start of the window, whose HTML can no longer change, and puts in its place a few
// lines that open the same blocks. Where it cuts depends on the text alone, never on how the text
// arrived, so a stream and a single write give the same HTML.
type builder struct {
	links []definition // what references resolve to

	settled []byte       // the HTML of the text that was cut off; its last elements are still open
	defined []definition // in the text that was cut off

	window     window
	leadIn     string // the HTML of the window's stand-in lines, without its closing tags
	closers    string // the tags that close what settled has left open
	attemptsAt int    // the window's length at the next attempt
}

func (b *builder) write(text []byte) {
	for len(text) > 0 {
		n := min(len(text), max(b.attemptsAt, leastStep)-len(b.window.source))
		for n < len(text) && !utf8.RuneStart(text[n]) {
			n++
		}
		b.window.source, text = append(b.window.source, text[:n]...), text[n:]
		if len(b.window.source) >= max(b.attemptsAt, leastStep) {
			b.shorten()
			// A window that stays long is tried less often, which keeps the total linear.
			b.attemptsAt = len(b.window.source) + max(leastStep, len(b.window.source)/2)
		}
	}
}

// finish returns the HTML that follows settled if the text ends here, and all the text's definitions.
func (b *builder) finish() (tail string, definitions []definition) {
	page := b.window.render(b.links)
	tail, ok := strings.CutPrefix(page.html, b.leadIn)
	if !ok {
		// Later text changed the meaning of what was cut off. That stands, and the rest starts afresh.
		page = window{source: b.window.source[b.window.seam:]}.render(b.links)
		tail = b.closers + page.html
	}
	return tail, withDefinitions(b.defined, page.definitions)
}

func (b *builder) shorten() {
	decided := b.window
	decided.source = slices.Clip(decidedPart(decided.source))
	if page := decided.render(b.links); strings.HasPrefix(page.html, b.leadIn) {
		for _, c := range slices.Backward(findCuts(decided, page.root)) {
			if b.tryCut(c, decided, page) {
				break
			}
		}
	}
	if len(b.window.source) > maxWindow {
		tail, definitions := b.finish()
		*b = builder{links: b.links, settled: append(b.settled, tail...), defined: definitions}
	}
}

// tryCut makes the cut if the shorter window renders the remaining text just as the whole one does.
func (b *builder) tryCut(c cut, decided window, whole page) bool {
	if c.at <= len(c.standIn) || c.at <= decided.seam {
		return false
	}
	next := window{source: c.standIn, seam: len(c.standIn), code: c.code}
	leadIn, closers := splitClosers(next.render(b.links).html)
	next.source = slices.Concat(c.standIn, decided.source[c.at:])
	shorter := next.render(b.links)
	rest, ok := strings.CutPrefix(shorter.html, leadIn)
	if !ok || len(shorter.definitions) > len(whole.definitions) {
		return false
	}
	settled, ok := strings.CutSuffix(whole.html[len(b.leadIn):], rest)
	if !ok {
		return false
	}
	b.settled = append(b.settled, settled...)
	b.defined = withDefinitions(b.defined, whole.definitions[:len(whole.definitions)-len(shorter.definitions)])
	next.source = append(next.source, b.window.source[len(decided.source):]...)
	b.window, b.leadIn, b.closers = next, leadIn, closers
	return true
}

// splitClosers parts HTML from the closing tags at its end, and from the line feed that ends code.
func splitClosers(html string) (open, closers string) {
	open = html
	for strings.HasSuffix(open, ">") {
		tag := strings.LastIndexByte(open, '<')
		if open[tag+1] != '/' {
			break
		}
		open = open[:tag]
	}
	open = strings.TrimSuffix(open, "\n")
	return open, html[len(open):]
}
