package client

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/session/problem"
)

const (
	headerTimeout  = 45 * time.Second
	idleTimeout    = 60 * time.Second
	maxAnswerBytes = 256 << 20 // an account's export is the largest answer
	maxErrorBytes  = 64 << 10
)

// Transport sends one HTTP request, following redirects and never from a cache. It stands in for
// net/http, which would nearly double the size of the WASM core.
type Transport interface {
	// Do returns once the headers have come. Ending ctx also ends the body.
	Do(ctx context.Context, request Request) (*Response, error)
}

// Request is an HTTP request.
type Request struct {
	Method string
	URL    string
	Header map[string]string
	Body   []byte
}

// Response is an HTTP response. The caller closes Body.
type Response struct {
	Status int
	Body   io.ReadCloser
}

var errTimeout = problem.New("timeout", "The server stopped answering. Nothing was sent again; try once more.")

// open sends a request once, and gives the body of a 2xx answer.
func (c *Client) open(ctx context.Context, request Request) (io.ReadCloser, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	body := &watchedBody{ctx: ctx, cancel: cancel, timer: time.AfterFunc(headerTimeout, func() { cancel(errTimeout) })}
	response, err := c.transport.Do(ctx, request)
	if err != nil {
		defer body.release()
		return nil, body.explain(err, "The server at "+c.site+" could not be reached")
	}
	body.source = response.Body
	if response.Status/100 != 2 {
		defer body.Close()
		text, _ := io.ReadAll(io.LimitReader(body, maxErrorBytes)) // the status is enough without it
		return nil, refusal(response.Status, text)
	}
	return body, nil
}

// fetch sends a request once, and reads the whole of a 2xx answer.
func (c *Client) fetch(ctx context.Context, request Request) ([]byte, error) {
	body, err := c.open(ctx, request)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	answer, err := io.ReadAll(io.LimitReader(body, maxAnswerBytes+1))
	if len(answer) > maxAnswerBytes {
		return nil, problem.New("too_large", "The server's answer is over %d MiB.", maxAnswerBytes>>20)
	}
	return answer, err
}

// watchedBody gives up when bytes stop coming.
type watchedBody struct {
	source io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
}

func (b *watchedBody) Read(into []byte) (int, error) {
	b.timer.Reset(idleTimeout)
	n, err := b.source.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.explain(err, "The connection to the server broke")
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.release()
	return b.source.Close()
}

func (b *watchedBody) release() {
	b.timer.Stop()
	b.cancel(nil)
}

func (b *watchedBody) explain(err error, what string) error {
	if b.ctx.Err() != nil {
		return context.Cause(b.ctx)
	}
	return problem.New("network", "%s (%v). Check the connection, then try again.", what, err)
}

// statusCodes name the refusals of a server that gives no code of its own.
var statusCodes = map[int]string{
	400: "bad_request", 401: "unauthorized", 402: "cannot_pay", 403: "forbidden", 404: "not_found",
	409: "conflict", 429: "rate_limited", 502: "provider_unreachable", 503: "unavailable",
}

// refusal reads an error in any of the shapes that the routes use.
func refusal(status int, body []byte) *problem.Problem {
	refused := problem.New("server_error", "The server answered with status %d. Try again shortly.", status)
	refused.Status = status
	if code, known := statusCodes[status]; known {
		refused.Code = code
	}
	if code := firstText(body, "error.code", "code"); code != "" {
		refused.Code = code
	}
	if message := firstText(body, "error.message", "error", "message"); message != "" {
		refused.Message = message
	}
	return refused
}

func firstText(body []byte, paths ...string) string {
	for _, path := range paths {
		if text := gjson.GetBytes(body, path).Str; text != "" {
			return text
		}
	}
	return ""
}
