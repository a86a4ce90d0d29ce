package messages_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/session/messages"
)

func user(blocks ...messages.Block) messages.Message {
	return messages.Message{Role: "user", Content: blocks}
}

func assistant(blocks ...messages.Block) messages.Message {
	return messages.Message{Role: "assistant", Content: blocks}
}

func TestRequestJSON(t *testing.T) {
	got, err := messages.Request{
		System: []messages.Block{messages.Text("a < b").Cached()},
		Messages: []messages.Message{
			assistant(messages.Block{Type: "thinking", Signature: "s"}, messages.Block{Type: "tool_use", ID: "1", Name: "n"}),
			user(messages.ToolResult("1", true, messages.PNG([]byte("png")))),
		},
		Tools:     []messages.Tool{{Name: "n", InputSchema: json.RawMessage(`{}`)}},
		MaxTokens: 5,
	}.JSON()
	want := `{"system":[{"type":"text","text":"a < b","cache_control":{"type":"ephemeral"}}],"messages":[` +
		`{"role":"assistant","content":[{"type":"thinking","signature":"s","thinking":""},{"type":"tool_use","id":"1","name":"n","input":{}}]},` +
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":[` +
		`{"type":"image","source":{"type":"base64","media_type":"image/png","data":"cG5n"}}],"is_error":true}]}],` +
		`"tools":[{"name":"n","input_schema":{}}],"max_tokens":5}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestValidate(t *testing.T) {
	ask, result := user(greeting), messages.ToolResult(write.ID, false, messages.Text("Saved."))
	if err := messages.Validate([]messages.Message{ask, ask, assistant(thought, greeting, write), user(result, greeting)}); err != nil {
		t.Errorf("a good history gave %v", err)
	}
	for want, history := range map[string][]messages.Message{
		"must start":           {assistant(greeting)},
		"ends with no result":  {ask, assistant(write)},
		"comes before":         {ask, assistant(write), user(greeting, result)},
		"answers no open":      {ask, assistant(write), user(result, result)},
		"it has no result":     {ask, assistant(write, messages.Block{Type: "tool_use", ID: "b", Name: "n"}), user(result)},
		"two tool calls":       {ask, assistant(write, write)},
		"0: a text block":      {user(messages.Text(" "))},
		"2: a text block":      {ask, assistant(write), user(messages.ToolResult(write.ID, false, messages.Text("")))},
		"no signature":         {ask, assistant(messages.Block{Type: "thinking", Thinking: "hm"})},
		"no content":           {ask, assistant()},
		"cannot come from the": {user(write)},
	} {
		if err := messages.Validate(history); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}
