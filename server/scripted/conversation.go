package scripted

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// conversation is the little that the script needs from a request.
type conversation struct {
	prompt   string
	source   string // the piece when the prompt was sent
	prompts  int
	canWrite bool
	result   *toolResult // set when the last message answers a tool call
}

type toolResult struct {
	text    string
	isError bool
}

var pieceTag = regexp.MustCompile(`(?s)^<piece[^>]*>\n(.*)\n</piece>`)

func readConversation(body string) conversation {
	c := conversation{canWrite: gjson.Get(body, `tools.#(name=="write_piece")`).Exists()}
	for _, content := range gjson.Get(body, `messages.#(role=="user")#.content`).Array() {
		if result := content.Get(`#(type=="tool_result")`); content.IsArray() && result.Exists() {
			c.result = &toolResult{strings.Join(texts(result.Get("content")), "\n"), result.Get("is_error").Bool()}
			continue
		}
		c.prompts++
		c.prompt, c.source, c.result = "", "", nil
		for _, text := range texts(content) {
			if tag := pieceTag.FindStringSubmatch(text); tag != nil && c.source == "" {
				c.source = tag[1]
			} else {
				c.prompt = text
			}
		}
	}
	return c
}

// texts reads content, which is a string or a list of blocks.
func texts(content gjson.Result) []string {
	if content.Type == gjson.String {
		return []string{content.Str}
	}
	var found []string
	for _, text := range content.Get(`#(type=="text")#.text`).Array() {
		found = append(found, text.Str)
	}
	return found
}

// words is a text's words, in lower case.
type words []string

func wordsOf(text string) words {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// hasAny reports whether one of the space-separated options is there.
func (w words) hasAny(options string) bool {
	return slices.ContainsFunc(strings.Fields(options), func(option string) bool { return slices.Contains(w, option) })
}
