package relay

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"
)

func imageJSON(width, height int) string {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height)))
	return fmt.Sprintf(`{"type":"image","source":{"type":"base64","media_type":"image/png","data":%q}}`,
		base64.StdEncoding.EncodeToString(encoded.Bytes()))
}

func withContent(blocks ...string) string {
	return `{"messages":[{"role":"user","content":[` + strings.Join(blocks, ",") + `]}]}`
}

func withField(field string) string {
	return `{"messages":[{"role":"user","content":"hi"}],` + field + `}`
}

func mustParse(t *testing.T, body string) *request {
	t.Helper()
	parsed, err := parseRequest([]byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

const everything = `{ "model": "a/b", "stream": false, "max_tokens": 99999, "plugins": [{"id":"web"}], "provider": {"sort":"x"},
	"thinking": {"type":"enabled", "budget_tokens": 50000},
	"system": [{"text":"Be kind.", "type":"text", "cache_control":{"type":"ephemeral","ttl":"1h"}}],
	"tools": [{"name":"t", "type":null, "input_schema":{"type":"object"}, "cache_control":{"type":"ephemeral"}}],
	"messages": [
		{"role":"user", "content":"a \"b\" \u00e9 \ud83d", "audio":{"url":"x"}},
		{"role":"assistant", "content":[{"type":"thinking","thinking":"","signature":"s"},
			{"type":"tool_use","id":"1","name":"t","input":{"type":"document"}}]},
		{"role":"user", "content":[{"type":"tool_result","tool_use_id":"1","is_error":false,
			"content":[{"t\u0079pe":"text","text":"ok","source":{"type":"url"}}]}]}]}`

func TestOnlyKnownFieldsAreForwarded(t *testing.T) {
	parsed := mustParse(t, everything)
	want := `{"thinking":{"type":"enabled","budget_tokens":27904},` +
		`"system":[{"text":"Be kind.","type":"text","cache_control":{"type":"ephemeral"}}],` +
		`"tools":[{"name":"t","input_schema":{"type":"object"},"cache_control":{"type":"ephemeral"}}],` +
		`"messages":[{"role":"user","content":"a \"b\" \u00e9 \ud83d"},` +
		`{"role":"assistant","content":[{"type":"thinking","thinking":"","signature":"s"},` +
		`{"type":"tool_use","id":"1","name":"t","input":{"type":"document"}}]},` +
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","is_error":false,"content":[{"type":"text","text":"ok"}]}]}]`
	if string(parsed.json) != want || parsed.model != "a/b" || parsed.maxTokens != 32000 {
		t.Errorf("got %s for %q with %d tokens", parsed.json, parsed.model, parsed.maxTokens)
	}
	if got := mustParse(t, withField(`"max_tokens":null`)).maxTokens; got != 8192 {
		t.Errorf("the default max_tokens is %d", got)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	small := imageJSON(1, 1)
	for _, test := range []struct{ body, want string }{
		{``, "body is not JSON"},
		{withField(`"x":` + strings.Repeat("[", 1<<20)), "body is not JSON"},
		{withField(`"system":"a"`) + "{}", "body goes on after its JSON"},
		{withField("\"system\":\"\xff\""), "body is not UTF-8"},
		{withField(`"thinking":{"type":"enabled","budget_tokens":8192}`), "budget_tokens must be below max_tokens"},
		{withContent(`7`, small), "content[0] must be an object"},
		{`[]`, "body must be an object"},
		{`{}`, "messages is missing"},
		{`{"messages":[]}`, "messages must not be empty"},
		{`{"messages":[{"role":"robot","content":"x"}]}`, "messages[0].role must be one of"},
		{withField(`"model":7`), "model must be a string"},
		{withField(`"max_tokens":-1`), "max_tokens must be a whole number"},
		{withField(`"max_tokens":1.5`), "max_tokens must be a whole number"},
		{withField(`"max_tokens":"9"`), "max_tokens must be a whole number"},
		{withField(`"max_tokens":1,"max_tokens":32000`), "max_tokens appears twice"},
		{withField(`"model":"cheap","mod\u0065l":"dear"`), "model appears twice"},
		{withField(`"tools":[{"type":"web_search_20250305","name":"web_search"}]`), "tools[0].type names a tool that the provider runs"},
		{withField(`"system":[` + small + `]`), `system[0] has the type "image"`},
		{withContent(`{"type":"text","text":"x","type":"document"}`), "content[0].type appears twice"},
		{withContent(`{"type":"document","source":{}}`), `content[0] has the type "document"`},
		{withContent(`{"type":"input_audio"}`), `has the type "input_audio"`},
		{withContent(`{"type":"video"}`), `has the type "video"`},
		{withContent(`{"type":"tool_result","tool_use_id":"1","content":[{"type":"document"}]}`), "content[0].content[0] has the type"},
		{withContent(`{"type":"image","source":{"type":"url","url":"http://127.0.0.1/a.png"}}`), "source.type must be one of"},
		{withContent(strings.Replace(small, "image/png", "image/jpeg", 1)), "media_type must be one of"},
		{withContent(strings.Replace(small, `"data":"i`, `"data":"x`, 1)), "data must be a PNG"},
		{withContent(imageJSON(768, 769)), "is 768×769, over the limit of 768×768"},
		{withContent(strings.Repeat(small+",", 16) + small), "content[16].source.data is over the limit of 16 images"},
	} {
		if _, err := parseRequest([]byte(test.body)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.90s: got %v, want %q", test.body, err, test.want)
		}
	}
}

func TestTheInputBound(t *testing.T) {
	short := mustParse(t, withField(`"system":""`))
	if got := mustParse(t, withField(`"system":"`+strings.Repeat("é", 2000)+`"`)).inputTokens() - short.inputTokens(); got != 5000 {
		t.Errorf("4,000 bytes add %d tokens, want 5000", got)
	}
	one, large := mustParse(t, withContent(imageJSON(1, 1))), mustParse(t, withContent(imageJSON(768, 768)))
	if one.inputTokens() != large.inputTokens() || one.inputTokens() < short.inputTokens()+tokensPerImage {
		t.Errorf("images count %d and %d tokens, and no image %d", one.inputTokens(), large.inputTokens(), short.inputTokens())
	}
}

// What is forwarded must mean the same to any parser: rewriting it again changes nothing, and it
// is still allowed after a parser that keeps the last of two keys has had it.
func FuzzParseRequest(f *testing.F) {
	f.Add(everything)
	f.Add(withContent(imageJSON(2, 2), `{"type":"redacted_thinking","data":"x"}`))
	f.Fuzz(func(t *testing.T, body string) {
		first, err := parseRequest([]byte(body))
		if err != nil {
			return
		}
		forwarded := fmt.Sprintf(`%s,"max_tokens":%d}`, first.json, first.maxTokens)
		if again := mustParse(t, forwarded); !bytes.Equal(again.json, first.json) || again.inputTokens() != first.inputTokens() {
			t.Fatalf("%s became %s", first.json, again.json)
		}
		var decoded map[string]any
		decoder := json.NewDecoder(strings.NewReader(forwarded))
		decoder.UseNumber()
		if err := decoder.Decode(&decoded); err != nil {
			t.Fatal(err)
		}
		encoded, _ := json.Marshal(decoded)
		mustParse(t, string(encoded))
	})
}
