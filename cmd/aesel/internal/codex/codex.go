// Package codex runs turns through Codex, by its app-server protocol.
package codex

import (
	"errors"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/bridge"
)

// Options say where and how Codex works.
type Options = bridge.Options

// New gives the provider "codex".
func New(options Options) *bridge.Provider {
	return bridge.New(bridge.Vendor{
		ID: "codex", Name: "Codex", Package: "@openai/codex", SignIn: "codex login",
		Notice: "Codex works unasked inside its own sandbox. What you allow may run outside it, with all your permissions.",
		Open:   open,
	}, options)
}

type object = map[string]any

// conversation is one running Codex, with one thread.
type conversation struct {
	run      *bridge.Run
	process  *bridge.Process
	lastID   int64
	threadID string
	resumed  bool
	answer
}

func open(run *bridge.Run) (_ bridge.Conversation, err error) {
	c := &conversation{run: run}
	if c.process, err = run.Start(arguments(run.Pro)...); err != nil {
		return nil, err
	}
	if _, err := c.call("initialize", object{"clientInfo": object{"name": "aesel", "title": "Aesel", "version": "1"}}); err != nil {
		return nil, err
	}
	c.process.Send(object{"method": "initialized"})
	// Signed out, Codex would try its model again and again before giving up.
	account, err := c.call("account/read", object{})
	if err != nil {
		return nil, err
	}
	if account.Get("requiresOpenaiAuth").Bool() && !account.Get("account").IsObject() {
		return nil, run.SignedOut()
	}
	local, err := c.call("config/read", object{"cwd": run.Dir})
	if err != nil {
		return nil, err
	}
	return c, c.openThread(local.Get("config"))
}

func (c *conversation) openThread(local gjson.Result) (err error) {
	var opened gjson.Result
	if c.run.Turn.Resume != "" {
		params := threadSettings(c.run, local)
		params["threadId"], params["cwd"], params["excludeTurns"] = c.run.Turn.Resume, c.run.Dir, true
		opened, err = c.call("thread/resume", params)
		if _, forgotten := errors.AsType[refusal](err); err != nil && !forgotten {
			return err
		}
		c.resumed = err == nil
	}
	if !c.resumed {
		if opened, err = c.call("thread/start", threadSettings(c.run, local)); err != nil {
			return err
		}
	}
	c.threadID = opened.Get("thread.id").Str
	c.run.Sink.Remember(c.threadID)
	return nil
}

// refusal is Codex's error answer to a call.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func (c *conversation) request(method string, params object) object {
	c.lastID++
	return object{"id": c.lastID, "method": method, "params": params}
}

// call follows whatever else Codex says while it waits for the result.
func (c *conversation) call(method string, params object) (gjson.Result, error) {
	c.process.Send(c.request(method, params))
	for {
		message, err := c.process.Next()
		switch {
		case err != nil:
			return gjson.Result{}, err
		case message.Get("method").Exists():
			c.follow(message)
		case message.Get("id").Int() != c.lastID:
		case message.Get("error").IsObject():
			return gjson.Result{}, refusal{c.run.Failed(message.Get("error.message").Str)}
		default:
			return message.Get("result"), nil
		}
	}
}

func (c *conversation) Resumed() bool { return c.resumed }

func (c *conversation) Answer(prompt bridge.Prompt) error {
	c.answer = answer{}
	started, err := c.call("turn/start", object{
		"threadId": c.threadID, "input": []object{{"type": "text", "text": prompt.Context + prompt.Text}},
	})
	if err != nil {
		return err
	}
	c.process.OnInterrupt(c.request("turn/interrupt", object{"threadId": c.threadID, "turnId": started.Get("turn.id").Str}))
	for !c.ended.Exists() {
		message, err := c.process.Next()
		if err != nil {
			return err
		}
		c.follow(message)
	}
	return c.outcome()
}
