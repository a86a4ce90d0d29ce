package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// answer is what has been heard of the reply to one prompt.
type answer struct {
	streamedID string                  // the message whose text came as deltas
	changes    map[string]gjson.Result // of the patches under way, by item: a request for approval only names the item
	retried    bool
	ended      gjson.Result // the turn, once it is over
}

func (c *conversation) follow(message gjson.Result) {
	method, params := message.Get("method").Str, message.Get("params")
	if id := message.Get("id"); id.Exists() && method != "" {
		c.serve(id, method, params)
		return
	}
	// In pro mode, subagents have threads of their own.
	ours := cmp.Or(params.Get("threadId").Str, c.threadID) == c.threadID
	switch {
	case method == "item/started":
		c.itemStarted(params.Get("item"))
	case method == "item/completed":
		c.itemCompleted(params.Get("item"), ours)
	case method == "serverRequest/resolved":
		c.run.Withdraw(params.Get("requestId").Raw)
	case !ours:
	case method == "item/agentMessage/delta":
		if id := params.Get("itemId").Str; id != c.streamedID {
			c.streamedID = id
			c.run.Paragraph()
		}
		c.run.Text(params.Get("delta").Str)
	case method == "error" && params.Get("willRetry").Bool() && !c.retried:
		c.retried = true
		c.run.Activity("Codex's model did not answer (" + cmp.Or(params.Get("error.additionalDetails").Str, params.Get("error.message").Str) + "). Trying again")
	case method == "turn/completed":
		c.ended = params
	}
}

func (c *conversation) itemStarted(item gjson.Result) {
	switch item.Get("type").Str {
	case "commandExecution":
		c.run.Activity("Run " + item.Get("command").Str)
	case "fileChange":
		if c.changes == nil {
			c.changes = map[string]gjson.Result{}
		}
		c.changes[item.Get("id").Str] = item.Get("changes")
		c.run.Activity("Edit " + strings.Join(c.files(item.Get("changes")), ", "))
	case "mcpToolCall":
		c.run.Activity("Use " + item.Get("server").Str + " " + item.Get("tool").Str)
	case "webSearch":
		c.run.Activity("Search the web " + item.Get("query").Str)
	}
}

func (c *conversation) itemCompleted(item gjson.Result, ours bool) {
	switch id := item.Get("id").Str; item.Get("type").Str {
	case "agentMessage":
		if ours && id != c.streamedID {
			c.run.Paragraph()
			c.run.Text(item.Get("text").Str)
		}
	case "commandExecution", "fileChange", "mcpToolCall":
		delete(c.changes, id)
		c.run.ToolEnded()
	}
}

// files lists what a patch touches, including where it moves a file to.
func (c *conversation) files(changes gjson.Result) (files []string) {
	for _, change := range changes.Array() {
		files = append(files, c.run.Relative(change.Get("path").Str))
		if target := change.Get("kind.move_path").Str; target != "" {
			files = append(files, c.run.Relative(target))
		}
	}
	return files
}

func (c *conversation) outcome() error {
	turn := c.ended.Get("turn")
	if turn.Get("status").Str == "completed" {
		return nil
	}
	if kind := turn.Get("error.codexErrorInfo"); kind.Str == "unauthorized" || kind.Get("*.httpStatusCode").Int() == 401 {
		return c.run.SignedOut()
	}
	return c.run.Failed(cmp.Or(turn.Get("error.message").Str, "its turn ended as "+turn.Get("status").Str))
}
