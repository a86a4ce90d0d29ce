package relay

import (
	"cmp"
	"encoding/json"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/server/api"
)

const (
	maxBodyBytes     = 8 << 20
	defaultMaxTokens = 8192
	mostMaxTokens    = 32000
	usefulTokens     = 4096
	// framingTokens covers what a provider adds to a prompt: its chat template and tool preamble.
	framingTokens = 4096
)

// request is a caller's body, checked and written again.
type request struct {
	model       string // empty for the default
	maxTokens   int64
	minTokens   int64  // the shortest reply still worth paying for
	inputTokens int64  // an upper bound
	json        []byte // an object left open for the fields that the upstream adds
}

// The first two are read, not copied.
var requestFields = []field{
	{name: "model"},
	{name: "max_tokens"},
	optional("thinking", object(required("type", oneOf("enabled", "adaptive", "disabled")),
		optional("budget_tokens", thinkingBudget), optional("display", anyString))),
	optional("system", systemContent),
	optional("tools", list(tool)),
	required("messages", history),
}

func parseRequest(body []byte) (*request, error) {
	parsed, bad := rewriteRequest(body)
	if bad != nil {
		where := cmp.Or(strings.TrimPrefix(bad.path, "."), "body")
		return nil, api.Refuse(http.StatusBadRequest, "bad_request", "The request's "+where+" "+bad.problem+".")
	}
	return parsed, nil
}

func rewriteRequest(body []byte) (*request, *fault) {
	if !json.Valid(body) { // gjson's own check has no limit on nesting
		return nil, faultf("is not JSON")
	}
	found, bad := members(gjson.Parse(string(body)), requestFields)
	if bad != nil {
		return nil, bad
	}
	model, limit := found[0], found[1]
	if model.Type != gjson.Null && model.Type != gjson.String {
		return nil, faultf("must be a string").within("model")
	}
	w := &rewriter{out: make([]byte, 0, len(body)+256), maxTokens: defaultMaxTokens}
	if limit.Type != gjson.Null {
		if w.maxTokens, bad = count(limit, mostMaxTokens); bad != nil {
			return nil, bad.within("max_tokens")
		}
	}
	w.out = append(w.out, `{"stream":true`...)
	if bad := w.writeMembers(requestFields[2:], found[2:]); bad != nil {
		return nil, bad
	}
	// No token is shorter than a byte, and a cache write costs a quarter more than a token.
	textBytes := int64(len(w.out) - w.imageBytes)
	inputTokens := textBytes + (textBytes+3)/4 + framingTokens + int64(w.images)*tokensPerImage
	return &request{
		model: strings.Clone(model.Str), json: w.out, inputTokens: inputTokens, maxTokens: w.maxTokens,
		minTokens: min(w.maxTokens, max(usefulTokens, w.thinkingTokens+usefulTokens/4)),
	}, nil
}

func history(w *rewriter, value gjson.Result) *fault {
	if bad := list(message)(w, value); bad != nil {
		return bad
	}
	if w.out[len(w.out)-2] == '[' {
		return faultf("must not be empty")
	}
	return nil
}

// thinkingBudget stays under max_tokens, which may have been clamped.
func thinkingBudget(w *rewriter, value gjson.Result) (bad *fault) {
	w.thinkingTokens, bad = count(value, w.maxTokens-1)
	w.out = strconv.AppendInt(w.out, w.thinkingTokens, 10)
	return bad
}

// count reads a whole number above zero, clamped to most.
func count(value gjson.Result, most int64) (int64, *fault) {
	if value.Type != gjson.Number || value.Num < 1 || value.Num != math.Trunc(value.Num) {
		return 0, faultf("must be a whole number above zero")
	}
	return int64(min(value.Num, float64(most))), nil
}
