// Package markdown renders a model's reply as safe HTML, at once or as it streams in.
//
// The dialect is GitHub's, as goldmark reads it, with these differences. Raw HTML and images are
// shown as text, and only http, https and mailto addresses become links. A list is spaced the same
// with or without blank lines, so that it does not jump while it streams. And each construct that
// could make the cost grow faster than the text has a limit, past which it is shown as plain text.
package markdown

const (
	maxNesting        = 16   // quotes and lists inside one another; likewise emphasis
	maxColumns        = 32   // of a table
	maxFirstCell      = 200  // bytes of a table's header before its first |
	maxUnderlined     = 200  // bytes of a paragraph that a line of = or - turns into a heading
	maxSpan           = 2048 // bytes that emphasis, a link or a code span is sure to be able to cover
	maxHighlighted    = 500  // bytes of a line of code
	maxDefinitions    = 100  // of links, as in "[name]: address"
	maxDefinitionSize = 1000 // bytes
	maxWindow         = 4096 // bytes that cannot be cut, such as one word, before a new block is begun
)

// Render returns the HTML of a whole reply.
func Render(text string) string {
	var stream Stream
	stream.add(text)
	return string(stream.current().settled) + stream.tail
}
