// Package messagestest builds Messages event streams for tests.
package messagestest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/aesthetic-computer/aesel/session/messages"
)

// The usage that every stream reports.
const (
	InputTokens  = 1000
	OutputTokens = 200
)

var calls atomic.Int64

// Call is a tool call with an id of its own. input is anything that marshals to an object.
func Call(tool string, input any) messages.Block {
	encoded, err := json.Marshal(input)
	if err != nil {
		panic(err)
	}
	return messages.Block{Type: "tool_use", ID: fmt.Sprintf("toolu_%d", calls.Add(1)), Name: tool, Input: encoded}
}

// Stream is a whole reply. It stops with "tool_use" if it calls a tool, and "end_turn" if not.
func Stream(blocks ...messages.Block) string {
	stopReason := "end_turn"
	if slices.ContainsFunc(blocks, func(b messages.Block) bool { return b.Type == "tool_use" }) {
		stopReason = "tool_use"
	}
	return StreamStopping(stopReason, blocks...)
}

// StreamStopping is a whole reply with the given stop reason.
func StreamStopping(stopReason string, blocks ...messages.Block) string {
	return strings.Join(Events(blocks...), "") + end(stopReason)
}

// StreamCutShort is a reply whose last block meets the output limit halfway and is never closed.
func StreamCutShort(blocks ...messages.Block) string {
	before, all := len(Events(blocks[:len(blocks)-1]...)), Events(blocks...)
	return strings.Join(all[:before+(len(all)-before)/2], "") + end("max_tokens")
}

// StreamFailing is a reply that ends in an error event.
func StreamFailing(errorType, message string, blocks ...messages.Block) string {
	return strings.Join(Events(blocks...), "") + (&messages.StreamError{Type: errorType, Message: message}).Event()
}

// Events are a reply's events one by one, 20 characters to a delta, without those that end it.
func Events(blocks ...messages.Block) []string {
	events := []string{messages.StartEvent("test/model", InputTokens)}
	for index, block := range blocks {
		events = slices.AppendSeq(events, messages.BlockEvents(index, block, 20))
	}
	return events
}

func end(stopReason string) string {
	return messages.EndEvents(stopReason, fmt.Sprintf(`{"output_tokens":%d}`, OutputTokens))
}
