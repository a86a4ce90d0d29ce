// Package claude runs turns through Claude Code, by its stream-json protocol.
package claude

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/bridge"
)

// Options say where and how Claude works.
type Options = bridge.Options

// New gives the provider "claude".
func New(options Options) *bridge.Provider {
	return bridge.New(bridge.Vendor{
		ID: "claude", Name: "Claude Code", Package: "@anthropic-ai/claude-code", SignIn: "claude auth login",
		Notice: "Claude's approvals are not an operating-system sandbox: what you allow runs with all your permissions.",
		Models: []string{"opus", "sonnet", "haiku"},
		Open:   open,
	}, options)
}

type object = map[string]any

// conversation is one running Claude.
type conversation struct {
	run     *bridge.Run
	process *bridge.Process
	resumed bool
}

func arguments(run *bridge.Run, resume string) []string {
	args := []string{
		"--print", "--input-format", "stream-json", "--output-format", "stream-json", "--include-partial-messages", "--verbose",
		// Naming the mode overrides a setting that would skip the questions, or let a model answer them.
		"--permission-prompt-tool", "stdio", "--permission-mode", "default",
	}
	if run.Pro {
		args = append(args, "--disallowedTools", "AskUserQuestion") // an approval cannot carry its answer
	} else {
		args = append(args, "--setting-sources", "", "--strict-mcp-config", "--disable-slash-commands",
			"--tools", "Read,Edit,Write,Bash", "--disallowedTools", "WebFetch,WebSearch",
			// Left to itself, Claude runs the commands that it judges harmless without asking.
			"--settings", `{"permissions":{"ask":["Bash"]},"autoMemoryEnabled":false}`)
	}
	if run.Turn.Model != "" {
		args = append(args, "--model", run.Turn.Model)
	}
	if resume != "" {
		args = append(args, "--resume", resume)
	}
	return args
}

var errForgotten = errors.New("claude no longer has the conversation")

func open(run *bridge.Run) (bridge.Conversation, error) {
	c := &conversation{run: run}
	err := c.start(run.Turn.Resume)
	if errors.Is(err, errForgotten) {
		err = c.start("")
	}
	return c, err
}

func control(subtype string, request object) object {
	request["subtype"] = subtype
	return object{"type": "control_request", "request_id": subtype, "request": request}
}

func (c *conversation) start(resume string) (err error) {
	c.resumed = resume != ""
	if c.process, err = c.run.Start(arguments(c.run, resume)...); err != nil {
		return err
	}
	c.process.Send(control("initialize", object{"appendSystemPrompt": c.run.Guide()}))
	for {
		message, err := c.process.Next()
		if err != nil {
			return err
		}
		switch message.Get("type").Str {
		case "control_response":
			if refusal := message.Get("response.error"); refusal.Exists() {
				return c.run.Failed(refusal.String())
			}
			return nil
		case "result":
			if c.resumed {
				return errForgotten
			}
			return c.run.Failed(reason(message))
		case "control_request":
			c.request(message)
		}
	}
}

func (c *conversation) Resumed() bool { return c.resumed }

func (c *conversation) Answer(prompt bridge.Prompt) error {
	// Claude looks for slash commands and @file mentions in the last block only.
	var content []object
	for _, text := range []string{prompt.Context, prompt.Text} {
		if text != "" {
			content = append(content, object{"type": "text", "text": text})
		}
	}
	c.process.OnInterrupt(control("interrupt", object{}))
	c.process.Send(object{"type": "user", "message": object{"role": "user", "content": content}})
	var answer answer
	for {
		message, err := c.process.Next()
		if err != nil {
			return err
		}
		if message.Get("type").Str == "result" {
			return c.outcome(message, answer)
		}
		c.follow(message, &answer)
	}
}

// answer is what has been heard of the reply to one prompt.
type answer struct {
	streamedID string // the message whose text came as deltas
	fault      string // Claude's name for why it could not reach its model
}

func (c *conversation) follow(message gjson.Result, answer *answer) {
	fromSubagent := message.Get("parent_tool_use_id").Str != ""
	switch message.Get("type").Str {
	case "system":
		c.system(message)
	case "stream_event":
		if !fromSubagent {
			c.stream(message.Get("event"), answer)
		}
	case "assistant":
		answer.fault = message.Get("error").Str
		// Claude falls back to whole messages when a stream breaks. Its errors come as messages too.
		unheard := !fromSubagent && answer.fault == "" && message.Get("message.id").Str != answer.streamedID
		for _, block := range message.Get("message.content").Array() {
			if kind := block.Get("type").Str; kind == "tool_use" {
				c.run.Activity(c.describe(block.Get("name").Str, block.Get("input")))
			} else if kind == "text" && unheard {
				c.run.Paragraph()
				c.run.Text(block.Get("text").Str)
			}
		}
	case "user":
		c.run.ToolEnded()
	case "control_request":
		c.request(message)
	case "control_cancel_request":
		c.run.Withdraw(message.Get("request_id").Str)
	}
}

func (c *conversation) system(message gjson.Result) {
	switch message.Get("subtype").Str {
	case "init":
		c.run.Sink.Remember(message.Get("session_id").Str)
	case "api_retry":
		if message.Get("attempt").Int() == 1 {
			c.run.Activity("Claude's model did not answer (" + message.Get("error").String() + "). Trying again")
		}
	}
}

func (c *conversation) stream(event gjson.Result, answer *answer) {
	switch event.Get("type").Str {
	case "message_start":
		answer.streamedID = event.Get("message.id").Str
	case "content_block_start":
		if event.Get("content_block.type").Str == "text" {
			c.run.Paragraph()
		}
	case "content_block_delta":
		c.run.Text(event.Get("delta.text").Str)
	}
}

func (c *conversation) outcome(result gjson.Result, answer answer) error {
	switch {
	case !result.Get("is_error").Bool() && !strings.HasPrefix(result.Get("subtype").Str, "error"):
		return nil
	case answer.fault == "authentication_failed":
		return c.run.SignedOut()
	}
	return c.run.Failed(reason(result))
}

func reason(result gjson.Result) string {
	return cmp.Or(result.Get("result").Str, result.Get("errors.0").Str, result.Get("subtype").Str)
}
