package scripted_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/scripted"
	"github.com/aesthetic-computer/aesel/session/examples"
	"github.com/aesthetic-computer/aesel/session/messages"
	"github.com/aesthetic-computer/aesel/session/piece"
)

func post(ctx context.Context, t *testing.T, model scripted.Model, body []byte) io.ReadCloser {
	t.Helper()
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "/v1/messages", bytes.NewReader(body))
	response, err := model.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return response.Body
}

func round(t *testing.T, history ...messages.Message) []messages.Block {
	t.Helper()
	body, _ := messages.Request{Messages: history, Tools: []messages.Tool{{Name: "write_piece"}, {Name: "edit_piece"}}}.JSON()
	reply, err := messages.ReadReply(post(t.Context(), t, scripted.Model{}, body), messages.Listener{})
	if err != nil {
		t.Fatal(err)
	}
	return reply.Blocks
}

func prompt(source, words string) messages.Message {
	return messages.Message{Role: "user", Content: []messages.Block{
		messages.Text("<piece revision=\"1\">\n" + source + "\n</piece>"), messages.Text(words)}}
}

// ask returns the source once the reply's tool call, if any, has been carried out.
func ask(t *testing.T, source, words string) (after, tool string) {
	t.Helper()
	blocks := round(t, prompt(source, words))
	call := blocks[len(blocks)-1]
	if call.Type != "tool_use" {
		return source, ""
	}
	var input struct {
		Source string
		Edits  []piece.Edit
	}
	err := json.Unmarshal(call.Input, &input)
	if after = input.Source; err == nil && call.Name == "edit_piece" {
		after, err = piece.ApplyEdits(source, input.Edits)
	}
	if problem := piece.FirstError(piece.Check(after)); err != nil || problem != nil {
		t.Fatalf("%q gave a bad %s: %v, %v", words, call.Name, err, problem)
	}
	return after, call.Name
}

func TestEachStarterPromptWritesItsExample(t *testing.T) {
	all := examples.All()
	for i, example := range all {
		for _, before := range []string{piece.Starter, all[(i+1)%len(all)].Source} {
			if after, tool := ask(t, before, example.Prompt); after != example.Source || tool != "write_piece" {
				t.Errorf("%q did not write %s", example.Prompt, example.Name)
			}
		}
	}
}

func TestFollowUpsEditEveryExample(t *testing.T) {
	for _, example := range examples.All() {
		for words, wants := range map[string][]string{
			"Make it BLUE":             {`const palette = ["#101636"`},
			"slower, please":           {"const speed = 0.5;"},
			"it is too fast":           {"const speed = 0.5;"},
			"make it bigger and green": {"const size = 1.5;", `const palette = ["#10231c"`},
			"xylophonic quokka":        {`const palette = ["#101636"`},
		} {
			after, tool := ask(t, example.Source, words)
			for _, want := range wants {
				if tool != "edit_piece" || !strings.Contains(after, want) {
					t.Errorf("%s, %q: the tool %q did not give %s", example.Name, words, tool, want)
				}
			}
		}
	}
}

func TestADialStopsAtItsEnd(t *testing.T) {
	source, tools := examples.All()[0].Source, ""
	for range 3 {
		var tool string
		source, tool = ask(t, source, "faster")
		tools += tool + ";"
	}
	if tools != "edit_piece;edit_piece;;" || !strings.Contains(source, "const speed = 4;") {
		t.Errorf("the calls were %s", tools)
	}
}

func TestWordsThatFitNothing(t *testing.T) {
	const handWritten = "function paint({ wipe }) { wipe(9); }"
	first := examples.All()[0].Source
	for _, test := range []struct{ source, words, tool string }{
		{piece.Starter, "xylophonic quokka", "write_piece"},
		{handWritten, "xylophonic quokka", ""},
		{first, "who wrote you?", ""},
		{first, "something else", "write_piece"},
	} {
		if after, tool := ask(t, test.source, test.words); tool != test.tool || (after == test.source) != (tool == "") {
			t.Errorf("%q called %q, want %q", test.words, tool, test.tool)
		}
	}
}

func TestTheReportSaysWhatTheResultSays(t *testing.T) {
	first := prompt(piece.Starter, "anything")
	blocks := round(t, first)
	for result, want := range map[string]string{
		"Revision 3 is saved.\nPreview: rendered":                               "Revision 3 is saved, and the preview drew it",
		"Revision 3 is saved.\nPreview: failed\nconsole: \"Preview: rendered\"": "it failed in the preview",
		"Revision 3 is saved.\nPreview: stalled":                                "it stalled in the preview",
		"Revision 3 is saved.\nPreview: unverified":                             "No preview has confirmed",
		"line 1, column 1: unexpected }":                                        "was refused",
	} {
		answer := messages.ToolResult(blocks[1].ID, !strings.HasPrefix(result, "Revision"), messages.Text(result))
		got := round(t, first, messages.Message{Role: "assistant", Content: blocks},
			messages.Message{Role: "user", Content: []messages.Block{answer}})
		if len(got) != 1 || !strings.Contains(got[0].Text, want) || !strings.Contains(got[0].Text, "OPENROUTER_API_KEY") {
			t.Errorf("%q was reported as %+v", result, got)
		}
	}
}

func TestItCallsNoToolThatWasNotOffered(t *testing.T) {
	body := post(t.Context(), t, scripted.Model{}, []byte(`{"messages":[{"role":"user","content":"a harp"}]}`))
	reply, err := messages.ReadReply(body, messages.Listener{})
	if err != nil || len(reply.Blocks) != 1 || !strings.Contains(reply.Blocks[0].Text, "scripted") {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestCancellingEndsTheStream(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	body := post(ctx, t, scripted.Model{Pace: time.Hour}, []byte(`{}`))
	cancel()
	if _, err := io.ReadAll(body); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
