// Package problem is the one error type that reaches a person: a stable code for programs, and a
// message that names the cause and the next step.
package problem

import (
	"context"
	"errors"
	"fmt"
)

// Problem is an error that a person can act on.
type Problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Status  int    `json:"-"` // the HTTP status, when a server said so
}

func (p *Problem) Error() string { return p.Message }

// New formats a Problem.
func New(code, format string, args ...any) *Problem {
	return &Problem{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Of gives any error a code. It is nil for nil.
func Of(err error) *Problem {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Problem](err); ok {
		return known
	}
	if errors.Is(err, context.Canceled) {
		return New("cancelled", "That was cancelled.")
	}
	return &Problem{Code: "failed", Message: err.Error()}
}

// Is reports whether err is a Problem with this code.
func Is(err error, code string) bool { return err != nil && Of(err).Code == code }

// Status is the HTTP status behind err, or 0.
func Status(err error) int {
	if err == nil {
		return 0
	}
	return Of(err).Status
}
