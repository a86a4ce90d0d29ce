package messages_test

import (
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/aesthetic-computer/aesel/session/messages"
	"github.com/aesthetic-computer/aesel/session/messages/messagestest"
)

var (
	greeting = messages.Text("Here is a café for the 🐙, drawn in pink & orange.")
	thought  = messages.Block{Type: "thinking", Thinking: "Octopuses like circles.", Signature: "c2ln"}
	write    = messagestest.Call("write_piece", map[string]string{"source": "function paint({ wipe }) {\n  wipe(\"pink\");\n}"})
)

func read(stream string) (messages.Reply, error) {
	return messages.ReadReply(strings.NewReader(stream), messages.Listener{})
}

func TestEverySpellingOfAStreamReadsAlike(t *testing.T) {
	long := messages.Text(strings.Repeat("ab", 50_000))
	want := messages.Reply{Blocks: []messages.Block{thought, greeting, write, long}, StopReason: "tool_use"}
	events := messagestest.Events(thought, greeting, write)
	for event := range messages.BlockEvents(3, long, len(long.Text)) {
		events = append(events, event)
	}
	clean := strings.Join(events, "") + messages.EndEvents("tool_use", "{}")
	for name, stream := range map[string]string{
		"clean":              clean,
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"byte order mark":    "\uFEFF" + strings.ReplaceAll(clean, "event: ", ": "),
		"comments":           ": hello\n\n" + strings.ReplaceAll(clean, "\ndata:", "\n: between\ndata:"),
		"no space":           strings.ReplaceAll(clean, "data: ", "data:"),
		"data in two lines":  strings.ReplaceAll(clean, `,"index"`, ",\ndata: \"index\""),
		"extra blank lines":  strings.ReplaceAll(clean, "\n\n", "\n\n\n"),
		"no last blank line": strings.TrimSpace(clean),
		"sentinel":           clean + "event: data\ndata: [DONE]\n\n",
		"no message_stop":    strings.TrimSuffix(clean, messages.FormatEvent("message_stop", "")),
		"unknown events":     messages.FormatEvent("ping", "") + "data: nonsense\n\n" + clean,
	} {
		for _, source := range []io.Reader{strings.NewReader(stream), iotest.OneByteReader(strings.NewReader(stream))} {
			var heard strings.Builder
			got, err := messages.ReadReply(source, messages.Listener{Text: func(delta string) { heard.WriteString(delta) }})
			if err != nil || !reflect.DeepEqual(got, want) || heard.String() != greeting.Text+long.Text {
				t.Errorf("%s: %d blocks, stop reason %q, %d bytes heard, error %v", name, len(got.Blocks), got.StopReason, heard.Len(), err)
			}
		}
	}
}

func TestOnlyBlocksThatCanBeSentBackAreKept(t *testing.T) {
	hidden := messages.Block{Type: "thinking", Signature: "c2ln"}
	sealed := messages.Block{Type: "redacted_thinking", Data: "b3BhcXVl"}
	bare := messages.Block{Type: "tool_use", ID: "a", Name: "ac_api"}
	got, err := read(messagestest.StreamStopping("end_turn", messages.Text(""), messages.Text(" \n"),
		messages.Block{Type: "thinking", Thinking: "unsigned"}, messages.Block{Type: "compaction"}, hidden, sealed, bare))
	bare.Input = json.RawMessage("{}")
	if want := []messages.Block{hidden, sealed, bare}; err != nil || !reflect.DeepEqual(got.Blocks, want) {
		t.Errorf("got %+v, %v", got.Blocks, err)
	}
}

func TestAnUnfinishedToolCallIsNamedAndNotKept(t *testing.T) {
	broken := write
	broken.Input = json.RawMessage(`{"source": "a`)
	for name, stream := range map[string]string{
		"at the output limit": messagestest.StreamCutShort(greeting, write),
		"before any input":    messagestest.StreamCutShort(greeting, messagestest.Call("write_piece", struct{}{})),
		"closed, but broken":  messagestest.Stream(greeting, broken),
	} {
		got, err := read(stream)
		if err != nil || got.CutTool != "write_piece" || !reflect.DeepEqual(got.Blocks, []messages.Block{greeting}) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAStreamCutAnywhereIsAnErrorWithOnlyWholeBlocks(t *testing.T) {
	stream := strings.Join(messagestest.Events(greeting, write), "")
	for cut := range len(stream) {
		got, err := read(stream[:cut])
		whole := []messages.Block{greeting, write}[:len(got.Blocks)]
		if !errors.Is(err, messages.ErrCutOff) || (len(whole) > 0 && !reflect.DeepEqual(got.Blocks, whole)) {
			t.Fatalf("cut at %d: got %+v, %v", cut, got, err)
		}
	}
}

func TestFailuresComeWithTheReplySoFar(t *testing.T) {
	begun := strings.Join(messagestest.Events(greeting), "")
	for stream, want := range map[string]messages.StreamError{
		messagestest.StreamFailing("overloaded_error", "Busy", greeting):                       {Type: "overloaded_error", Message: "Busy"},
		begun + `data: {"error":{"message":"Slow","type":"api_error","error_type":"timeout"}}`: {Type: "timeout", Message: "Slow"},
	} {
		got, err := read(stream)
		if failure, ok := errors.AsType[*messages.StreamError](err); !ok || *failure != want || len(got.Blocks) != 1 {
			t.Errorf("got %+v, %v; want %v", got, err, want)
		}
	}
	reset := errors.New("reset")
	got, err := messages.ReadReply(io.MultiReader(strings.NewReader(begun+"data: {"), iotest.ErrReader(reset)), messages.Listener{})
	if !errors.Is(err, reset) || len(got.Blocks) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := read("data: " + strings.Repeat("x", messages.MaxEventBytes)); !errors.Is(err, messages.ErrEventTooLarge) {
		t.Errorf("an endless event gave %v", err)
	}
}

func FuzzReadReply(f *testing.F) {
	f.Add(messagestest.Stream(thought, greeting, write))
	f.Add(strings.ReplaceAll(messagestest.StreamCutShort(greeting, write), "\n", "\r\n"))
	f.Add("\uFEFF: hi\r\r" + messagestest.StreamFailing("api_error", "No", greeting))
	f.Fuzz(func(t *testing.T, stream string) {
		whole, wholeErr := read(stream)
		listener := messages.Listener{ToolField: func(_, _, _ string) {}}
		split, splitErr := messages.ReadReply(iotest.OneByteReader(strings.NewReader(stream)), listener)
		if !reflect.DeepEqual(whole, split) || !reflect.DeepEqual(wholeErr, splitErr) {
			t.Fatalf("in one read: %+v, %v; byte by byte: %+v, %v", whole, wholeErr, split, splitErr)
		}
		if _, err := json.Marshal(whole.Blocks); err != nil {
			t.Fatalf("the blocks cannot be sent back: %v", err)
		}
	})
}

func FuzzToolFieldsAreHeardAsTheyDecode(f *testing.F) {
	f.Add(`{"note":"a \"b\" \\ \n é 🐙","n":[1,{"source":"inner"}],"sou\u0072ce" : "\ud83d\udc19\u00e9\\"}`, uint8(0))
	f.Add(`{"a":{"b":"}"},"c":"x,y:z","d":""}`, uint8(3))
	f.Fuzz(func(t *testing.T, input string, deltaLength uint8) {
		heard := map[string]string{}
		listener := messages.Listener{ToolField: func(_, field, delta string) { heard[field] += delta }}
		var stream strings.Builder
		call := messages.Block{Type: "tool_use", ID: "a", Name: "b", Input: json.RawMessage(input)}
		for event := range messages.BlockEvents(0, call, int(deltaLength)+1) {
			stream.WriteString(event)
		}
		reply, _ := messages.ReadReply(strings.NewReader(stream.String()), listener)
		if len(reply.Blocks) == 0 {
			return
		}
		// Decoders differ on half a surrogate pair, which becomes U+FFFD.
		want := topLevelStrings(t, reply.Blocks[0].Input)
		if all, _ := json.Marshal(want); !strings.ContainsRune(string(all), '\uFFFD') && !reflect.DeepEqual(heard, want) {
			t.Fatalf("heard %q, want %q", heard, want)
		}
	})
}

func topLevelStrings(t *testing.T, object []byte) map[string]string {
	fields := map[string]string{}
	decoder := json.NewDecoder(strings.NewReader(string(object)))
	decoder.UseNumber()
	_, _ = decoder.Token()
	for decoder.More() {
		key, _ := decoder.Token()
		var value any
		if err := decoder.Decode(&value); err != nil {
			t.Fatalf("a kept tool input does not parse: %v", err)
		}
		if text, _ := value.(string); text != "" {
			fields[key.(string)] += text
		}
	}
	return fields
}
