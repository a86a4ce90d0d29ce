package relay

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/server/wallet"
	"github.com/aesthetic-computer/aesel/session/messages"
)

const (
	prompt = "a private lighthouse"
	// At the default model's prices a token in costs 0.12 braincells and a token out 0.48.
	ask = `{"max_tokens":10000,"messages":[{"role":"user","content":"` + prompt + `"}]}`
	// Its 62 bytes of messages bound the input at 78 + 4096 tokens.
	askHold = 5301
	// A stream that starts with this has used 120 braincells.
	start = "event: message_start\ndata: " +
		`{"type":"message_start","message":{"usage":{"input_tokens":1000,"output_tokens":1}}}` + "\n\n"
)

func delta(text string) string {
	return messages.FormatEvent("content_block_delta", `"index":0,"delta":{"type":"text_delta","text":"`+text+`"}`)
}

func ending(usage string) string { return messages.EndEvents("end_turn", usage) }

func sending(parts ...string) func(*relaytest.Call) {
	return func(call *relaytest.Call) { call.Send(parts...) }
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// rig is a relay with a real wallet, on a real socket, before a stand-in provider.
type rig struct {
	relaytest.Caller
	t        *testing.T
	db       *database.DB
	provider *relaytest.Provider
	wallet   *wallet.Wallet
	relay    *Relay
	registry *prometheus.Registry
	log      lockedBuffer
	elapsed  atomic.Int64 // on the wallet's clock
}

// setup is what a test may change. The zero value suits most.
type setup struct {
	db        *database.DB
	freeDaily int64
	config    func(*Config)
	timing    func(*timing)
	wrap      func(http.ResponseWriter) http.ResponseWriter
}

func newRig(t *testing.T, s setup, answer func(*relaytest.Call)) *rig {
	t.Helper()
	r := &rig{t: t, db: s.db, provider: relaytest.NewProvider(t, answer), registry: prometheus.NewRegistry()}
	if r.db == nil {
		r.db = databasetest.SQLite(t)
	}
	if s.freeDaily == 0 {
		s.freeDaily = wallet.DefaultFreeDaily
	}
	log := slog.New(slog.NewTextHandler(&r.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	now := func() time.Time {
		return time.Date(2026, 10, 1, 12, 0, 0, 0, time.UTC).Add(time.Duration(r.elapsed.Load()))
	}
	var err error
	if r.wallet, err = wallet.New(t.Context(), wallet.Config{DB: r.db, Log: log, Now: now, FreeDaily: s.freeDaily}); err != nil {
		t.Fatal(err)
	}
	config := Config{Wallet: r.wallet, UpstreamURL: r.provider.URL, Key: relaytest.Key, Log: log, Metrics: r.registry}
	if s.config != nil {
		s.config(&config)
	}
	if r.relay, err = New(config); err != nil {
		t.Fatal(err)
	}
	r.relay.timing.lookupInterval = 5 * time.Millisecond
	if s.timing != nil {
		s.timing(&r.relay.timing)
	}

	// The token stands for the caller, as "account/handle".
	route := r.relay.Routes()[0]
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		account, handle, _ := strings.Cut(strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "), "/")
		if s.wrap != nil {
			w = s.wrap(w)
		}
		if err := route.Serve(w, request, api.Caller{Account: account, Handle: handle}); err != nil {
			api.WriteError(w, request, log, route.Errors, err)
		}
	}))
	server.Config.ErrorLog = slog.NewLogLogger(log.Handler(), slog.LevelError)
	server.Listener = GatherWrites(server.Config, server.Listener)
	server.Start()
	r.Caller = relaytest.Caller{URL: server.URL, Token: "account/secret-token"}
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
		r.checkBooksAndLog()
	})
	return r
}

// checkBooksAndLog runs after every test, whatever it was about.
func (r *rig) checkBooksAndLog() {
	if report, err := wallet.Audit(context.Background(), r.db); err != nil || !report.Balanced() {
		r.t.Errorf("audit: %v, %v", report, err)
	}
	for _, secret := range []string{relaytest.Key, prompt, "secret-token"} {
		if strings.Contains(r.log.String(), secret) {
			r.t.Errorf("the log has %q:\n%s", secret, r.log.String())
		}
	}
}

func (r *rig) runLookups() {
	var running sync.WaitGroup
	running.Go(func() { r.relay.Run(r.t.Context()) })
	r.t.Cleanup(running.Wait)
}

func (r *rig) post(body string, headers ...string) relaytest.Answer {
	return r.Post(r.t.Context(), body, headers...)
}

// openUntil starts a stream and reads it as far as text. Closing the result hangs up.
func (r *rig) openUntil(text string) io.ReadCloser {
	r.t.Helper()
	response, err := r.Open(r.t.Context(), ask)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { response.Body.Close() })
	var seen []byte
	for one := make([]byte, 1); !bytes.HasSuffix(seen, []byte(text)); seen = append(seen, one...) {
		if _, err := io.ReadFull(response.Body, one); err != nil {
			r.t.Fatalf("the stream ended with %v after %q", err, seen)
		}
	}
	return response.Body
}

func (r *rig) balance() wallet.Balance {
	r.t.Helper()
	balance, err := r.wallet.Balance(r.t.Context(), "account")
	if err != nil {
		r.t.Fatal(err)
	}
	return balance
}

// wantSettled does not wait: the charge must be in by the time a stream has closed.
func (r *rig) wantSettled(charged int64) {
	r.t.Helper()
	if got := r.balance(); got.Used != charged || got.Held != 0 {
		r.t.Errorf("charged %d with %d held, want %d with none held", got.Used, got.Held, charged)
	}
}

func (r *rig) waitSettled(charged int64) {
	r.t.Helper()
	relaytest.Eventually(r.t, "the hold ends", func() bool { return r.balance().Held == 0 })
	r.wantSettled(charged)
}

func (r *rig) waitDeferred() {
	r.t.Helper()
	relaytest.Eventually(r.t, "the hold awaits its cost", func() bool {
		awaiting, _ := r.wallet.Awaiting(r.t.Context())
		return len(awaiting) == 1
	})
}

// failureIn is the error event that a stream ends with, as the session would read it.
func failureIn(stream string) messages.StreamError {
	_, err := messages.ReadReply(strings.NewReader(stream), messages.Listener{})
	if failure, ok := errors.AsType[*messages.StreamError](err); ok {
		return *failure
	}
	return messages.StreamError{}
}
