// Package nethttp is the client's transport outside WASM.
package nethttp

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/aesthetic-computer/aesel/session/client"
)

// Transport sends requests with an http.Client; the zero value uses the default one.
type Transport struct{ Client http.Client }

// Do implements client.Transport.
func (t *Transport) Do(ctx context.Context, request client.Request) (*client.Response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	for name, value := range request.Header {
		outgoing.Header.Set(name, value)
	}
	if request.Header["Idempotency-Key"] != "" {
		outgoing.GetBody = nil // or net/http would take the key as leave to send it again
	}
	sender := t.Client
	sender.CheckRedirect = keepTokenAtOrigin
	response, err := sender.Do(outgoing) //nolint:bodyclose // the caller closes it
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, failed.Err // without the address, which may hold an upload grant
	}
	if err != nil {
		return nil, err
	}
	return &client.Response{Status: response.StatusCode, Body: response.Body}, nil
}

const maxRedirects = 10

// keepTokenAtOrigin does what a browser does. By itself, net/http would pass the token on to another
// port, to a subdomain, and from https to http.
func keepTokenAtOrigin(next *http.Request, earlier []*http.Request) error {
	if len(earlier) >= maxRedirects {
		return errors.New("too many redirects")
	}
	if first := earlier[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		next.Header.Del("Authorization")
	}
	return nil
}
