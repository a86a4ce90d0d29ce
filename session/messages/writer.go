package messages

import (
	"fmt"
	"iter"
)

// FormatEvent writes one event of the given type. fields is the rest of its JSON, without braces.
func FormatEvent(kind, fields string) string {
	if fields != "" {
		fields = "," + fields
	}
	return "event: " + kind + "\ndata: {\"type\":\"" + kind + `"` + fields + "}\n\n"
}

// StartEvent opens a reply.
func StartEvent(model string, inputTokens int) string {
	return FormatEvent("message_start", fmt.Sprintf(
		`"message":{"type":"message","role":"assistant","model":%s,"content":[],"usage":{"input_tokens":%d,"output_tokens":0}}`,
		quote(model), inputTokens))
}

// EndEvents close a reply. usage is a JSON object.
func EndEvents(stopReason, usage string) string {
	return FormatEvent("message_delta", `"delta":{"stop_reason":`+quote(stopReason)+`},"usage":`+usage) +
		FormatEvent("message_stop", "")
}

// Event is the failure as it travels.
func (e *StreamError) Event() string {
	return FormatEvent("error", `"error":{"type":`+quote(e.Type)+`,"message":`+quote(e.Message)+`}`)
}

// BlockEvents yields the events that stream a block, with deltaLength characters in each delta.
func BlockEvents(index int, block Block, deltaLength int) iter.Seq[string] {
	first := Block{Type: block.Type, ID: block.ID, Name: block.Name, Data: block.Data}
	opening, _ := marshalPlain(first) // it holds only strings
	deltaType, field, body := "text_delta", "text", block.Text
	switch block.Type {
	case "text":
		opening = []byte(`{"type":"text","text":""}`)
	case "thinking":
		deltaType, field, body = "thinking_delta", "thinking", block.Thinking
	case "tool_use":
		deltaType, field, body = "input_json_delta", "partial_json", string(block.Input)
	}
	event := func(kind, fields string) string {
		return FormatEvent(kind, fmt.Sprintf(`"index":%d%s`, index, fields))
	}
	delta := func(deltaType, field, text string) string {
		return event("content_block_delta", fmt.Sprintf(`,"delta":{"type":%q,%q:%s}`, deltaType, field, quote(text)))
	}
	return func(yield func(string) bool) {
		more := yield(event("content_block_start", `,"content_block":`+string(opening)))
		for rest := []rune(body); more && len(rest) > 0; rest = rest[min(deltaLength, len(rest)):] {
			more = yield(delta(deltaType, field, string(rest[:min(deltaLength, len(rest))])))
		}
		if more && block.Signature != "" {
			more = yield(delta("signature_delta", "signature", block.Signature))
		}
		if more {
			yield(event("content_block_stop", ""))
		}
	}
}

func quote(text string) string {
	quoted, _ := marshalPlain(text) // a string always encodes
	return string(quoted)
}
