package relay

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/server/wallet"
	"github.com/aesthetic-computer/aesel/session/messages"
)

func TestWhatAStreamIsCharged(t *testing.T) {
	overloaded := (&messages.StreamError{Type: "overloaded_error", Message: "Overloaded"}).Event()
	usageOnly := messages.FormatEvent("message_delta", `"delta":{},"usage":{"output_tokens":100}`)
	for _, test := range []struct {
		name, rest string // what follows the start
		charged    int64
		failure    string
	}{
		{"by tokens", ending(`{"output_tokens":100}`), 168, ""},
		{"by the reported cost", ending(`{"output_tokens":100,"cost":0.001}`), 400, ""},
		{"a smaller last usage wins", usageOnly + ending(`{"input_tokens":500,"output_tokens":50}`), 84, ""},
		{"a null count changes nothing", ending(`{"input_tokens":null,"output_tokens":100}`), 168, ""},
		{"cached tokens", ending(`{"output_tokens":0,"cache_read_input_tokens":1000,"cache_creation_input_tokens":1000}`), 282, ""},
		{"a negative cost", ending(`{"output_tokens":100,"cost":-5}`), 168, ""},
		{"a cost that is no number", ending(`{"output_tokens":100,"cost":"NaN"}`), 168, ""},
		{"a cost that is only a fee", ending(`{"output_tokens":100,"cost":0,"is_byok":true}`), 168, ""},
		{"a huge cost", ending(`{"output_tokens":100,"cost":1e999}`), askHold, ""},
		{"huge counts", ending(`{"output_tokens":1e30}`), askHold, ""},
		{"negative counts", ending(`{"input_tokens":-9,"output_tokens":-9}`), 0, ""},
		{"no closing sentinel", delta("hi") + usageOnly, 168, ""},
		{"no usage at the end", delta(strings.Repeat("x", 600)) + ending(`{}`), 168, ""},
		{"an error event with no usage", delta("hi") + overloaded, 0, "overloaded_error"},
		{"an error event with no wrapper", delta("hi") + "event: error\ndata: {\"type\":\"server_error\",\"message\":\"Full\"}\n\n", 0, "server_error"},
		{"an error that is only text", delta("hi") + "data: {\"error\":\"Full\"}\n\n", 0, "api_error"},
		{"an error event after a cost", messages.FormatEvent("message_delta", `"usage":{"cost":0.001}`) + overloaded, 400, "overloaded_error"},
		{"output that opens a block", messages.FormatEvent("content_block_start",
			`"content_block":{"type":"tool_use","input":{"a":"`+strings.Repeat("x", 592)+`"}}`), 168, "upstream_cut_off"},
		{"cut off after early usage", messages.FormatEvent("message_delta", `"usage":{"cost":0}`) + delta(strings.Repeat("x", 600)), 168, "upstream_cut_off"},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := newRig(t, setup{}, sending(start, test.rest))
			answer := r.post(ask)
			if got := failureIn(answer.Body).Type; answer.Status != http.StatusOK || answer.Err != nil || got != test.failure {
				t.Errorf("got the failure %q in %+v", got, answer)
			}
			r.wantSettled(test.charged)
		})
	}
}

func TestTheChargeIsInBeforeTheLastEvent(t *testing.T) {
	r := newRig(t, setup{timing: func(t *timing) { t.grace = 10 * time.Millisecond }}, func(call *relaytest.Call) {
		call.Send(start, ending(`{"output_tokens":100}`))
		call.WaitForHangUp()
	})
	r.openUntil("event: message_stop")
	r.wantSettled(168)
}

func TestAStreamThatTheProviderEndsIsSettledBeforeItCloses(t *testing.T) {
	for name, rest := range map[string]string{"cut off": "", "no final usage": ending(`{}`)} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, setup{timing: func(t *timing) { t.grace = relaytest.Patience }}, func(call *relaytest.Call) {
				call.W.Header().Set("X-Generation-Id", "gen-1")
				call.Send(start, delta(strings.Repeat("x", 600)), rest)
			})
			r.post(ask)
			r.wantSettled(168)
			r.provider.Record("gen-1", "0.002")
			r.post(ask)
			r.wantSettled(168 + 800)
		})
	}
}

func TestARunningTotalIsNotTheBillForAHangUp(t *testing.T) {
	soFar := messages.FormatEvent("message_delta", `"delta":{},"usage":{"output_tokens":2}`)
	r := newRig(t, setup{}, func(call *relaytest.Call) {
		call.W.Header().Set("X-Generation-Id", "gen-1")
		call.Send(start, delta("hi"), soFar)
		call.WaitForHangUp()
	})
	r.provider.Record("gen-1", "0.002")
	r.runLookups()
	r.openUntil(soFar).Close()
	r.waitSettled(800)
}

func TestManyRequestsWithCreditForOne(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		const callers = 40
		finish := make(chan struct{})
		r := newRig(t, setup{db: db, freeDaily: 2*askHold - 1, config: func(c *Config) { c.MaxStreams = callers }},
			func(call *relaytest.Call) {
				<-finish
				call.Send(start, ending(`{"output_tokens":100}`))
			})
		answers := make(chan relaytest.Answer, callers)
		for range callers {
			go func() { answers <- r.post(ask) }()
		}
		for range callers - 1 {
			if refused := <-answers; refused.Status != http.StatusPaymentRequired || refused.Code() != "held" || !strings.Contains(refused.Body, "held") {
				t.Errorf("got %+v, want a refusal that says the braincells are held", refused)
			}
		}
		if got := r.balance(); got.Held != askHold || got.Remaining != askHold-1 {
			t.Errorf("while one runs, the balance is %+v", got)
		}
		close(finish)
		if answer := <-answers; answer.Status != http.StatusOK || len(r.provider.Calls()) != 1 {
			t.Errorf("got %+v after %d calls", answer, len(r.provider.Calls()))
		}
		r.wantSettled(168)
	})
}

func TestARenamedHandleKeepsItsAllowance(t *testing.T) {
	r := newRig(t, setup{freeDaily: askHold + 100}, sending(start, ending(`{"output_tokens":100}`)))
	r.post(ask)
	r.Token = "account/renamed"
	if answer := r.post(ask); answer.Code() != "insufficient_credit" {
		t.Errorf("got %+v", answer)
	}
	r.wantSettled(168)
}

func TestAnIdempotencyKeyBuysOneReply(t *testing.T) {
	r := newRig(t, setup{}, sending(start, ending(`{"output_tokens":100}`)))
	first, second := r.post(ask, "Idempotency-Key", "k"), r.post(ask, "Idempotency-Key", "k")
	calls := r.provider.Calls()
	if first.Status != http.StatusOK || second.Status != http.StatusConflict || len(calls) != 1 {
		t.Fatalf("got %d then %d, after %d calls", first.Status, second.Status, len(calls))
	}
	r.wantSettled(168)
}

func TestATurnGetsTheReplyThatItCanPayFor(t *testing.T) {
	r := newRig(t, setup{freeDaily: askHold - 480}, sending(start, ending(`{"output_tokens":100}`)))
	if answer := r.post(ask); answer.Status != http.StatusPaymentRequired {
		t.Errorf("with no turn: %+v", answer)
	}
	r.post(ask, "X-Aesel-Turn", "turn-1")
	if calls := r.provider.Calls(); len(calls) != 1 || !strings.Contains(calls[0].Body, `"max_tokens":9000,`) {
		t.Fatalf("the provider got %+v", calls[0].Body)
	}
	if err := r.wallet.SetTurnBudget(t.Context(), "account", 2500); err != nil {
		t.Fatal(err)
	}
	if answer := r.post(ask, "X-Aesel-Turn", "turn-1"); answer.Code() != "turn_budget" {
		t.Errorf("over the budget: %+v", answer)
	}
}

// hangsUpBeforeUsage relays 600 bytes of text, which count as 100 tokens.
func hangsUpBeforeUsage(t *testing.T, s setup, generation string) *rig {
	cancelled := make(chan struct{})
	r := newRig(t, s, func(call *relaytest.Call) {
		call.W.Header().Set("X-Generation-Id", generation)
		call.Send(start, delta(strings.Repeat("é", 299)+"!!"))
		call.WaitForHangUp()
		close(cancelled)
	})
	r.openUntil("!!").Close()
	<-cancelled
	return r
}

func TestAHangUpWithNobodyToAskPaysForWhatIsKnown(t *testing.T) {
	hangsUpBeforeUsage(t, setup{}, "").waitSettled(168)
}

func TestAHangUpPaysWhatTheProviderLaterSays(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		first := hangsUpBeforeUsage(t, setup{db: db}, "gen-1")
		first.waitDeferred()

		// Another process asks, and the record is late.
		second := newRig(t, setup{db: db}, nil)
		second.runLookups()
		relaytest.Eventually(t, "it has asked again", func() bool { return second.provider.Lookups() >= 2 })
		if held := second.balance().Held; held != askHold {
			t.Errorf("%d are held meanwhile", held)
		}
		second.provider.Record("gen-1", "0.002")
		second.waitSettled(800)
		if calls := len(first.provider.Calls()) + len(second.provider.Calls()); calls != 1 {
			t.Errorf("the provider was called %d times", calls)
		}
	})
}

func TestAHangUpWithNoUsableAnswerPaysForWhatIsKnown(t *testing.T) {
	r := hangsUpBeforeUsage(t, setup{}, "gen-1")
	r.provider.Record("gen-1", "-1")
	r.runLookups()
	relaytest.Eventually(t, "it has asked again", func() bool { return r.provider.Lookups() >= 2 })
	r.elapsed.Add(int64(wallet.HoldLifetime))
	r.wantSettled(168)
}

func TestAHangUpBeforeTheHeadersIsStillLookedUp(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	gone := make(chan struct{})
	r := newRig(t, setup{timing: func(t *timing) { t.grace = relaytest.Patience }}, func(call *relaytest.Call) {
		hangUp()
		<-gone
		call.W.Header().Set("X-Generation-Id", "gen-1")
		call.Send()
		call.WaitForHangUp()
	})
	r.provider.Record("gen-1", "0.002")
	r.runLookups()
	r.Post(ctx, ask)
	close(gone)
	r.waitSettled(800)
}

func TestAHangUpOnAProviderThatNeverAnswersIsFree(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	r := newRig(t, setup{timing: func(t *timing) { t.grace = time.Millisecond }}, func(call *relaytest.Call) {
		hangUp()
		call.WaitForHangUp()
	})
	r.Post(ctx, ask)
	r.waitSettled(0)
}

type panicsOnText struct{ http.ResponseWriter }

func (p panicsOnText) Unwrap() http.ResponseWriter { return p.ResponseWriter }

func (p panicsOnText) Write(events []byte) (int, error) {
	if strings.Contains(string(events), "text_delta") {
		panic("a fault in the handler")
	}
	return p.ResponseWriter.Write(events)
}

func TestAPanicEndsTheHoldAndFreesTheStream(t *testing.T) {
	r := newRig(t, setup{
		config: func(c *Config) { c.MaxStreams = 1 },
		wrap:   func(w http.ResponseWriter) http.ResponseWriter { return panicsOnText{w} },
	}, func(call *relaytest.Call) {
		call.Send(start, delta(strings.Repeat("x", 600)))
		call.WaitForHangUp()
	})
	for range 2 {
		if answer := r.post(ask); answer.Status != http.StatusOK || answer.Err == nil {
			t.Errorf("got %+v, want a broken stream", answer)
		}
	}
	r.wantSettled(2 * 168)
}

func TestWhileTheDatabaseIsAway(t *testing.T) {
	postgres := databasetest.StartPostgres(t)
	finish := make(chan struct{})
	r := newRig(t, setup{db: databasetest.Open(t, database.Config{URL: postgres.URL})}, func(call *relaytest.Call) {
		call.Send(start)
		<-finish
		call.Send(ending(`{"output_tokens":100}`))
	})
	running := r.openUntil(start)
	postgres.Stop(t)
	if answer := r.post(ask); answer.Status != http.StatusServiceUnavailable {
		t.Errorf("a new request got %+v", answer)
	}
	close(finish)
	if reply, err := messages.ReadReply(running, messages.Listener{}); err != nil || reply.StopReason != "end_turn" {
		t.Errorf("the running stream ended with %+v, %v", reply, err)
	}
	postgres.Start(t)
	relaytest.Eventually(t, "the database is back", func() bool { return r.wallet.Reconcile(t.Context()) == nil })
	r.wantSettled(168)
	if len(r.provider.Calls()) != 1 || !strings.Contains(r.log.String(), "delayed") {
		t.Errorf("%d calls, and the log is:\n%s", len(r.provider.Calls()), r.log.String())
	}
}
