package tui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/storage"
)

// conversation is the part of the screen that scrolls. It draws only the items that are in view, so a
// long notebook costs no more than a short one.
type conversation struct {
	entries []storage.Entry
	notices []notice
	painter painter

	height int
	top    *place // nil while it follows the end
}

// notice is an item that belongs to this run of the terminal and not to the notebook.
type notice struct {
	item
	after int // how many entries there were
}

type place struct{ item, line int }

func (p place) before(other place) bool {
	return cmp.Or(cmp.Compare(p.item, other.item), cmp.Compare(p.line, other.line)) < 0
}

func (c *conversation) add(kind itemKind, text string) {
	c.notices = append(c.notices, notice{item{kind, text}, len(c.entries)})
}

// addFromTop is add for an item that may be taller than the view, and is read from its beginning.
func (c *conversation) addFromTop(kind itemKind, text string) {
	c.add(kind, text)
	c.top = &place{item: len(c.items()) - 1}
}

func (c *conversation) reset() { c.entries, c.notices, c.top = nil, nil, nil }

func (c *conversation) follow() { c.top = nil }

// items puts the notices among the entries, and each turn's outcome at its end.
func (c *conversation) items() []item {
	items, notices := make([]item, 0, len(c.entries)*3/2+len(c.notices)), c.notices
	var prompt storage.Entry
	for i, entry := range c.entries {
		for ; len(notices) > 0 && notices[0].after <= i; notices = notices[1:] {
			items = append(items, notices[0].item)
		}
		if entry.Role == "user" {
			prompt = entry
		}
		items = append(items, itemOf(entry))
		if last := i == len(c.entries)-1 || c.entries[i+1].Role == "user"; last && outcomeOf(prompt) != "" {
			items = append(items, item{noteItem, outcomeOf(prompt)})
		}
	}
	for _, each := range notices {
		items = append(items, each.item)
	}
	return items
}

func itemOf(entry storage.Entry) item {
	switch {
	case entry.Role == "user":
		return item{promptItem, entry.Text}
	case entry.Role == "assistant" && entry.Status == session.Running:
		return item{streamingItem, entry.Text}
	case entry.Role == "assistant":
		return item{replyItem, entry.Text}
	case entry.Role == "error":
		return item{errorItem, entry.Text}
	case entry.Revision != nil:
		return item{revisionItem, fmt.Sprintf("r%d %s", *entry.Revision, entry.Text)}
	}
	return item{noteItem, entry.Text}
}

func outcomeOf(prompt storage.Entry) string {
	var parts []string
	if prompt.Status == session.Interrupted {
		parts = append(parts, "Interrupted")
	}
	if prompt.Cost != nil {
		parts = append(parts, humanize.Comma(*prompt.Cost)+" braincells")
	}
	return strings.Join(parts, " · ")
}

// linesOf sets an item off from the one before, unless both are small.
func (c *conversation) linesOf(items []item, at int) []string {
	lines := c.painter.paint(items[at])
	if at > 0 && items[at].isSmall() && items[at-1].isSmall() {
		return lines
	}
	return append([]string{""}, lines...)
}

// move goes up or down from a place, and stops at either end.
func (c *conversation) move(items []item, from place, lines int) place {
	from.line += lines
	for from.line < 0 && from.item > 0 {
		from.item--
		from.line += len(c.linesOf(items, from.item))
	}
	for from.item < len(items) && from.line >= len(c.linesOf(items, from.item)) {
		from.line -= len(c.linesOf(items, from.item))
		from.item++
	}
	from.line = max(from.line, 0)
	return from
}

// start is the first line in view. It stays put while a reply grows below a reader who has scrolled up.
func (c *conversation) start(items []item, scrolled int) place {
	end := c.move(items, place{item: len(items)}, -c.height)
	if c.top == nil && scrolled == 0 {
		return end
	}
	from := end
	if c.top != nil && c.top.before(end) {
		from = *c.top
	}
	if from = c.move(items, from, scrolled); from.before(end) {
		c.top = &from
		return from
	}
	c.top = nil
	return end
}

func (c *conversation) scroll(lines int) { c.start(c.items(), lines) }

// draw gives exactly height lines.
func (c *conversation) draw(width, height int) []string {
	c.height = height
	c.painter.resize(width)
	items, lines := c.items(), make([]string, 0, height)
	for at := c.start(items, 0); at.item < len(items) && len(lines) < height; at = (place{item: at.item + 1}) {
		lines = append(lines, c.linesOf(items, at.item)[at.line:]...)
	}
	for len(lines) < height {
		lines = append(lines, "")
	}
	return lines[:height]
}
