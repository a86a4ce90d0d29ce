package claude

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/bridge"
)

// describe names a tool call, which may yet be declined.
func (c *conversation) describe(tool string, input gjson.Result) string {
	subject := cmp.Or(input.Get("command").Str, c.run.Relative(input.Get("file_path").Str),
		input.Get("pattern").Str, input.Get("url").Str, input.Get("query").Str, input.Get("description").Str)
	if tool == "Bash" {
		tool = "Run"
	}
	return tool + " " + subject
}

// request answers what Claude asks of its host.
func (c *conversation) request(message gjson.Result) {
	id, request := message.Get("request_id").Str, message.Get("request")
	respond := func(response object) {
		response["request_id"] = id
		c.process.Send(object{"type": "control_response", "response": response})
	}
	input := request.Get("input")
	if request.Get("subtype").Str != "can_use_tool" || !input.IsObject() {
		respond(object{"subtype": "error", "error": "Aesel does not support this request."})
		return
	}
	question := c.question(request.Get("tool_name").Str, input)
	question.ID = id
	c.run.Ask(question, func(allowed bool) {
		// Claude's own suggestions for "always" are wider than the question, and it would write them to disk.
		verdict := object{"behavior": "deny", "message": "The person declined this. Do not try it another way."}
		if allowed {
			verdict = object{"behavior": "allow", "updatedInput": json.RawMessage(input.Raw)}
		}
		respond(object{"subtype": "success", "response": verdict})
	})
}

func (c *conversation) question(tool string, input gjson.Result) bridge.Question {
	path := input.Get("file_path").Str
	file := c.run.Relative(path)
	change := bridge.Question{Grant: "change " + path, Covers: "every change to " + file}
	switch tool {
	case "Bash":
		command := input.Get("command").Str
		question := bridge.Question{Title: "Claude wants to run a command", Detail: command, Grant: "run " + command, Covers: "this exact command"}
		if input.Get("dangerouslyDisableSandbox").Bool() {
			question.Title += " outside its sandbox"
			question.Grant = "unsandboxed " + command
		}
		return question
	case "Edit":
		change.Title = "Claude wants to edit " + file
		if input.Get("replace_all").Bool() {
			change.Title += ", wherever this text appears"
		}
		change.Detail = marked("-", input.Get("old_string").Str) + marked("+", input.Get("new_string").Str)
		return change
	case "Write":
		change.Title, change.Detail = "Claude wants to write "+file, marked("+", input.Get("content").Str)
		return change
	case "Read":
		return bridge.Question{Title: "Claude wants to read " + file, Grant: "read " + path, Covers: "reading " + file}
	}
	return bridge.Question{Title: "Claude wants to use " + tool, Detail: input.Raw, Grant: "use " + tool, Covers: "every use of " + tool}
}

// marked shows text as one side of a diff.
func marked(sign, text string) string {
	if text == "" {
		return ""
	}
	return bridge.Excerpt(sign+strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+sign)) + "\n"
}
