package piece

import (
	"fmt"
	"unicode/utf16"
)

// Severity says whether a diagnostic keeps the source from running.
type Severity string

// An error keeps the source from running; a warning does not.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Diagnostic is one finding about a source.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Line     int      `json:"line"`   // from 1
	Column   int      `json:"column"` // from 1, in UTF-16 units, as engines and editors count
	Message  string   `json:"message"`
}

func (d Diagnostic) String() string {
	return fmt.Sprintf("line %d, column %d: %s", d.Line, d.Column, d.Message)
}

// FirstError returns the first diagnostic that keeps the source from running, or nil.
func FirstError(diagnostics []Diagnostic) *Diagnostic {
	for i := range diagnostics {
		if diagnostics[i].Severity == SeverityError {
			return &diagnostics[i]
		}
	}
	return nil
}

func utf16Length(s string) int {
	length := 0
	for _, r := range s {
		length += utf16.RuneLen(r)
	}
	return length
}
