package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

var scriptLanguages = []string{"js", "javascript", "mjs", "cjs", "jsx", "ts", "typescript", "tsx", "json"}

// codeState is what a line of JavaScript leaves open, spelled as source: "/*", "`", "`${{" and so on.
// Lexing it before the next line puts the lexer back where it was.
type codeState string

const maxCodeState = 64 // bytes

// writeCodeLines writes the first count lines of a code block, and returns the state after them.
func writeCodeLines(out *bytes.Buffer, w window, block ast.Node, count int) (state codeState) {
	fence, isScript := block.(*ast.FencedCodeBlock)
	isScript = isScript && slices.Contains(scriptLanguages, strings.ToLower(string(fence.Language(w.source))))
	for _, segment := range block.Lines().Sliced(0, count) {
		line := bytes.TrimSuffix(segment.Value(w.source), []byte("\n"))
		switch {
		case segment.Start < w.seam:
			state = w.code
			fallthrough
		case !isScript || len(line) > maxHighlighted:
			out.Write(util.EscapeHTML(line))
		default:
			state = highlightLine(out, state, line)
		}
		out.WriteByte('\n')
	}
	return state
}

func highlightLine(out *bytes.Buffer, state codeState, line []byte) codeState {
	source := slices.Concat([]byte(state), line)
	input := parse.NewInputBytes(slices.Clip(source))
	lexer := js.NewLexer(input)
	var open []string // template holes, and the brackets inside them
	previous := js.SemicolonToken
	for start := 0; start < len(source); start = input.Offset() {
		token, _ := lexer.Next()
		if (token == js.DivToken || token == js.DivEqToken) && !endsValue(previous) {
			token, _ = lexer.RegExp()
		}
		if token == js.ErrorToken {
			class, opener := unfinished(source[start:], len(open) > 0)
			writeToken(out, class, source[max(start, len(state)):])
			if opener != "" && source[start] == '}' {
				open = open[:len(open)-1]
			}
			open = append(open, opener)
			break
		}
		if js.IsIdentifierName(token) && (previous == js.DotToken || previous == js.OptChainToken) {
			token = js.IdentifierToken
		}
		writeToken(out, classOf(token, previous), source[max(start, len(state)):max(input.Offset(), len(state))])
		open = stillOpen(open, token)
		if token != js.WhitespaceToken && token != js.CommentToken {
			previous = token
		}
	}
	if next := strings.Join(open, ""); len(next) <= maxCodeState {
		return codeState(next)
	}
	return ""
}

// unfinished names the token that runs past the end of a line, and what reopens it on the next.
func unfinished(rest []byte, inTemplate bool) (class, opener string) {
	switch {
	case bytes.HasPrefix(rest, []byte("/*")):
		return "comment", "/* "
	case rest[0] == '`', rest[0] == '}' && inTemplate:
		return "string", "`"
	case rest[0] == '"', rest[0] == '\'':
		return "string", ""
	}
	return "", ""
}

func stillOpen(open []string, token js.TokenType) []string {
	switch {
	case token == js.TemplateStartToken:
		return append(open, "`${")
	case len(open) == 0:
	case token == js.OpenBraceToken:
		return append(open, "{")
	case token == js.OpenParenToken:
		return append(open, "(")
	case token == js.CloseBraceToken, token == js.CloseParenToken, token == js.TemplateEndToken:
		return open[:len(open)-1]
	}
	return open
}

// endsValue tells a division from the start of a regular expression, by the token before it.
func endsValue(token js.TokenType) bool {
	switch token {
	case js.CloseParenToken, js.CloseBracketToken, js.CloseBraceToken, js.ThisToken, js.IncrToken, js.DecrToken,
		js.StringToken, js.TemplateToken, js.TemplateEndToken, js.PrivateIdentifierToken:
		return true
	}
	return js.IsIdentifier(token) || js.IsNumeric(token)
}

func classOf(token, previous js.TokenType) string {
	switch token {
	case js.CommentToken, js.CommentLineTerminatorToken:
		return "comment"
	case js.StringToken, js.RegExpToken,
		js.TemplateToken, js.TemplateStartToken, js.TemplateMiddleToken, js.TemplateEndToken:
		return "string"
	}
	isKeyword := js.IsReservedWord(token) ||
		token == js.LetToken || token == js.AsyncToken || token == js.OfToken || token == js.StaticToken
	switch {
	case js.IsNumeric(token):
		return "number"
	case isKeyword && previous != js.DotToken && previous != js.OptChainToken:
		return "keyword"
	}
	return ""
}

func writeToken(out *bytes.Buffer, class string, text []byte) {
	if class == "" || len(text) == 0 {
		out.Write(util.EscapeHTML(text))
		return
	}
	out.WriteString(`<span class="tok-` + class + `">`)
	out.Write(util.EscapeHTML(text))
	out.WriteString("</span>")
}
