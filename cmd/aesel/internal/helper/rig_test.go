package helper

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

type object = map[string]any

// fake is a provider that does whatever a test says.
type fake func(context.Context, provider.Turn, provider.Sink) error

func (fake) ID() string { return "fake" }

func (f fake) Run(ctx context.Context, turn provider.Turn, sink provider.Sink) error {
	return f(ctx, turn, sink)
}

func untilInterrupted(ctx context.Context, _ provider.Turn, _ provider.Sink) error {
	<-ctx.Done()
	return ctx.Err()
}

func signedIn(context.Context) error { return nil }

func offering(t testing.TB, run fake) Config {
	return Config{Dir: t.TempDir(), Verify: signedIn, Vendors: []Vendor{{
		Describe: func() rpc.Provider { return rpc.Provider{ID: "fake", Available: true} },
		New:      func(string) provider.Provider { return run },
	}}}
}

// host calls a helper as a native app would, knowing only its connection file.
type host struct {
	Connection
	t      *testing.T
	helper *Helper
	file   string
	stop   func()
}

func serve(t *testing.T, config Config) *host {
	t.Helper()
	h := &host{t: t, helper: New(config), file: filepath.Join(t.TempDir(), "new", "connection.json")}
	ctx, cancel := context.WithCancel(context.Background())
	ready, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		if err := h.helper.Serve(ctx, "127.0.0.1:0", h.file, func(string) { close(ready) }); err != nil {
			t.Error(err)
		}
	}()
	h.stop = func() {
		cancel()
		<-stopped
	}
	t.Cleanup(h.stop)
	select {
	case <-ready:
	case <-stopped:
	}
	data, _ := os.ReadFile(h.file)
	if err := json.Unmarshal(data, &h.Connection); err != nil {
		t.Fatal(err)
	}
	return h
}

func (h *host) post(ctx context.Context, body []byte, adjust func(*http.Request)) (int, gjson.Result, error) {
	request, _ := http.NewRequestWithContext(ctx, "POST", h.URL+"/rpc", bytes.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+h.Token)
	request.Close = true
	adjust(request)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, gjson.Result{}, err
	}
	defer response.Body.Close()
	var answer bytes.Buffer
	_, err = answer.ReadFrom(response.Body)
	return response.StatusCode, gjson.Parse(answer.String()), err
}

func (h *host) call(ctx context.Context, method string, params any) (json.RawMessage, error) {
	body, _ := json.Marshal(object{"method": method, "params": params})
	status, answer, err := h.post(ctx, body, func(*http.Request) {})
	if err == nil && status != http.StatusOK {
		err = &problem.Problem{Code: answer.Get("code").Str, Message: answer.Get("error").Str, Status: status}
	}
	return json.RawMessage(answer.Get("result").Raw), err
}

func (h *host) must(method string, params object) gjson.Result {
	h.t.Helper()
	result, err := h.call(h.t.Context(), method, params)
	if err != nil {
		h.t.Fatalf("%s: %v", method, err)
	}
	return gjson.ParseBytes(result)
}

func (h *host) refused(code, method string, params object) {
	h.t.Helper()
	if _, err := h.call(h.t.Context(), method, params); !problem.Is(err, code) || problem.Status(err) != http.StatusBadRequest {
		h.t.Errorf("%s: got %v, want %s", method, err, code)
	}
}

func setup(sessionID string) object {
	return object{"sessionID": sessionID, "provider": "fake", "source": "// piece"}
}

func prompt(sessionID, operationID string) object {
	return object{"sessionID": sessionID, "operationID": operationID, "text": "go"}
}

// until waits for the events of session "s" to have something at path, and gives its whole log.
func (h *host) until(path string) gjson.Result {
	h.t.Helper()
	for after := int64(0); ; {
		news := h.must("events", object{"sessionID": "s", "after": after, "wait": true})
		if news.Get(path).Exists() {
			return h.must("events", object{"sessionID": "s", "after": 0})
		}
		if news.Get("operation.status").Str != rpc.Running {
			h.t.Fatalf("the turn ended without %s: %s", path, news)
		}
		after = news.Get("sequence").Int()
	}
}

const done = `events.@reverse.#(type=="done")`
