package piece

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Check returns what is wrong with a source.
func Check(source string) []Diagnostic {
	source = strings.TrimPrefix(source, "\ufeff")
	if length := utf16Length(source); length > MaxSourceLength {
		return []Diagnostic{{SeverityError, 1, 1, fmt.Sprintf("the source has %d characters, and the limit is %d", length, MaxSourceLength)}}
	}
	if strings.TrimSpace(source) == "" {
		return []Diagnostic{{SeverityError, 1, 1, "the source is empty"}}
	}
	_, err := js.Parse(parse.NewInputString(source), js.Options{})
	if failure, ok := errors.AsType[*parse.Error](err); ok {
		return []Diagnostic{{SeverityError, failure.Line, failure.Column, failure.Message}}
	}
	return []Diagnostic{}
}
