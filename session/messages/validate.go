package messages

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Validate reports the first thing in a history that would make a strict provider refuse it.
func Validate(history []Message) error {
	if len(history) == 0 || history[0].Role != "user" {
		return errors.New("a history must start with a user message")
	}
	var open []string
	for i, message := range history {
		var err error
		if open, err = validateMessage(message, open); err != nil {
			return fmt.Errorf("message %d: %w", i, err)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("the history ends with no result for tool call %q", open[0])
	}
	return nil
}

// validateMessage takes the tool calls that message must answer, and returns those that it makes.
func validateMessage(message Message, open []string) (calls []string, err error) {
	if message.Role != "user" && message.Role != "assistant" {
		return nil, fmt.Errorf("unknown role %q", message.Role)
	}
	if len(message.Content) == 0 {
		return nil, errors.New("it has no content")
	}
	for _, block := range message.Content {
		if err := validateBlock(block, message.Role); err != nil {
			return nil, err
		}
		switch {
		case block.Type == "tool_result":
			at := slices.Index(open, block.ToolUseID)
			if at < 0 {
				return nil, fmt.Errorf("the result for %q answers no open tool call", block.ToolUseID)
			}
			open = slices.Delete(open, at, at+1)
		case len(open) > 0:
			return nil, fmt.Errorf("a %s block comes before the result of tool call %q", block.Type, open[0])
		case block.Type == "tool_use":
			if slices.Contains(calls, block.ID) {
				return nil, fmt.Errorf("two tool calls have the id %q", block.ID)
			}
			calls = append(calls, block.ID)
		}
	}
	if len(open) > 0 {
		return nil, fmt.Errorf("it has no result for tool call %q", open[0])
	}
	return calls, nil
}

func validateBlock(block Block, role string) error {
	speaker := role
	switch block.Type {
	case "text":
		if isBlank(block.Text) {
			return errors.New("a text block is blank")
		}
	case "image":
		speaker = "user"
	case "tool_result":
		speaker = "user"
		for _, inner := range block.Content {
			if err := validateBlock(inner, role); err != nil {
				return err
			}
		}
	case "tool_use":
		speaker = "assistant"
		if block.ID == "" || block.Name == "" || (len(block.Input) > 0 && !isObject(string(block.Input))) {
			return errors.New("a tool call needs an id, a name and an object as its input")
		}
	case "thinking":
		speaker = "assistant"
		if block.Signature == "" {
			return errors.New("a thinking block has no signature")
		}
	case "redacted_thinking":
		speaker = "assistant"
	default:
		return fmt.Errorf("unknown block type %q", block.Type)
	}
	if speaker != role {
		return fmt.Errorf("a %s block cannot come from the %s", block.Type, role)
	}
	return nil
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func isObject(text string) bool { return gjson.Parse(text).IsObject() && gjson.Valid(text) }
