package relay

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/session/messages"
)

func TestWhatTravelsEachWay(t *testing.T) {
	stream := ": PROCESSING\n\n" + start + messages.FormatEvent("ping", "") + delta("hi") + ending(`{"output_tokens":1}`) + "event: data\ndata: [DONE]\n\n"
	r := newRig(t, setup{}, sending(stream))
	answer := r.post(ask, "Idempotency-Key", "k", "Cookie", "a=b")
	if answer.Body != stream {
		t.Errorf("the caller got %q", answer.Body)
	}
	for name, want := range map[string]string{
		"Content-Type": "text/event-stream", "Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no",
	} {
		if got := answer.Header.Get(name); got != want {
			t.Errorf("the caller's %s is %q", name, got)
		}
	}
	call := r.provider.Calls()[0]
	want := `{"messages":[{"role":"user","content":"` + prompt + `"}],"stream":true,"model":"deepseek/deepseek-v4.1-flash",` +
		`"max_tokens":10000,"provider":{"max_price":{"prompt":0.3,"completion":1.2}}}`
	if call.Body != want {
		t.Errorf("the provider got %s", call.Body)
	}
	for name, want := range map[string]string{
		"Authorization": "Bearer " + relaytest.Key, "Anthropic-Version": "2023-06-01", "Idempotency-Key": "", "Cookie": "",
	} {
		if got := call.Request.Header.Get(name); got != want {
			t.Errorf("the provider's %s is %q", name, got)
		}
	}
}

func TestAnAwkwardStreamIsRelayedLikeAnyOther(t *testing.T) {
	clean := ": hello\n\n" + start + delta(strings.Repeat("x", 70_000)) + delta("🐙") + ending(`{"output_tokens":100}`)
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	midCharacter := strings.Index(crlf, "🐙") + 2
	resume := make(chan struct{})
	r := newRig(t, setup{}, func(call *relaytest.Call) {
		call.Send(crlf[:midCharacter])
		<-resume
		call.Send(strings.SplitAfter(crlf[midCharacter:], "\r")...)
	})
	before, _, _ := strings.Cut(clean, delta("🐙"))
	stream := r.openUntil(before)
	close(resume)
	if rest, err := io.ReadAll(stream); err != nil || before+string(rest) != clean {
		t.Errorf("the rest was %q, %v", rest, err)
	}
	r.wantSettled(168)
}

func TestAProviderThatDiesInsideAnEvent(t *testing.T) {
	whole := start + delta(strings.Repeat("x", 600))
	r := newRig(t, setup{}, func(call *relaytest.Call) {
		call.Send(whole + delta("lost")[:60])
		panic(http.ErrAbortHandler)
	})
	if answer := r.post(ask); answer.Body != whole+asEvent(cutOff(nil)) || answer.Err != nil {
		t.Errorf("got %+v", answer)
	}
	r.wantSettled(168)
}

func TestTheProvidersRefusalsBecomeOurs(t *testing.T) {
	for _, test := range []struct {
		theirs, ours int
		code         string
		quoted       bool
	}{
		{400, 400, "upstream_refused", true},
		{401, 502, "upstream_key", false},
		{402, 503, "upstream_credit", false},
		{403, 502, "upstream_failed", true},
		{429, 503, "upstream_busy", true},
		{500, 502, "upstream_failed", true},
		{529, 503, "upstream_busy", true},
		{307, 502, "upstream_failed", true},
		{200, 502, "upstream_failed", true},
	} {
		t.Run(fmt.Sprint(test.theirs), func(t *testing.T) {
			r := newRig(t, setup{}, func(call *relaytest.Call) {
				call.W.Header().Set("Content-Type", "application/json")
				call.W.Header().Set("Location", "/v1/messages")
				call.W.Header().Set("Retry-After", "7")
				call.W.WriteHeader(test.theirs)
				fmt.Fprintf(call.W, `{"error":{"message":"%s cannot have %s"}}`, relaytest.Key, prompt)
			})
			answer := r.post(ask)
			if answer.Status != test.ours || answer.Code() != test.code || answer.Header.Get("Retry-After") != "7" ||
				strings.Contains(answer.Body, "cannot have") != test.quoted || strings.Contains(answer.Body, relaytest.Key) {
				t.Errorf("got %+v", answer)
			}
			if calls := len(r.provider.Calls()); calls != 1 {
				t.Errorf("the provider was called %d times", calls)
			}
			r.wantSettled(0)
		})
	}
}

func TestAnErrorEventShowsItsCauseButNotTheKey(t *testing.T) {
	for theirs, want := range map[messages.StreamError]messages.StreamError{
		{Type: "api_error", Message: "No room for " + relaytest.Key + ", " + prompt}: {Type: "api_error", Message: "No room for [redacted], " + prompt},
		{Type: "billing_error", Message: "Buy more credits"}:                         {Type: "upstream_credit", Message: noCreditMessage},
	} {
		r := newRig(t, setup{}, sending(start+theirs.Event()+delta("never")))
		if answer := r.post(ask); answer.Body != start+want.Event() {
			t.Errorf("got %q", answer.Body)
		}
		r.wantSettled(0)
	}
}

func TestTheKeyIsInNoPartOfAStream(t *testing.T) {
	echo := ": Bearer " + relaytest.Key + "\n\n"
	stream := echo + start + echo + ending(`{"output_tokens":100}`) + echo
	r := newRig(t, setup{}, sending(stream))
	if answer := r.post(ask); answer.Body != strings.ReplaceAll(stream, relaytest.Key, "[redacted]") {
		t.Errorf("got %q", answer.Body)
	}
}

func TestAPlaceholderKeyLeavesRepliesAlone(t *testing.T) {
	stream := start + delta("ollama") + ending(`{"output_tokens":100}`)
	r := newRig(t, setup{config: func(c *Config) { c.Key = "ollama" }}, sending(stream))
	if answer := r.post(ask); answer.Body != stream {
		t.Errorf("got %q", answer.Body)
	}
}

func TestAProviderThatDropsTheConnectionIsNotAskedTwice(t *testing.T) {
	r := newRig(t, setup{}, func(call *relaytest.Call) {
		if strings.Contains(call.Body, prompt) {
			panic(http.ErrAbortHandler)
		}
		call.Send(ending(`{"output_tokens":0}`))
	})
	r.post(withField(`"system":"leaves a connection to use again"`))
	if answer := r.post(ask, "Idempotency-Key", "k"); answer.Status != 502 || answer.Code() != "upstream_unreachable" || len(r.provider.Calls()) != 2 {
		t.Errorf("got %+v after %d calls", answer, len(r.provider.Calls()))
	}
	r.wantSettled(0)
}

func TestBadRequestsNeverReachTheProvider(t *testing.T) {
	r := newRig(t, setup{}, nil)
	for body, want := range map[string]string{
		`{`:                              "bad_request",
		withField(`"model":"not/ours"`):  "unknown_model",
		strings.Repeat(" ", 8<<20) + ask: "too_large",
	} {
		if answer := r.post(body); answer.Code() != want {
			t.Errorf("got %+v, want %s", answer, want)
		}
	}
	if len(r.provider.Calls()) != 0 {
		t.Error("the provider was called")
	}
}

func TestKeepAlivesCoverAQuietProvider(t *testing.T) {
	resume := make(chan struct{})
	r := newRig(t, setup{timing: func(t *timing) { t.keepAlive, t.upload = 5*time.Millisecond, time.Second }}, func(call *relaytest.Call) {
		<-resume
		call.W.WriteHeader(http.StatusTooManyRequests)
	})
	// This many outlast the upload's deadline, which must not end the stream.
	stream := r.openUntil(strings.Repeat(keepAliveComment, 210))
	close(resume)
	if rest, _ := io.ReadAll(stream); failureIn(string(rest)).Type != "upstream_busy" {
		t.Errorf("a refusal after the status had gone out became %q", rest)
	}
	r.wantSettled(0)
}

func TestTheDeadlineEndsAStream(t *testing.T) {
	r := newRig(t, setup{timing: func(t *timing) { t.deadline = 100 * time.Millisecond }}, func(call *relaytest.Call) {
		call.Send()
		call.WaitForHangUp()
	})
	if answer := r.post(ask); !strings.Contains(answer.Body, "upstream_timeout") {
		t.Errorf("got %+v", answer)
	}
	r.wantSettled(0)
}

func TestAReaderThatStallsIsDropped(t *testing.T) {
	r := newRig(t, setup{timing: func(t *timing) { t.stall = 200 * time.Millisecond }}, func(call *relaytest.Call) {
		call.Send(start)
		for filler := ": " + strings.Repeat("x", 30_000) + "\n\n"; call.Request.Context().Err() == nil; {
			call.Send(filler)
		}
	})
	r.openUntil(start)
	r.waitSettled(121)
	relaytest.Eventually(t, "it is logged", func() bool { return strings.Contains(r.log.String(), errStalled.Error()) })
}

func TestStreamsAreLimitedByAccount(t *testing.T) {
	r := newRig(t, setup{}, func(call *relaytest.Call) {
		call.Send(start)
		call.WaitForHangUp()
	})
	var last io.Closer
	for range DefaultMaxStreams {
		last = r.openUntil(start)
	}
	if answer := r.post(ask); answer.Status != http.StatusTooManyRequests || answer.Code() != "too_many_streams" {
		t.Errorf("one too many got %+v", answer)
	}
	r.Token = "another/account"
	r.openUntil(start)
	r.Token = "account/secret-token"
	last.Close()
	relaytest.Eventually(t, "there is room again", func() bool { return r.post(`{`).Code() == "bad_request" })
}

func TestDrainLetsStreamsFinish(t *testing.T) {
	finish, drained := make(chan struct{}), make(chan struct{})
	r := newRig(t, setup{}, func(call *relaytest.Call) {
		call.Send(start)
		<-finish
		call.Send(ending(`{"output_tokens":100}`))
	})
	stream := r.openUntil(start)
	go func() {
		r.relay.Drain(t.Context())
		close(drained)
	}()
	relaytest.Eventually(t, "new requests are refused", func() bool { return r.post(`{`).Code() == "shutting_down" })
	close(finish)
	<-drained
	r.wantSettled(168)
	if rest, err := io.ReadAll(stream); err != nil || string(rest) != ending(`{"output_tokens":100}`) {
		t.Errorf("the rest was %q, %v", rest, err)
	}
}

func TestDrainCutsStreamsThatOutstayIt(t *testing.T) {
	r := newRig(t, setup{timing: func(t *timing) { t.grace = relaytest.Patience }}, func(call *relaytest.Call) {
		call.Send(start)
		call.WaitForHangUp()
	})
	stream := r.openUntil(start)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	r.relay.Drain(ended)
	r.wantSettled(121)
	if rest, _ := io.ReadAll(stream); failureIn(string(rest)).Type != "shutting_down" {
		t.Errorf("the rest was %q", rest)
	}
}

func TestMetrics(t *testing.T) {
	r := newRig(t, setup{}, sending(start, ending(`{"output_tokens":100}`)))
	r.post(ask)
	r.post(withField(`"model":"not/ours"`))
	families, err := r.registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]float64{}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			name := family.GetName()
			for _, label := range metric.GetLabel() {
				name += " " + label.GetValue()
			}
			got[name] = metric.GetCounter().GetValue() + metric.GetGauge().GetValue() + float64(metric.GetHistogram().GetSampleCount())
		}
	}
	want := map[string]float64{
		"aesel_relay_requests_total complete": 1, "aesel_relay_requests_total unknown_model": 1,
		"aesel_relay_charged_braincells_total deepseek/deepseek-v4.1-flash": 168,
		"aesel_relay_open_streams": 0, "aesel_relay_stream_seconds": 1, "aesel_relay_upstream_wait_seconds": 1,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
