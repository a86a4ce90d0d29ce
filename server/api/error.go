package api

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
)

// Error is a refusal that the caller may read. Cause is logged and never sent.
type Error struct {
	Status  int
	Code    string
	Message string
	Cause   error
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Cause }

// RateLimited is the code of a refusal that a moment's wait will lift.
const RateLimited = "rate_limited"

// Refuse makes an Error with no private cause.
func Refuse(status int, code, message string) *Error {
	return &Error{Status: status, Code: code, Message: message}
}

// Unavailable reports that something the server depends on is away, so a later try may work.
func Unavailable(code, message string, cause error) *Error {
	return &Error{Status: http.StatusServiceUnavailable, Code: code, Message: message, Cause: cause}
}

// ErrorShape is the JSON layout of a route's errors. AC's clients expect several.
type ErrorShape int

// Every shape carries the code.
const (
	NestedError  ErrorShape = iota // {"error":{"message","code"}}
	FlatError                      // {"error","code"}
	MessageError                   // {"message","code"}
	OAuthError                     // {"error":code,"error_description"}
)

// WriteError answers with err. Anything but an *Error is a 500 that keeps its text private.
func WriteError(w http.ResponseWriter, r *http.Request, log *slog.Logger, shape ErrorShape, err error) {
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		refusal = &Error{http.StatusInternalServerError, "internal", "The server failed. Its log has the cause.", err}
	}
	if refusal.Cause != nil && !errors.Is(refusal.Cause, context.Canceled) {
		log.Error("request failed", "route", r.Pattern, "code", refusal.Code, "cause", refusal.Cause)
	}
	if refusal.Code == RateLimited {
		w.Header().Set("Retry-After", "1")
	}
	var body map[string]any
	switch shape {
	case FlatError:
		body = map[string]any{"error": refusal.Message, "code": refusal.Code}
	case MessageError:
		body = map[string]any{"message": refusal.Message, "code": refusal.Code}
	case OAuthError:
		body = map[string]any{"error": refusal.Code, "error_description": refusal.Message}
	default:
		body = map[string]any{"error": map[string]string{"message": refusal.Message, "code": refusal.Code}}
	}
	WriteJSON(w, refusal.Status, body)
}
