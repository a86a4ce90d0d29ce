package relay

import (
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/server/scripted"
	"github.com/aesthetic-computer/aesel/server/tariff"
)

// No request is made here: the choice is only worked out.
func TestChoosingTheUpstream(t *testing.T) {
	const remote, listed = "https://models.invalid/api/", "moonshotai/kimi-k3"
	for _, test := range []struct {
		config Config
		want   string // the address and the model, or part of an error
	}{
		{Config{Key: " k\r\n"}, openRouterURL + " " + tariff.DefaultModel},
		{Config{Key: "k", Model: listed}, openRouterURL + " " + listed},
		{Config{UpstreamURL: remote, Model: listed}, remote + " " + listed},
		{Config{UpstreamURL: "http://localhost:11434", Model: "llama"}, "http://localhost:11434 llama"},
		{Config{UpstreamURL: "http://[::1]:8080", Model: "llama", Key: "k"}, "http://[::1]:8080 llama"},
		{Config{Model: "llama"}, "--model needs somewhere to run"},
		{Config{Key: "k", Model: "llama"}, "has no price"},
		{Config{UpstreamURL: "http://localhost.invalid", Model: "llama"}, "has no price"},
		{Config{UpstreamURL: "http://models.invalid", Key: "k"}, "unencrypted"},
		{Config{UpstreamURL: "localhost:11434"}, "--upstream must be"},
		{Config{UpstreamURL: "https://me:password@models.invalid"}, "--upstream must be"},
		{Config{Key: "two words"}, "has a space"},
	} {
		chosen, err := chooseUpstream(test.config, tariff.BuiltIn())
		if err == nil && chosen.base.String()+" "+chosen.model != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v gave %+v, %v; want %q", test.config, chosen, err, test.want)
		}
	}
}

func TestOnlyTheNamedLocalModelIsFree(t *testing.T) {
	r := newRig(t, setup{config: func(c *Config) { c.Model, c.Key = "llama", "" }}, sending(start, ending(`{"output_tokens":100,"cost":0.001}`)))
	if answer := r.post(ask, "Idempotency-Key", "k"); answer.Status != 200 || len(r.relay.Models()) != 1 {
		t.Fatalf("got %+v, offering %v", answer, r.relay.Models())
	}
	r.wantSettled(0)
	if call := r.provider.Calls()[0]; !strings.HasSuffix(call.Body, `"model":"llama","max_tokens":10000}`) || call.Request.Header.Get("Authorization") != "" {
		t.Errorf("the provider got %s with %v", call.Body, call.Request.Header)
	}
	if again, other := r.post(ask, "Idempotency-Key", "k"), r.post(withField(`"model":"mistral"`)); again.Status != 409 || other.Status != 400 {
		t.Errorf("a repeat got %d, and another unlisted model %d", again.Status, other.Status)
	}
	r.post(withField(`"model":"` + tariff.DefaultModel + `"`))
	r.wantSettled(400)
}

func TestTheScriptedModelIsBilledUnderItsOwnName(t *testing.T) {
	r := newRig(t, setup{config: func(c *Config) { c.UpstreamURL, c.Key = "", "" }}, func(*relaytest.Call) {})
	answer := r.post(withField(`"model":"anthropic/claude-opus-5.5"`))
	entries, err := r.wallet.Entries(t.Context(), "account")
	if err != nil || len(entries) == 0 || entries[0].Model != scripted.ID || r.balance().Used == 0 {
		t.Errorf("the statement is %+v, %v", entries, err)
	}
	if !strings.Contains(answer.Body, "message_stop") || !r.relay.Scripted() || !strings.Contains(r.log.String(), "scripted") {
		t.Errorf("got %+v, and the log is %s", answer, r.log.String())
	}
}
