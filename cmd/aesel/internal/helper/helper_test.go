package helper

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

func TestOnlyANativeHostWithTheTokenIsAnswered(t *testing.T) {
	h := serve(t, offering(t, untilInterrupted))
	port := h.URL[strings.LastIndex(h.URL, ":"):]
	for name, c := range map[string]struct {
		status int
		adjust func(*http.Request)
	}{
		"as the file says":  {200, func(r *http.Request) { r.URL.Path = "" }},
		"as localhost":      {200, func(r *http.Request) { r.Host = "localhost" + port }},
		"no token":          {401, func(r *http.Request) { r.Header.Del("Authorization") }},
		"a wrong token":     {401, func(r *http.Request) { r.Header.Set("Authorization", "Bearer x"+h.Token) }},
		"its own origin":    {401, func(r *http.Request) { r.Header.Set("Origin", h.URL) }},
		"a null origin":     {401, func(r *http.Request) { r.Header.Set("Origin", "null") }},
		"an empty origin":   {401, func(r *http.Request) { r.Header.Set("Origin", "") }},
		"a rebound name":    {401, func(r *http.Request) { r.Host = "127.0.0.1.example" + port }},
		"another verb":      {404, func(r *http.Request) { r.Method = "PUT" }},
		"some other folder": {404, func(r *http.Request) { r.URL.Path = "/other" }},
	} {
		status, answer, err := h.post(t.Context(), []byte(`{"method":"capabilities"}`), c.adjust)
		if err != nil || status != c.status || answer.Get("result").Exists() != (status == 200) {
			t.Errorf("%s: %d %s %v", name, status, answer, err)
		}
	}
}

func TestItListensOnlyOnLoopback(t *testing.T) {
	for address, want := range map[string]bool{"127.0.0.1:0": true, "[::1]:8776": true, "localhost:1": true, ":8776": false, "0.0.0.0:1": false, "[::]:1": false, "127.0.0.1": false} {
		if isLoopback(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
	err := New(offering(t, nil)).Serve(t.Context(), "no port", filepath.Join(t.TempDir(), "c"), nil)
	if err == nil || !strings.Contains(err.Error(), "only on loopback") {
		t.Error(err)
	}
}

func TestTheConnectionFileIsPrivateAndGoesWithTheHelper(t *testing.T) {
	var ended atomic.Bool
	h := serve(t, offering(t, func(ctx context.Context, _ provider.Turn, _ provider.Sink) error {
		<-ctx.Done()
		ended.Store(true)
		return ctx.Err()
	}))
	if info, err := os.Stat(h.file); err != nil || h.Schema != 1 || (runtime.GOOS != "windows" && info.Mode().Perm() != 0o600) {
		t.Errorf("%v %v %v", h.Schema, info, err)
	}
	h.must("configure", setup("s"))
	h.must("turn", prompt("s", "o"))
	h.stop()
	if _, err := os.Stat(h.file); !errors.Is(err, os.ErrNotExist) || !ended.Load() {
		t.Errorf("the file: %v; the turn ended: %v", err, ended.Load())
	}
}

func TestATurnsEvents(t *testing.T) {
	turns := make(chan provider.Turn, 2)
	h := serve(t, offering(t, func(ctx context.Context, turn provider.Turn, sink provider.Sink) error {
		turns <- turn
		if turn.Resume != "" {
			return problem.New("broken", "It broke.")
		}
		sink.Remember("thread")
		sink.Text(string(sink.Approve(ctx, provider.Approval{ID: "a", Title: "May I?", Detail: "rm"})))
		return sink.Source("// new")
	}))
	configured := h.must("configure", object{"sessionID": "s", "provider": "fake", "model": "m", "source": "// old", "context": "before"})
	if want := `{"sessionID":"s","sequence":0,"provider":"fake","model":"m"}`; configured.Raw != want {
		t.Error(configured)
	}
	if begun := h.must("turn", prompt("s", "o")); begun.Get("status").Str != "running" || begun.Get("startedAt").Int() == 0 {
		t.Error(begun)
	}
	if waiting := h.until("approvals.0").Get("approvals"); waiting.Raw != `[{"id":"a","title":"May I?","detail":"rm"}]` {
		t.Error(waiting)
	}
	h.refused("busy", "configure", setup("s"))
	h.refused("busy", "turn", prompt("s", "other"))
	h.refused("not_found", "approval", object{"sessionID": "s", "operationID": "other", "id": "a", "decision": "accept"})
	h.refused("bad_call", "approval", object{"sessionID": "s", "operationID": "o", "id": "a", "decision": "yes"})
	always := object{"sessionID": "s", "operationID": "o", "id": "a", "decision": "always"}
	h.must("approval", always)
	h.refused("not_found", "approval", always)
	want := `[{"sequence":1,"operationID":"o","type":"approval","id":"a","title":"May I?","detail":"rm"},` +
		`{"sequence":2,"operationID":"o","type":"notification","method":"item/agentMessage/delta","params":{"itemId":"o/0","delta":"always"}},` +
		`{"sequence":3,"operationID":"o","type":"source","source":"// new","hash":"` + preview.Hash("// new") + `"},` +
		`{"sequence":4,"operationID":"o","type":"done","status":"completed"}]`
	if got := h.until(done).Get("events").Raw; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	// A host that knows nothing of resume goes on with the same conversation.
	h.must("configure", setup("s"))
	h.must("turn", prompt("s", "second"))
	h.until(`events.#(type=="error")`)
	if got := h.must("events", prompt("s", "second")).Get("events.#.[type,message,error]").Raw; got != `[["error","It broke."],["done","It broke."]]` {
		t.Error(got)
	}
	if first, second := <-turns, <-turns; first.Source != "// old" || first.Model != "m" || provider.Recap(first.Earlier) != "before" || second.Resume != "thread" {
		t.Errorf("%+v\n%+v", first, second)
	}
}

func TestAnOperationNeverRunsTwice(t *testing.T) {
	var runs atomic.Int32
	config := offering(t, func(context.Context, provider.Turn, provider.Sink) error {
		runs.Add(1)
		return nil
	})
	h := serve(t, config)
	h.must("configure", setup("s"))
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			if _, err := h.call(t.Context(), "turn", prompt("s", "once")); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	startedAt := h.until(done).Get("operation.startedAt").Int()
	h.must("interrupt", prompt("s", "overtaken"))
	if err := h.helper.ledger.record("s", rpc.Operation{ID: "crashed", Status: rpc.Running}); err != nil {
		t.Fatal(err)
	}
	repeat := func() {
		t.Helper()
		h.must("configure", setup("s"))
		for id, want := range map[string]string{"once": "completed", "overtaken": "interrupted", "crashed": "failed"} {
			got := h.must("turn", prompt("s", id))
			if got.Get("status").Str != want || runs.Load() != 1 || (id == "once" && got.Get("startedAt").Int() != startedAt) {
				t.Errorf("%s: %s after %d runs", id, got, runs.Load())
			}
		}
	}
	repeat()
	h.stop()
	h = serve(t, config)
	repeat()
}

func TestTurnsNeedAnAccountAndCapabilitiesDoNot(t *testing.T) {
	var signedOut atomic.Bool
	signedOut.Store(true)
	config := offering(t, untilInterrupted)
	config.Verify = func(context.Context) error {
		if signedOut.Load() {
			return problem.New("signed_out", "Sign in.")
		}
		return nil
	}
	h := serve(t, config)
	h.must("capabilities", nil)
	h.must("configure", setup("s"))
	h.refused("signed_out", "turn", prompt("s", "o"))
	signedOut.Store(false)
	h.must("turn", prompt("s", "o"))
	signedOut.Store(true)
	h.must("interrupt", prompt("s", "o"))
	if status := h.until(done).Get(done + ".status").Str; status != "interrupted" {
		t.Error(status)
	}
}

func TestBadCallsAreRefused(t *testing.T) {
	h := serve(t, offering(t, untilInterrupted))
	h.refused("bad_call", "launch", nil)
	h.refused("bad_call", "events", nil)
	h.refused("bad_call", "events", object{"sessionID": 7})
	h.refused("bad_call", "turn", object{"sessionID": "s", "text": "go"})
	h.refused("bad_call", "turn", object{"sessionID": "s", "operationID": "o", "text": " "})
	h.refused("bad_call", "configure", setup(strings.Repeat("s", maxNameBytes+1)))
	h.refused("not_configured", "turn", prompt("s", "o"))
	h.refused("unknown_provider", "configure", object{"sessionID": "s", "provider": "other"})
	h.refused("too_long", "configure", object{"sessionID": "s", "provider": "fake", "source": strings.Repeat("x", 100_001)})
	h.refused("too_large", "configure", object{"context": strings.Repeat("x", maxRequestBytes)})
}

func TestSessionsAndTurnsAreBounded(t *testing.T) {
	h := serve(t, offering(t, untilInterrupted))
	for i := range maxSessions + 2 {
		id := fmt.Sprint(i)
		h.must("configure", setup(id))
		if i < maxRunning {
			h.must("turn", prompt(id, "o"))
		}
	}
	h.refused("busy", "turn", prompt(fmt.Sprint(maxSessions), "o"))
	h.refused("not_configured", "turn", prompt(fmt.Sprint(maxRunning), "o"))
	if running := h.must("events", prompt("0", "o")); running.Get("operation.status").Str != "running" {
		t.Errorf("a running session made way: %s", running)
	}
}

func TestATurnThatNobodyFollowsIsStopped(t *testing.T) {
	stopped := make(chan struct{})
	config := offering(t, func(ctx context.Context, _ provider.Turn, sink provider.Sink) error {
		defer close(stopped)
		sink.Approve(ctx, provider.Approval{ID: "a"})
		return ctx.Err()
	})
	config.Patience = time.Millisecond
	h := serve(t, config)
	h.must("configure", setup("s"))
	h.must("turn", prompt("s", "o"))
	<-stopped
	if news := h.until(done); news.Get("operation.status").Str != "interrupted" || news.Get("approvals.#").Int() != 0 {
		t.Error(news)
	}
}

func TestALinkLeftAsThePieceIsNotFollowed(t *testing.T) {
	config := offering(t, nil)
	h := serve(t, config)
	h.must("configure", setup("../s"))
	file, other := filepath.Join(config.Dir, "pieces", fileName("../s"), "piece.mjs"), filepath.Join(t.TempDir(), "other")
	if err := errors.Join(os.WriteFile(other, []byte("kept"), 0o600), os.Remove(file), os.Symlink(other, file)); err != nil {
		t.Fatal(err)
	}
	h.must("configure", setup("../s"))
	if text, _ := os.ReadFile(other); string(text) != "kept" {
		t.Errorf("the link's target is now %q", text)
	}
}

// FuzzCalls sends a series of calls, one a line.
func FuzzCalls(f *testing.F) {
	f.Add(`{"method":"configure","params":{"sessionID":"s","provider":"fake","source":"a","resume":"r"}}
{"method":"turn","params":{"sessionID":"s","operationID":"o","text":"go"}}
{"method":"events","params":{"sessionID":"s","after":-9223372036854775808,"wait":true}}
{"method":"approval","params":{"sessionID":"s","operationID":"o","id":"a","decision":"accept"}}
{"method":"interrupt","params":{"sessionID":"s","operationID":"o"}}
{"method":"turn","params":{"sessionID":"s","operationID":"o","text":"go"}}
{"method":"events","params":{"sessionID":"s","after":9223372036854775807}}`)
	f.Add(`{"method":"capabilities","params":null}` + "\n[]\nnull")
	f.Fuzz(func(t *testing.T, calls string) {
		var ran sync.Map
		h := New(offering(t, func(ctx context.Context, turn provider.Turn, sink provider.Sink) error {
			if _, again := ran.LoadOrStore([2]string{turn.NotebookID, turn.ID}, true); again {
				t.Errorf("%q ran twice", turn.ID)
			}
			sink.Text(string(sink.Approve(ctx, provider.Approval{ID: "a"})))
			return nil
		}))
		defer h.Close()
		hungUp, hangUp := context.WithCancel(t.Context())
		hangUp()
		for call := range strings.Lines(calls) {
			request, response := httptest.NewRequestWithContext(hungUp, "POST", "http://127.0.0.1:1/rpc", strings.NewReader(call)), httptest.NewRecorder()
			request.RemoteAddr = "127.0.0.1:2"
			request.Header.Set("Authorization", "Bearer "+h.token)
			h.ServeHTTP(response, request)
			answer := gjson.Parse(response.Body.String())
			answered, refused := response.Code == 200 && answer.Get("result").IsObject(), response.Code == 400 && answer.Get("error").Str != ""
			if !answered && !refused {
				t.Errorf("%s: %d %s", call, response.Code, answer)
			}
		}
	})
}
