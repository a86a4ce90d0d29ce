package session_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/messages"
	"github.com/aesthetic-computer/aesel/session/messages/messagestest"
)

const siteURL = "https://site.test"

// fakeSite is a server in memory, so that these tests also run under js/wasm and on a fake clock.
type fakeSite struct {
	mu       sync.Mutex
	onlyAC   bool // it has none of Aesel's additions
	accounts map[string]client.Account
	replies  []reply
	requests []messages.Request
	calls    []string
	pieces   map[string]publicPiece
	uploads  []string
	// before may hold up a call, or answer it with a status.
	before func(call string) int
}

type publicPiece struct{ source, notebook string }

// reply writes one inference stream.
type reply func(ctx context.Context, stream io.Writer)

func streaming(text string) reply {
	return func(_ context.Context, stream io.Writer) { _, _ = io.WriteString(stream, text) }
}

func replyWith(blocks ...messages.Block) reply { return streaming(messagestest.Stream(blocks...)) }

// hanging sends the blocks, and then nothing more.
func hanging(blocks ...messages.Block) reply {
	return func(ctx context.Context, stream io.Writer) {
		_, _ = io.WriteString(stream, strings.Join(messagestest.Events(blocks...), ""))
		<-ctx.Done()
	}
}

// after does something while the model is thinking.
func after(meanwhile func(), next reply) reply {
	return func(ctx context.Context, stream io.Writer) {
		meanwhile()
		next(ctx, stream)
	}
}

func write(source string) messages.Block {
	return messagestest.Call("write_piece", map[string]string{"source": source, "note": "a change"})
}

func edit(search, replace string) messages.Block {
	return messagestest.Call("edit_piece", map[string]any{"edits": []map[string]string{{"search": search, "replace": replace}}})
}

func newSite() *fakeSite {
	return &fakeSite{
		accounts: map[string]client.Account{
			"token-a": {Subject: "sub|a", Handle: "a", EmailVerified: true},
			"token-b": {Subject: "sub|b", Handle: "b", EmailVerified: true},
		},
		pieces: map[string]publicPiece{},
	}
}

func (f *fakeSite) with(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *fakeSite) queue(replies ...reply) {
	f.with(func() { f.replies = append(f.replies, replies...) })
}

func (f *fakeSite) intercept(before func(call string) int) { f.with(func() { f.before = before }) }

// refuse answers calls that start with prefix with a status.
func (f *fakeSite) refuse(prefix string, status int) {
	f.intercept(func(call string) int {
		if strings.HasPrefix(call, prefix) {
			return status
		}
		return 0
	})
}

// slow makes every call take a while.
func (f *fakeSite) slow(by time.Duration) {
	f.intercept(func(string) int {
		time.Sleep(by)
		return 0
	})
}

func (f *fakeSite) count(prefix string) (n int) {
	f.with(func() {
		for _, call := range f.calls {
			if strings.HasPrefix(call, prefix) {
				n++
			}
		}
	})
	return n
}

func (f *fakeSite) uploaded() (sources []string) {
	f.with(func() { sources = slices.Clone(f.uploads) })
	return sources
}

func (f *fakeSite) inferences() (requests []messages.Request) {
	f.with(func() { requests = slices.Clone(f.requests) })
	return requests
}

func answer(status int, body any) (*client.Response, error) {
	text, isText := body.(string)
	if !isText {
		encoded, _ := json.Marshal(body)
		text = string(encoded)
	}
	return &client.Response{Status: status, Body: io.NopCloser(strings.NewReader(text))}, nil
}

func (f *fakeSite) Do(ctx context.Context, request client.Request) (*client.Response, error) {
	address, _ := url.Parse(request.URL)
	call := request.Method + " " + address.Path
	var before func(string) int
	f.with(func() { f.calls, before = append(f.calls, call), f.before })
	if before != nil {
		if status := before(call); status != 0 {
			return answer(status, map[string]any{"error": map[string]string{"message": "refused by the test"}})
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.onlyAC && (request.Header["X-Aesel-Turn"] != "" || request.Header["Idempotency-Key"] != "") {
		return nil, errors.New("refused by CORS")
	}
	if response, err := f.public(call, address.Query(), request.Body); response != nil {
		return response, err
	}
	token := strings.TrimPrefix(request.Header["Authorization"], "Bearer ")
	if _, known := f.accounts[token]; !known {
		return answer(401, "")
	}
	return f.signedIn(ctx, token, call, address.Query(), request.Body)
}

func (f *fakeSite) public(call string, query url.Values, body []byte) (*client.Response, error) {
	switch {
	case call == "GET /api/config" && f.onlyAC:
		return answer(404, "")
	case call == "GET /api/config":
		return answer(200, client.Server{
			DefaultModel: "plain", Models: []client.Model{{ID: "plain"}, {ID: "sighted", Images: true}},
			Features: []string{"statement", "budget", "pieces", "account-data"},
		})
	case call == "GET /handle":
		return answer(200, map[string]string{"handle": strings.TrimPrefix(query.Get("for"), "sub|")})
	case call == "PUT /upload":
		f.pieces[query.Get("name")] = publicPiece{string(body), query.Get("notebook")}
		f.uploads = append(f.uploads, string(body))
		return answer(200, "")
	case strings.HasPrefix(call, "GET /media/@"):
		name := strings.NewReplacer("GET /media/@", "", "/piece/", "/", ".mjs", "").Replace(call)
		if found, ok := f.pieces[name]; ok {
			return answer(200, found.source)
		}
		return answer(404, "")
	}
	return nil, nil
}

func (f *fakeSite) signedIn(ctx context.Context, token, call string, query url.Values, body []byte) (*client.Response, error) {
	account := f.accounts[token]
	switch {
	case call == "GET /userinfo":
		return answer(200, map[string]any{"sub": account.Subject, "email_verified": account.EmailVerified})
	case call == "GET /api/easel-credits":
		return answer(200, client.Credits{Remaining: int64(200000 - 100*len(f.requests))})
	case call == "POST /api/easel-inference":
		return f.infer(ctx, body)
	case strings.HasPrefix(call, "GET /presigned-upload-url/"):
		name := account.Handle + "/" + strings.NewReplacer("GET /presigned-upload-url/mjs/piece-", "", ".mjs/user", "").Replace(call)
		if found, ok := f.pieces[name]; ok && !f.onlyAC && found.notebook != query.Get("notebook") && !query.Has("replace") {
			return answer(409, map[string]any{"error": map[string]string{"code": "slug_taken", "message": "taken"}})
		}
		return answer(200, map[string]string{"uploadURL": fmt.Sprintf("%s/upload?name=%s&notebook=%s", siteURL, name, query.Get("notebook"))})
	case call == "POST /handle":
		var claim struct{ Handle string }
		_ = json.Unmarshal(body, &claim)
		if claim.Handle == "b" {
			return answer(409, map[string]string{"message": "taken"})
		}
		account.Handle = claim.Handle
		f.accounts[token] = account
		return answer(200, claim)
	case f.onlyAC:
	case call == "GET /api/account":
		return answer(200, account)
	case call == "GET /api/easel-turn":
		return answer(200, client.TurnCost{Charged: int64(100 * len(f.requests))})
	case strings.HasPrefix(call, "DELETE /api/pieces/"):
		delete(f.pieces, account.Handle+"/"+strings.TrimPrefix(call, "DELETE /api/pieces/"))
		return answer(204, "")
	}
	return answer(404, "")
}

// infer refuses a history that a real provider would.
func (f *fakeSite) infer(ctx context.Context, body []byte) (*client.Response, error) {
	var request messages.Request
	for _, message := range gjson.GetBytes(body, "messages").Array() {
		content := message.Get("content")
		blocks := []messages.Block{messages.Text(content.Str)}
		if content.IsArray() {
			if err := json.Unmarshal([]byte(content.Raw), &blocks); err != nil {
				return nil, err
			}
		}
		request.Messages = append(request.Messages, messages.Message{Role: message.Get("role").Str, Content: blocks})
	}
	if err := messages.Validate(request.Messages); err != nil {
		panic("an invalid history was sent: " + err.Error())
	}
	f.requests = append(f.requests, request)
	next := replyWith(messages.Text("Done."))
	if len(f.replies) > 0 {
		next, f.replies = f.replies[0], f.replies[1:]
	}
	reader, writer := io.Pipe()
	go func() {
		next(ctx, writer)
		writer.CloseWithError(ctx.Err())
	}()
	return &client.Response{Status: 200, Body: reader}, nil
}
