package messages

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// doneSentinel is what OpenRouter sends after the last event.
const doneSentinel = "[DONE]"

// Event is one server-sent event.
type Event struct {
	Name  string
	Data  string
	Start int // where it begins in its batch, in bytes
}

// Type is the kind of event, such as "content_block_delta". An event with nothing but an error in
// it, as gateways send, is an "error".
func (e Event) Type() string {
	// Deltas are nearly all of a stream, so worth not parsing. llama.cpp puts an error's own type in its data.
	if e.Name == "content_block_delta" || e.Name == "error" {
		return e.Name
	}
	if kind := gjson.Get(e.Data, "type").Str; kind != "" {
		return kind
	}
	if failure := gjson.Get(e.Data, "error"); failure.IsObject() || failure.Str != "" {
		return "error"
	}
	return e.Name
}

// Failure reads an event of type "error".
func (e Event) Failure() *StreamError {
	failure := gjson.Get(e.Data, "error")
	if !failure.Exists() {
		failure = gjson.Parse(e.Data)
	}
	return &StreamError{
		Type:    cmp.Or(failure.Get("error_type").Str, failure.Get("type").Str, "api_error"),
		Message: cmp.Or(failure.Get("message").Str, failure.Str, "The model's provider failed without saying why."),
	}
}

// StreamError is a failure that came as an event, after the reply had begun.
type StreamError struct {
	Type    string
	Message string
}

func (e *StreamError) Error() string { return e.Message }
