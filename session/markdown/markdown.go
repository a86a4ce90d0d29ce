// Package markdown renders a model's reply as safe HTML, at once or as it streams in.
package markdown

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

var converter = goldmark.New(goldmark.WithExtensions(extension.GFM))

// Render returns the HTML of a whole reply.
func Render(text string) string {
	var html strings.Builder
	_ = converter.Convert([]byte(text), &html) // A Builder never fails.
	return html.String()
}

// Patch is one change to a rendered reply. web/src/reply/patch.ts applies it.
type Patch struct {
	HTML string `json:"html"`
}

// Stream renders a reply as it grows. The zero value is ready, and starts from an empty element.
type Stream struct {
	text string
}

// Write adds to the reply, and returns the patches that make its element equal to Render of all the text.
func (s *Stream) Write(delta string) []Patch {
	s.text += delta
	return []Patch{{Render(s.text)}}
}
