package piece

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/tdewolff/parse/v2/js"
)

func (s *script) checkLiteral(n *node, literal *js.LiteralExpr) {
	problem := ""
	switch literal.TokenType {
	case js.StringToken:
		problem = escapeProblem(string(literal.Data))
	case js.RegExpToken:
		problem = regExpProblem(string(literal.Data))
	case js.SuperToken:
		problem = superProblem(n)
	}
	if problem != "" {
		s.report(n.at, "%s", problem)
	}
}

func escapeProblem(literal string) string {
	for {
		_, escape, found := strings.Cut(literal, `\`)
		if !found {
			return ""
		}
		// The closing quote follows at the least.
		kind, rest := escape[0], escape[1:]
		switch {
		case '1' <= kind && kind <= '9', kind == '0' && unicode.IsDigit(rune(rest[0])):
			return `a digit cannot follow a backslash in a module; for a backslash itself, write \\`
		case kind == 'x' && !isHex(rest, 2), kind == 'u' && !isHex(rest, 4) && !isBracedHex(rest):
			return `\` + string(kind) + " must be followed by a character's code in hex digits"
		}
		literal = rest
	}
}

func isHex(text string, digits int) bool {
	if len(text) < digits {
		return false
	}
	code, err := strconv.ParseUint(text[:digits], 16, 32)
	return err == nil && code <= unicode.MaxRune
}

func isBracedHex(text string) bool {
	end := strings.IndexByte(text, '}')
	return text[0] == '{' && end > 0 && isHex(text[1:], end-1)
}

// regExpProblem knows the common slips, not the whole grammar of patterns.
func regExpProblem(literal string) string {
	end := strings.LastIndexByte(literal, '/')
	flags := literal[end+1:]
	for _, flag := range flags {
		if !strings.ContainsRune("dgimsuvy", flag) || strings.Count(flags, string(flag)) > 1 {
			return "the regular expression has invalid flags"
		}
	}
	groups, inClass := 0, false
	for i := 1; i < end && groups >= 0; i++ {
		switch c := literal[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '(':
			groups++
		case c == ')':
			groups--
		}
	}
	switch {
	case groups != 0 && !strings.Contains(flags, "v"): // With v, classes nest.
		return "the regular expression has unbalanced parentheses"
	case literal[1] == '+' || literal[1] == '?':
		return "the regular expression starts with nothing to repeat"
	}
	return ""
}

func superProblem(n *node) string {
	owner := n.owner()
	if owner == nil || is[*js.FuncDecl](owner) {
		return "super is allowed only in a method"
	}
	if !is[*js.CallExpr](n.parent) {
		return ""
	}
	if method, ok := owner.value.(*js.MethodDecl); ok && isConstructor(method) {
		if class, ok := owner.parent.value.(*js.ClassDecl); ok && class.Extends != nil {
			return ""
		}
	}
	return "super() is allowed only in the constructor of a class that extends another"
}
