// Package messages speaks Anthropic's Messages format: the request, the rules that a history must
// keep, and the event stream that answers it.
package messages

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
)

// Request is the body of one inference call.
type Request struct {
	Model     string    `json:"model,omitempty"`
	System    []Block   `json:"system,omitempty"`
	Messages  []Message `json:"messages"`
	Tools     []Tool    `json:"tools,omitempty"`
	MaxTokens int       `json:"max_tokens,omitempty"`
}

// JSON is the request as it is sent. Unlike json.Marshal it leaves <, > and & alone: source code
// is full of them, and a request's hold grows with its bytes.
func (r Request) JSON() ([]byte, error) { return marshalPlain(r) }

// Tool describes something that the model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"input_schema"`
}

// Message is one side's turn to speak.
type Message struct {
	Role    string  `json:"role"` // "user" or "assistant"
	Content []Block `json:"content"`
}

// Block is one part of a message. Type says which of the other fields apply.
type Block struct {
	Type string `json:"type"`

	Text string `json:"text,omitempty"` // text

	ID    string          `json:"id,omitempty"` // tool_use
	Name  string          `json:"name,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`

	ToolUseID string  `json:"tool_use_id,omitempty"` // tool_result
	Content   []Block `json:"content,omitempty"`
	IsError   bool    `json:"is_error,omitempty"`

	Thinking  string `json:"thinking,omitempty"` // thinking
	Signature string `json:"signature,omitempty"`

	Data string `json:"data,omitempty"` // redacted_thinking

	Source *ImageSource `json:"source,omitempty"` // image

	CacheControl *CacheControl `json:"cache_control,omitempty"`
}

// ImageSource holds an image inside the request.
type ImageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"` // base64
}

// CacheControl asks the provider to cache the request up to and including its block.
type CacheControl struct {
	Type string `json:"type"`
}

// Text makes a text block.
func Text(text string) Block { return Block{Type: "text", Text: text} }

// PNG makes an image block.
func PNG(data []byte) Block {
	return Block{Type: "image", Source: &ImageSource{"base64", "image/png", base64.StdEncoding.EncodeToString(data)}}
}

// ToolResult answers the tool call with that id.
func ToolResult(id string, isError bool, content ...Block) Block {
	return Block{Type: "tool_result", ToolUseID: id, IsError: isError, Content: content}
}

// Cached is the block, marked as the end of a prefix worth caching.
func (b Block) Cached() Block {
	b.CacheControl = &CacheControl{Type: "ephemeral"}
	return b
}

// MarshalJSON keeps the fields that providers demand even when they are empty.
func (b Block) MarshalJSON() ([]byte, error) {
	type plain Block
	switch {
	case b.Type == "thinking":
		return marshalPlain(struct {
			plain
			Thinking string `json:"thinking"`
		}{plain(b), b.Thinking})
	case b.Type == "tool_use" && len(b.Input) == 0:
		b.Input = json.RawMessage("{}")
	}
	return marshalPlain(plain(b))
}

func marshalPlain(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// MarshalJSON writes a message that is only text in the shorter form, with a string for its content.
func (m Message) MarshalJSON() ([]byte, error) {
	var content any = m.Content
	if len(m.Content) == 1 && m.Content[0].Type == "text" && m.Content[0].CacheControl == nil {
		content = m.Content[0].Text
	}
	return marshalPlain(struct {
		Role    string `json:"role"`
		Content any    `json:"content"`
	}{m.Role, content})
}
