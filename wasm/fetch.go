//go:build js && wasm

package main

import (
	"context"
	"io"
	"strings"

	"github.com/hack-pad/safejs"

	"github.com/aesthetic-computer/aesel/session/client"
)

// fetchTransport sends requests with fetch.
type fetchTransport struct{}

func (fetchTransport) Do(ctx context.Context, request client.Request) (*client.Response, error) {
	options, err := fetchOptions(ctx, request)
	if err != nil {
		return nil, err
	}
	response, err := awaitCall(ctx, safejs.Global(), "fetch", request.URL, options)
	if err != nil {
		return nil, err
	}
	answer := &client.Response{Status: intField(response, "status"), Body: io.NopCloser(strings.NewReader(""))}
	if body, hasBody := field(response, "body"); hasBody {
		reader, err := body.Call("getReader")
		if err != nil {
			return nil, err
		}
		// The client ends ctx when it closes the body, and that aborts the fetch.
		answer.Body = io.NopCloser(&streamReader{ctx: ctx, reader: reader})
	}
	return answer, nil
}

func fetchOptions(ctx context.Context, request client.Request) (map[string]any, error) {
	signal, err := abortWith(ctx)
	if err != nil {
		return nil, err
	}
	headers := map[string]any{}
	for name, value := range request.Header {
		headers[name] = value
	}
	options := map[string]any{
		"method": request.Method, "headers": headers, "signal": safejs.Unsafe(signal),
		"cache": "no-store", "credentials": "omit",
	}
	if request.Body == nil {
		return options, nil
	}
	body, err := construct("Uint8Array", len(request.Body))
	if err == nil {
		_, err = safejs.CopyBytesToJS(body, request.Body)
	}
	options["body"] = safejs.Unsafe(body)
	return options, err
}

// streamReader reads a ReadableStream.
type streamReader struct {
	ctx    context.Context
	reader safejs.Value
	unread []byte
}

func (r *streamReader) Read(into []byte) (int, error) {
	for len(r.unread) == 0 {
		result, err := awaitCall(r.ctx, r.reader, "read")
		if err != nil {
			return 0, err
		}
		chunk, more := field(result, "value")
		if !more {
			return 0, io.EOF
		}
		if r.unread, err = bytesOf(chunk); err != nil {
			return 0, err
		}
	}
	n := copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
