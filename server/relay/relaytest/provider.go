// Package relaytest has what the relay's tests and benchmarks share: a stand-in provider, a caller,
// and the real binary as a child process. Everything in it stays on loopback.
package relaytest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Call is one request that a Provider is answering.
type Call struct {
	Request *http.Request
	Body    string
	W       http.ResponseWriter
}

// Send writes each part and flushes it. With no parts it sends just the headers.
func (c *Call) Send(parts ...string) {
	c.W.Header().Set("Content-Type", "text/event-stream")
	if len(parts) == 0 {
		parts = []string{""}
	}
	for _, part := range parts {
		_, _ = io.WriteString(c.W, part) // the relay may have hung up
		c.W.(http.Flusher).Flush()
	}
}

// WaitForHangUp returns when the relay has closed the connection.
func (c *Call) WaitForHangUp() { <-c.Request.Context().Done() }

// Provider stands in for OpenRouter.
type Provider struct {
	URL string

	mu      sync.Mutex
	calls   []*Call
	costs   map[string]string
	lookups int
}

// NewProvider answers each Messages request with answer.
func NewProvider(t testing.TB, answer func(*Call)) *Provider {
	p := &Provider{costs: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/generation", p.serveGeneration)
	mux.HandleFunc("POST /v1/messages", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		call := &Call{Request: r, Body: string(body), W: w}
		p.mu.Lock()
		p.calls = append(p.calls, call)
		p.mu.Unlock()
		answer(call)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	p.URL = server.URL
	return p
}

// Calls are the Messages requests so far.
func (p *Provider) Calls() []*Call {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.calls)
}

// Record makes a generation's cost known. Until then, asking for it gives 404.
func (p *Provider) Record(generation, costJSON string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.costs[generation] = costJSON
}

// Lookups counts the questions about generations.
func (p *Provider) Lookups() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lookups
}

func (p *Provider) serveGeneration(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lookups++
	cost, known := p.costs[r.URL.Query().Get("id")]
	if !known || r.Header.Get("Authorization") != "Bearer "+Key {
		http.NotFound(w, r)
		return
	}
	fmt.Fprintf(w, `{"data":{"total_cost":%s,"cancelled":true,"native_tokens_prompt":1000,"native_tokens_completion":77}}`, cost)
}
