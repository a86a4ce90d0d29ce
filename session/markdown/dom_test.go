package markdown

import (
	"html"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// node is a small DOM that takes patches as a browser's does. A node without a tag is one character.
type node struct {
	open, close string
	char        rune
	children    []*node
}

// appendHTML fails the test on anything but whole, balanced elements.
func (n *node) appendHTML(t testing.TB, markup string) {
	stack := []*node{n}
	for rest := markup; rest != ""; {
		parent := stack[len(stack)-1]
		text, tag, found := strings.Cut(rest, "<")
		for _, char := range html.UnescapeString(text) {
			parent.children = append(parent.children, &node{char: char})
		}
		if !found {
			break
		}
		tag, rest, _ = strings.Cut(tag, ">")
		if tag[0] == '/' {
			if len(stack) == 1 || parent.close != "<"+tag+">" {
				t.Fatalf("stray <%s> in %q", tag, markup)
			}
			stack = stack[:len(stack)-1]
			continue
		}
		child := &node{open: "<" + tag + ">"}
		parent.children = append(parent.children, child)
		if !strings.HasSuffix(tag, "/") {
			child.close = "</" + strings.Fields(tag)[0] + ">"
			stack = append(stack, child)
		}
	}
	if len(stack) > 1 {
		t.Fatalf("unclosed element in %q", markup)
	}
}

func (n *node) apply(t testing.TB, patches []Patch) {
	for _, patch := range patches {
		target := n
		for range patch.Depth {
			target = target.children[len(target.children)-1]
		}
		for drop := patch.Drop; drop > 0; {
			drop -= utf16.RuneLen(target.children[len(target.children)-1].char)
			target.children = target.children[:len(target.children)-1]
		}
		target.appendHTML(t, patch.HTML)
	}
}

func (n *node) equal(other *node) bool {
	return n.open == other.open && n.char == other.char && slices.EqualFunc(n.children, other.children, (*node).equal)
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

func parseHTML(t testing.TB, markup string) *node {
	root := &node{}
	root.appendHTML(t, markup)
	return root
}

func (n *node) depth() (deepest int) {
	for _, child := range n.children {
		deepest = max(deepest, 1+child.depth())
	}
	return deepest
}
