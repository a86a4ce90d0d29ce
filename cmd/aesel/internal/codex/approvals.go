package codex

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/bridge"
)

const methodNotFound = -32601

// serve answers what Codex asks of its host. The bridge remembers "always" itself, since Codex forgets it
// with its process, so Codex only ever hears "accept" or "decline".
func (c *conversation) serve(id gjson.Result, method string, params gjson.Result) {
	respond := func(field string, value object) { c.process.Send(object{"id": json.RawMessage(id.Raw), field: value}) }
	yes, no := object{"decision": "accept"}, object{"decision": "decline"}
	var question bridge.Question
	switch {
	case method == "item/commandExecution/requestApproval":
		question = commandQuestion(params)
	case method == "item/fileChange/requestApproval":
		question = c.changeQuestion(params)
	case method == "mcpServer/elicitation/request" && isYesOrNo(params):
		question = bridge.Question{
			Title:  "Codex wants to use " + params.Get("serverName").Str,
			Detail: lines(params.Get("message").Str, params.Get("_meta.tool_params").Raw),
		}
		yes, no = object{"action": "accept", "content": object{}}, object{"action": "decline"}
	default:
		respond("error", object{"code": methodNotFound, "message": "Aesel does not support this request."})
		return
	}
	question.ID = id.Raw
	c.run.Ask(question, func(allowed bool) {
		if allowed {
			respond("result", yes)
		} else {
			respond("result", no)
		}
	})
}

// isYesOrNo tells consent to a tool call from a form, which an approval cannot fill in.
func isYesOrNo(elicitation gjson.Result) bool {
	return elicitation.Get("mode").Str == "form" && len(elicitation.Get("requestedSchema.properties").Map()) == 0
}

func commandQuestion(params gjson.Result) bridge.Question {
	command := params.Get("command").Str
	asked := lines(command, labelled("In", params.Get("cwd").Str),
		labelled("Network", params.Get("networkApprovalContext.host").Str),
		labelled("Permissions", params.Get("additionalPermissions").String()))
	question := bridge.Question{Title: "Codex wants to run a command", Detail: lines(asked, labelled("Its reason", params.Get("reason").Str))}
	if command != "" {
		question.Grant, question.Covers = params.Get("kind").Str+" "+asked, "this exact command"
	}
	return question
}

func (c *conversation) changeQuestion(params gjson.Result) bridge.Question {
	changes := c.changes[params.Get("itemId").Str]
	question := bridge.Question{Title: "Codex wants to change files"}
	var details []string
	for _, change := range changes.Array() {
		details = append(details, change.Get("kind.type").Str+" "+change.Get("path").Str, bridge.Excerpt(change.Get("diff").Str))
	}
	question.Detail = lines(append(details, labelled("Its reason", params.Get("reason").Str))...)
	if files := c.files(changes); len(files) > 0 {
		named := strings.Join(files, ", ")
		question.Title, question.Grant, question.Covers = "Codex wants to change "+named, fmt.Sprintf("change %q", files), "every change to "+named
	}
	return question
}

func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + ": " + value
}

// lines joins the parts that are not empty.
func lines(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" {
			text.WriteString(strings.TrimSuffix(part, "\n") + "\n")
		}
	}
	return text.String()
}
