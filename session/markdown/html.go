package markdown

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfmast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// htmlWriter takes the place of goldmark's renderer, because cuts and patches need HTML in one
// strict form: no white space between blocks, "/>" on empty elements, and nothing that a browser
// would rearrange.
type htmlWriter struct {
	buffer
	window
	emphases int
	inLink   bool
}

// buffer is a util.BufWriter.
type buffer struct{ bytes.Buffer }

func (*buffer) Buffered() int { return 0 }
func (*buffer) Flush() error  { return nil }

func writeHTML(w window, root ast.Node) string {
	writer := htmlWriter{window: w}
	writer.Grow(len(w.source) * 2)
	writer.children(root)
	// A browser would read the character that "&#13;" gives as a line feed.
	return strings.ReplaceAll(writer.String(), "\r", "\n")
}

func (w *htmlWriter) children(node ast.Node) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Type() == ast.TypeInline {
			w.inline(child)
		} else {
			w.block(child)
		}
	}
}

func (w *htmlWriter) element(tag, attributes string, content ast.Node) {
	w.writeAll("<", tag, attributes, ">")
	w.children(content)
	w.writeAll("</", tag, ">")
}

func (w *htmlWriter) writeAll(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

func (w *htmlWriter) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		if node.Parent().Kind() == ast.KindListItem && node.PreviousSibling() == nil {
			w.children(node)
		} else if node.HasChildren() {
			w.element("p", "", node)
		}
	case *ast.Heading:
		w.element("h"+strconv.Itoa(node.Level), "", node)
	case *ast.ThematicBreak:
		w.WriteString("<hr/>")
	case *ast.Blockquote:
		w.element("blockquote", "", node)
	case *ast.List:
		w.list(node)
	case *ast.ListItem:
		w.element("li", "", node)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		w.WriteString("<pre><code>")
		writeCodeLines(&w.Buffer, w.window, node, node.Lines().Len())
		w.WriteString("</code></pre>")
	case *gfmast.Table:
		w.table(node)
	}
}

func (w *htmlWriter) list(list *ast.List) {
	switch {
	case !list.IsOrdered():
		w.element("ul", "", list)
	case list.Start == 1:
		w.element("ol", "", list)
	default:
		w.element("ol", ` start="`+strconv.Itoa(list.Start)+`"`, list)
	}
}

func (w *htmlWriter) table(table *gfmast.Table) {
	w.WriteString("<table><thead>")
	w.row("th", table.FirstChild())
	w.WriteString("</thead>")
	if table.ChildCount() > 1 {
		w.WriteString("<tbody>")
		for row := table.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
			w.row("td", row)
		}
		w.WriteString("</tbody>")
	}
	w.WriteString("</table>")
}

func (w *htmlWriter) row(cellTag string, row ast.Node) {
	w.WriteString("<tr>")
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		attributes := ""
		if alignment := cell.(*gfmast.TableCell).Alignment; alignment != gfmast.AlignNone {
			attributes = ` align="` + alignment.String() + `"` // The page's policy forbids style attributes.
		}
		w.element(cellTag, attributes, cell)
	}
	w.WriteString("</tr>")
}

func (w *htmlWriter) inline(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		html.DefaultWriter.Write(w, node.Segment.Value(w.source))
		if node.HardLineBreak() {
			w.WriteString("<br/>")
		} else if node.SoftLineBreak() {
			w.WriteByte('\n')
		}
	case *ast.CodeSpan:
		w.WriteString("<code>")
		for part := node.FirstChild(); part != nil; part = part.NextSibling() {
			code := part.(*ast.Text).Segment.Value(w.source)
			w.Write(util.EscapeHTML(bytes.ReplaceAll(code, []byte("\n"), []byte(" "))))
		}
		w.WriteString("</code>")
	case *ast.Emphasis:
		w.emphasis([]string{"em", "strong"}[node.Level-1], node)
	case *gfmast.Strikethrough:
		w.emphasis("del", node)
	case *gfmast.TaskCheckBox:
		if node.IsChecked {
			w.WriteString(`<input type="checkbox" aria-label="done" disabled="" checked=""/> `)
		} else {
			w.WriteString(`<input type="checkbox" aria-label="to do" disabled=""/> `)
		}
	case *ast.Link:
		w.link(util.URLEscape(node.Destination, true), node.Title, func() { w.children(node) })
	case *ast.AutoLink:
		address := util.URLEscape(node.URL(w.source), false)
		if node.AutoLinkType == ast.AutoLinkEmail {
			address = append([]byte("mailto:"), address...)
		}
		w.link(address, nil, func() { w.Write(util.EscapeHTML(node.Label(w.source))) })
	case *ast.Image:
		w.children(node)
		w.WriteString(" (")
		html.DefaultWriter.Write(w, node.Destination)
		w.WriteByte(')')
	}
}

func (w *htmlWriter) emphasis(tag string, node ast.Node) {
	if w.emphases >= maxNesting {
		w.children(node)
		return
	}
	w.emphases++
	w.element(tag, "", node)
	w.emphases--
}

func (w *htmlWriter) link(address, title []byte, writeLabel func()) {
	if w.inLink || !isSafeAddress(address) {
		writeLabel()
		return
	}
	w.WriteString(`<a href="`)
	w.Write(util.EscapeHTML(address))
	if len(title) > 0 {
		w.WriteString(`" title="`)
		html.DefaultWriter.Write(w, title)
	}
	w.WriteString(`" target="_blank" rel="noopener noreferrer">`)
	w.inLink = true
	writeLabel()
	w.inLink = false
	w.WriteString("</a>")
}

func isSafeAddress(address []byte) bool {
	for _, scheme := range []string{"https://", "http://", "mailto:"} {
		if len(address) > len(scheme) && bytes.EqualFold(address[:len(scheme)], []byte(scheme)) {
			return true
		}
	}
	return false
}
