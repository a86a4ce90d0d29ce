package hosted

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/aesthetic-computer/aesel/session/messages"
	"github.com/aesthetic-computer/aesel/session/piece"
)

const (
	writeTool = "write_piece"
	editTool  = "edit_piece"
	apiTool   = "ac_api"
)

const noteSchema = `"note":{"type":"string","description":"What changed, in a few words"}`

var tools = []messages.Tool{
	{
		Name:        writeTool,
		Description: "Replace the whole piece and run it.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"source":{"type":"string"},` + noteSchema + `},"required":["source"]}`),
	},
	{
		Name:        editTool,
		Description: "Change parts of the piece and run it. Each search must match exactly once, with no overlap, or no edit is made.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"edits":{"type":"array","items":{"type":"object",` +
			`"properties":{"search":{"type":"string"},"replace":{"type":"string"}},"required":["search","replace"]}},` +
			noteSchema + `},"required":["edits"]}`),
	},
	{
		Name:        apiTool,
		Description: "Look up names or topics in the piece API.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"query":{"type":"string"}},"required":["query"]}`),
	},
}

// toolInput has the fields of every tool.
type toolInput struct {
	Source string
	Edits  []struct {
		Search  string
		Replace *string // a missing one must not pass for a deletion
	}
	Note  string
	Query string
}

// outcome is what a tool call did.
type outcome struct {
	result      messages.Block
	wholeSource bool // the call or its result holds all of the current source
}

// runTools runs every call in a reply, whatever stop reason the reply gave.
func (r *run) runTools(ctx context.Context, blocks []messages.Block) (outcomes []outcome) {
	r.unseenEdit = false
	for _, block := range blocks {
		if block.Type == "tool_use" && ctx.Err() == nil {
			outcomes = append(outcomes, r.runTool(ctx, block))
		}
	}
	return outcomes
}

func (r *run) runTool(ctx context.Context, call messages.Block) outcome {
	var input toolInput
	if err := json.Unmarshal(call.Input, &input); err != nil {
		return refuse(call, "The input does not fit the tool's schema: "+err.Error())
	}
	switch call.Name {
	case writeTool:
		if r.unseenEdit {
			return refuse(call, "Nothing was saved: this would undo the person's edit, which an earlier result shows.")
		}
		return r.change(ctx, call, input.Source, input.Note)
	case editTool:
		source, err := applyEdits(r.Bench.Seen(), input)
		if err != nil {
			r.Bench.Activity("An edit did not match the source, and was not made.")
			return refuse(call, "No edit was made: "+err.Error())
		}
		return r.change(ctx, call, source, input.Note)
	case apiTool:
		r.Bench.Activity("Looked up " + clip(input.Query, 80))
		return outcome{result: messages.ToolResult(call.ID, false, messages.Text(piece.Lookup(input.Query)))}
	}
	return refuse(call, fmt.Sprintf("There is no such tool. Use %s, %s or %s.", writeTool, editTool, apiTool))
}

func applyEdits(source string, input toolInput) (string, error) {
	edits := make([]piece.Edit, len(input.Edits))
	for i, edit := range input.Edits {
		if edit.Replace == nil {
			return "", fmt.Errorf("edit %d has no replace text", i+1)
		}
		edits[i] = piece.Edit{Search: edit.Search, Replace: *edit.Replace}
	}
	return piece.ApplyEdits(source, edits)
}

func refuse(call messages.Block, why string) outcome {
	return outcome{result: messages.ToolResult(call.ID, true, messages.Text(why))}
}

// change checks, saves and inspects new source.
func (r *run) change(ctx context.Context, call messages.Block, source, note string) outcome {
	diagnostics := piece.Check(source)
	if broken := piece.FirstError(diagnostics); broken != nil {
		r.failure = &failure{broken.Message, "The new source was not used: " + trimStop(broken.String()) + "."}
		r.Bench.Activity(r.failure.summary)
		return refuse(call, "Nothing was saved; the piece is as it was before this call. The new source fails at "+broken.String())
	}
	revised, err := r.Bench.Revise(source, note)
	if errors.Is(err, ErrConflict) {
		r.unseenEdit = true
		r.Bench.Activity("Your edit was kept. The model's change touched the same lines, and was not made.")
		refused := refuse(call, "Nothing was saved: "+err.Error()+". Keep their edit, and work from this source:\n"+pieceTag("", r.Bench.Seen()))
		refused.wholeSource = true
		return refused
	}
	if err != nil {
		return refuse(call, "Nothing was saved: "+err.Error())
	}
	inspection := r.Bench.Inspect(ctx, revised)
	r.failure = failureOf(revised, inspection)
	merged := revised.Source != source
	r.unseenEdit = r.unseenEdit || merged
	content := []messages.Block{messages.Text(report(revised, merged, diagnostics, inspection))}
	if r.Images {
		content = append(content, picture(inspection.Frame)...)
	}
	return outcome{messages.ToolResult(call.ID, r.failure != nil, content...), call.Name == writeTool || merged}
}
