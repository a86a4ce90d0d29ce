package relaytest

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Key is the provider's key in every test.
const Key = "sk-or-not-a-real-key"

// Patience is how long a test waits for something that should happen at once.
const Patience = time.Minute

// Caller posts inference requests to one server.
type Caller struct {
	URL, Token string
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 128}}

// Open returns once the headers have come. headers are pairs of name and value.
func (c Caller) Open(ctx context.Context, body string, headers ...string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/api/easel-inference", strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.GetBody = nil // or net/http would send a request with an Idempotency-Key again by itself
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return client.Do(request)
}

// Answer is a whole response, or as much of it as came before Err.
type Answer struct {
	Status int
	Header http.Header
	Body   string
	Err    error
}

// Code is the code of a refusal.
func (a Answer) Code() string { return gjson.Get(a.Body, "error.code").Str }

// Post reads the answer to its end.
func (c Caller) Post(ctx context.Context, body string, headers ...string) Answer {
	response, err := c.Open(ctx, body, headers...)
	if err != nil {
		return Answer{Err: err}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Answer{response.StatusCode, response.Header, string(text), err}
}

// Eventually fails the test unless the condition comes true.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
