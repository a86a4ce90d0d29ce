// Package tokens splits JavaScript into tokens without parsing it.
package tokens

import (
	"iter"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Token is source[Start:End]. A name after a dot is an identifier, even when spelled like a keyword.
type Token struct {
	Type       js.TokenType
	Start, End int
	// Guessed marks a slash that only a parser could tell for sure as a division or a regular expression.
	Guessed bool
}

// Scan yields every token, white space included. What cannot be read ends the scan with one
// js.ErrorToken that covers the rest of the source.
func Scan(source []byte) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		input := parse.NewInputBytes(slices.Clip(source))
		lexer := js.NewLexer(input)
		context := slashContext{previous: js.SemicolonToken}
		for start := 0; start < len(source); start = input.Offset() {
			token := Token{Start: start}
			token.Type, _ = lexer.Next()
			if token.Type == js.DivToken || token.Type == js.DivEqToken {
				var divides bool
				if divides, token.Guessed = context.slashDivides(); !divides {
					token.Type, _ = lexer.RegExp()
				}
			}
			if token.Type == js.ErrorToken {
				token.End = len(source)
				yield(token)
				return
			}
			token.Type, token.End = context.pass(token.Type), input.Offset()
			if !yield(token) {
				return
			}
		}
	}
}

// IsSpace reports whether the token is white space or a comment.
func (t Token) IsSpace() bool {
	return t.Type == js.WhitespaceToken || t.Type == js.CommentToken || t.BreaksLine()
}

// BreaksLine reports whether the token is a line end, or a comment that holds one.
func (t Token) BreaksLine() bool {
	return t.Type == js.LineTerminatorToken || t.Type == js.CommentLineTerminatorToken
}

// slashContext remembers what decides the meaning of a slash.
type slashContext struct {
	previous     js.TokenType
	newLine      bool
	parenOpeners []js.TokenType // the token before each open parenthesis
	lastOpener   js.TokenType   // and before the one closed last
}

func (c *slashContext) pass(token js.TokenType) js.TokenType {
	if t := (Token{Type: token}); t.IsSpace() {
		c.newLine = c.newLine || t.BreaksLine()
		return token
	}
	switch last := len(c.parenOpeners) - 1; {
	case js.IsIdentifierName(token) && (c.previous == js.DotToken || c.previous == js.OptChainToken):
		token = js.IdentifierToken
	case token == js.OpenParenToken:
		c.parenOpeners = append(c.parenOpeners, c.previous)
	case token == js.CloseParenToken && last >= 0:
		c.lastOpener, c.parenOpeners = c.parenOpeners[last], c.parenOpeners[:last]
	}
	c.previous, c.newLine = token, false
	return token
}

func (c *slashContext) slashDivides() (divides, guessed bool) {
	switch c.previous {
	case js.CloseBraceToken, js.AwaitToken, js.YieldToken, js.OfToken:
		return false, true
	case js.IncrToken, js.DecrToken:
		return true, true
	case js.CloseParenToken:
		statements := []js.TokenType{js.IfToken, js.WhileToken, js.ForToken, js.WithToken}
		return !slices.Contains(statements, c.lastOpener), c.lastOpener == js.AwaitToken
	}
	divides = EndsValue(c.previous)
	return divides, divides && c.newLine
}

// EndsValue reports whether a token is a name, a literal or a closing square bracket.
func EndsValue(token js.TokenType) bool {
	switch token {
	case js.CloseBracketToken, js.ThisToken, js.TrueToken, js.FalseToken, js.NullToken, js.StringToken,
		js.RegExpToken, js.TemplateToken, js.TemplateEndToken, js.PrivateIdentifierToken:
		return true
	}
	return js.IsIdentifier(token) || js.IsNumeric(token)
}
