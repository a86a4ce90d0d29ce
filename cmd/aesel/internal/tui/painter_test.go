package tui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/storage"
)

var colours = regexp.MustCompile(`\x1b\[[0-9;:]*m`)

func newPainter(width int) *painter {
	p := &painter{theme: newTheme(true)}
	p.resize(width)
	return p
}

func shown(lines []string) string { return ansi.Strip(strings.Join(lines, "\n")) }

func FuzzOnlyOurColoursReachTheScreen(f *testing.F) {
	for _, text := range []string{
		"\x1b]52;c;aGk=\a \x1b[2J \u009b2J \u202e", "&#27;[2J &#x1b;]0;t&#7; &#157;", "`&amp;#27;c` &#<b>27;c &\\#27;c", "a\rb\bc",
		"[here](file:///etc/passwd) <https://example.org/%1b> ![x](&#27;)", "```js\n\x1b[1A a && b < c\n```", "| a |\n|---|\n| &#27;[2J |",
	} {
		f.Add(text)
	}
	p := newPainter(40)
	f.Fuzz(func(t *testing.T, text string) {
		for kind := promptItem; kind <= errorItem; kind++ {
			for _, line := range p.paint(item{kind, text}) {
				if left := colours.ReplaceAllString(line, ""); strings.ContainsFunc(left, unicode.IsControl) || strings.Contains(left, "\u202e") {
					t.Fatalf("kind %d draws %q as %q", kind, text, line)
				}
			}
		}
	})
}

func TestReplyKeepsItsWordsAndFitsTheWidth(t *testing.T) {
	reply := "# Sea\n\nUse **bold** <b>tags</b>, &#27;[31m and \x1b[31m.\n\n```js\nif (a && b < c) " + strings.Repeat("wide(); ", 12) + "\n\nlast();\n```\n\n- one\n- two"
	for _, kind := range []itemKind{replyItem, streamingItem} {
		lines := newPainter(60).paint(item{kind, reply})
		for _, want := range []string{"Use bold <b>tags</b>, &#27;[31m and ␛[31m.", "a && b < c", "last();", "• two"} {
			if !strings.Contains(shown(lines), want) {
				t.Errorf("%q is not in\n%s", want, shown(lines))
			}
		}
		tooWide := func(line string) bool { return ansi.StringWidth(line) > 60 }
		if strings.Count(shown(lines), "wide") != 12 || slices.ContainsFunc(lines, tooWide) {
			t.Errorf("a long line is cut off in\n%s", shown(lines))
		}
	}
}

func TestViewStaysPutWhileAReplyGrowsAndDrawsOnlyWhatShows(t *testing.T) {
	c := &conversation{painter: painter{theme: newTheme(true)}}
	for i := range 1000 {
		c.entries = append(c.entries, storage.Entry{Role: "assistant", Text: fmt.Sprint("reply ", i)})
	}
	if view := shown(c.draw(40, 10)); !strings.Contains(view, "reply 999") || len(c.painter.painted) > 10 {
		t.Fatalf("%d items were drawn for\n%s", len(c.painter.painted), view)
	}
	c.scroll(-20)
	before := shown(c.draw(40, 10))
	c.entries = append(c.entries, storage.Entry{Role: "assistant", Status: session.Running, Text: "more\n\nand more"})
	if after := shown(c.draw(40, 10)); after != before || !strings.Contains(after, "reply 989") {
		t.Errorf("the view moved from\n%s\nto\n%s", before, after)
	}
	c.scroll(100)
	if view := shown(c.draw(40, 10)); c.top != nil || !strings.Contains(view, "and more") {
		t.Errorf("at the end the view is\n%s", view)
	}
}

func TestLongFenceStreamsInPartsAndLooksTheSameWhole(t *testing.T) {
	reply := "Here:\n\n```js\n" + strings.Repeat("ink(1);\n  box(2);\n\n", 30) + "end();\n```\n\nThat is all."
	words := func(kind itemKind) string {
		return regexp.MustCompile(`(?m) +$`).ReplaceAllString(shown(newPainter(60).paint(item{kind, reply})), "")
	}
	if parts := splitBlocks(reply); len(parts) < 8 || words(streamingItem) != words(replyItem) {
		t.Errorf("in %d parts it is\n%s\nand whole\n%s", len(parts), words(streamingItem), words(replyItem))
	}
}

func TestAbsurdNestingStaysPlainText(t *testing.T) {
	if drawn := shown(newPainter(60).paint(item{replyItem, strings.Repeat(">", 20_000)})); strings.Count(drawn, ">") != 20_000 {
		t.Errorf("it is drawn as %.200s", drawn)
	}
}
