package vendortest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Step is one answer of the model. Set one of Say, Command, Read, Edit and Status.
type Step struct {
	Say     string
	Hang    bool   // after Say, until the vendor hangs up
	Command string // one that either vendor must ask for
	Read    string // a path; for Claude only
	Edit    *Edit
	Status  int // a refusal
}

// Edit replaces one whole line of a file.
type Edit struct{ Path, Old, New string }

// Model speaks Anthropic's Messages to Claude, and OpenAI's Responses to Codex.
type Model struct {
	t   *testing.T
	url string

	mu       sync.Mutex
	steps    []Step
	requests []string
}

func startModel(t *testing.T) *Model {
	m := &Model{t: t}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// Script replaces the answers that are still to come.
func (m *Model) Script(steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps = steps
}

// Requests are the bodies received so far.
func (m *Model) Requests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// LastRequest is empty if there has been none.
func (m *Model) LastRequest() string {
	requests := append([]string{""}, m.Requests()...)
	return requests[len(requests)-1]
}

func (m *Model) next(body string) (step Step, id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, body)
	id = fmt.Sprint("step", len(m.requests))
	if len(m.steps) == 0 {
		m.t.Errorf("the model was asked once more than scripted: …%s", body[max(0, len(body)-600):])
		return Step{Status: http.StatusBadRequest}, id
	}
	if step = m.steps[0]; step.Status == 0 { // a refusal stands, however often the vendor tries
		m.steps = m.steps[1:]
	}
	return step, id
}

type object = map[string]any

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	if "http://"+r.Host != m.url {
		m.t.Errorf("the vendor tried to reach %s", r.Host)
	}
	encode := map[string]func(Step, string) (opening, closing []object){"/v1/messages": asMessage, "/v1/responses": asResponse}[r.URL.Path]
	if encode == nil || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	step, id := m.next(string(body))
	if step.Status != 0 {
		http.Error(w, `{"type":"error","error":{"type":"invalid_request_error","message":"scripted refusal"}}`, step.Status)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	opening, closing := encode(step, id)
	send(w, opening)
	if step.Hang {
		<-r.Context().Done()
		return
	}
	send(w, closing)
}

func send(w http.ResponseWriter, events []object) {
	for _, event := range events {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], asJSON(event))
	}
	_ = http.NewResponseController(w).Flush()
}

func asJSON(value object) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func asMessage(step Step, id string) (opening, closing []object) {
	usage := object{"input_tokens": 1, "output_tokens": 1}
	block, stopReason := object{"type": "text", "text": ""}, "end_turn"
	var deltas []object
	call := func(tool string, input object) {
		block, stopReason = object{"type": "tool_use", "id": id, "name": tool, "input": object{}}, "tool_use"
		deltas = []object{{"type": "input_json_delta", "partial_json": asJSON(input)}}
	}
	switch {
	case step.Command != "":
		call("Bash", object{"command": step.Command})
	case step.Read != "":
		call("Read", object{"file_path": step.Read})
	case step.Edit != nil:
		call("Edit", object{"file_path": step.Edit.Path, "old_string": step.Edit.Old, "new_string": step.Edit.New})
	default:
		for word := range strings.SplitAfterSeq(step.Say, " ") {
			deltas = append(deltas, object{"type": "text_delta", "text": word})
		}
	}
	opening = []object{
		{"type": "message_start", "message": object{"id": id, "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
	}
	for _, delta := range deltas {
		opening = append(opening, object{"type": "content_block_delta", "index": 0, "delta": delta})
	}
	return opening, []object{
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stopReason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func asResponse(step Step, id string) (opening, closing []object) {
	opening = []object{{"type": "response.created", "response": object{"id": id}}}
	var item object
	switch {
	case step.Command != "":
		arguments := object{"cmd": step.Command, "login": false, "sandbox_permissions": "require_escalated", "justification": "It is scripted."}
		item = object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": asJSON(arguments)}
	case step.Edit != nil:
		patch := fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\n", step.Edit.Path, step.Edit.Old, step.Edit.New)
		item = object{"type": "custom_tool_call", "call_id": id, "name": "apply_patch", "input": patch}
	default:
		message := func(content ...object) object {
			return object{"type": "message", "id": id, "role": "assistant", "content": append([]object{}, content...)}
		}
		opening = append(opening, object{"type": "response.output_item.added", "item": message()})
		for word := range strings.SplitAfterSeq(step.Say, " ") {
			opening = append(opening, object{"type": "response.output_text.delta", "delta": word})
		}
		item = message(object{"type": "output_text", "text": step.Say})
	}
	return opening, []object{{"type": "response.output_item.done", "item": item}, {"type": "response.completed", "response": object{"id": id}}}
}
