package hosted

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aesthetic-computer/aesel/session/messages"
	"github.com/aesthetic-computer/aesel/session/piece"
	"github.com/aesthetic-computer/aesel/session/provider"
)

const (
	maxEarlierBytes = 24 << 10
	// Old lines are dropped this many bytes at a time, so that most turns leave the start of the
	// request as it was, and the provider's cache of it stays good.
	dropStepBytes  = 8 << 10
	maxEarlierLine = 4000
	droppedText    = "(Left out: a later step has the current source.)"
)

// history is what the model is sent. Earlier turns are plain text rebuilt from the notebook, and
// this turn's tool calls are added only together with their results, so however a turn ends, the next
// request is valid.
type history struct {
	earlier []messages.Message
	prompt  []messages.Block // the source comes first
	steps   []step
}

// step is one reply and the results of its tool calls.
type step struct {
	reply    []messages.Block
	outcomes []outcome
}

func newHistory(job Job) *history {
	h := &history{earlier: retell(recent(job.Earlier))}
	h.prompt = []messages.Block{messages.Text(pieceTag(fmt.Sprintf(` revision="%d"`, job.Revision), job.Source))}
	if broken := piece.CheckSyntax(job.Source); broken != nil {
		h.prompt = append(h.prompt, messages.Text("This is the person's unfinished edit. It fails at "+broken.String()))
	} else if job.Failure != nil {
		h.prompt = append(h.prompt, messages.Text("This revision fails in the preview. "+pieceOutput(job.Failure, nil)))
	}
	h.prompt = append(h.prompt, messages.Text(job.Text))
	return h
}

// retell makes one exchange of each earlier turn. The studio's notes on a turn open the next user
// message: among its own words, the model would learn to write them in place of calling its tools.
func retell(lines []provider.Line) (list []messages.Message) {
	add := func(role, text string) {
		if last := len(list) - 1; last >= 0 && list[last].Role == role {
			list[last].Content[0].Text += "\n" + text
		} else {
			list = appendBlocks(list, role, messages.Text(text))
		}
	}
	var notes []string
	addNotes := func() {
		if len(notes) > 0 {
			add("user", quote("log", strings.Join(notes, "\n")))
		}
		notes = nil
	}
	for _, line := range lines {
		switch text := clip(line.Text, maxEarlierLine); line.Role {
		case provider.StudioRole:
			notes = append(notes, text)
		case "assistant":
			add(line.Role, text)
		default:
			addNotes()
			add("user", text)
		}
	}
	addNotes()
	return list
}

// recent is the end of the conversation, beginning at a prompt.
func recent(lines []provider.Line) []provider.Line {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line provider.Line) bool {
		return strings.TrimSpace(clip(line.Text, maxEarlierLine)) == ""
	})
	size := func(line provider.Line) int { return min(len(line.Text), maxEarlierLine) + 32 }
	excess := -maxEarlierBytes
	for _, line := range lines {
		excess += size(line)
	}
	drop := (excess + dropStepBytes - 1) / dropStepBytes * dropStepBytes
	for len(lines) > 0 && (drop > 0 || lines[0].Role != "user") {
		drop -= size(lines[0])
		lines = lines[1:]
	}
	return lines
}

func appendBlocks(list []messages.Message, role string, blocks ...messages.Block) []messages.Message {
	if last := len(list) - 1; last >= 0 && list[last].Role == role {
		list[last].Content = append(slices.Clip(list[last].Content), blocks...)
		return list
	}
	return append(list, messages.Message{Role: role, Content: slices.Clone(blocks)})
}

// add records a step, and drops what it makes stale: older frames, and older copies of the source.
func (h *history) add(reply []messages.Block, outcomes []outcome) {
	replaced := slices.ContainsFunc(outcomes, func(done outcome) bool { return done.wholeSource })
	if replaced {
		h.prompt[0] = messages.Text(droppedText)
	}
	for _, old := range h.steps {
		old.dropImages()
		if replaced {
			old.dropSources()
		}
	}
	step{outcomes: outcomes[:len(outcomes)-1]}.dropImages()
	h.steps = append(h.steps, step{reply, outcomes})
}

func (s step) dropImages() {
	for i := range s.outcomes {
		result := &s.outcomes[i].result
		result.Content = slices.DeleteFunc(result.Content, func(block messages.Block) bool { return block.Type == "image" })
	}
}

var droppedInputs = map[string]json.RawMessage{
	writeTool: json.RawMessage(`{"source":"` + droppedText + `"}`),
	editTool:  json.RawMessage(`{"edits":[],"note":"` + droppedText + `"}`),
}

func (s step) dropSources() {
	for i, block := range s.reply {
		if input, holdsSource := droppedInputs[block.Name]; holdsSource {
			s.reply[i].Input = input
		}
	}
	for _, done := range s.outcomes {
		text := &done.result.Content[0].Text
		if before, _, holdsSource := strings.Cut(*text, "\n<piece>\n"); holdsSource {
			*text = before + "\n" + droppedText
		}
	}
}

func (h *history) request(model string) messages.Request {
	list := slices.Clone(h.earlier)
	markCached(list)
	list = appendBlocks(list, "user", h.prompt...)
	for _, done := range h.steps {
		list = appendBlocks(list, "assistant", done.reply...)
		for _, each := range done.outcomes {
			list = appendBlocks(list, "user", each.result)
		}
	}
	markCached(list)
	return messages.Request{
		Model:     model,
		System:    []messages.Block{messages.Text(piece.Guide()).Cached()},
		Messages:  list,
		Tools:     tools,
		MaxTokens: maxReplyTokens,
	}
}

// markCached asks the provider to cache all of list.
func markCached(list []messages.Message) {
	if len(list) == 0 {
		return
	}
	last := &list[len(list)-1]
	last.Content = slices.Clone(last.Content)
	last.Content[len(last.Content)-1] = last.Content[len(last.Content)-1].Cached()
}
