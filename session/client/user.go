package client

import (
	"context"
	"encoding/json"
	"io"

	"github.com/aesthetic-computer/aesel/session/problem"
)

// ErrAccountChanged means that the sign-in now belongs to someone else, so nothing was sent.
var ErrAccountChanged = problem.New("account_changed", "Another account has signed in, so this was not sent.")

// ErrTokenRefused means that the server refused the token. The request is not sent again; the next
// one renews the token first.
var ErrTokenRefused = &problem.Problem{
	Code: "sign_in_expired", Status: 401, Message: "The sign-in ran out, and this was not sent again. Try once more.",
}

// User makes requests for one account and no other, whatever its token source comes to give.
type User struct {
	client  *Client
	account Account
}

// As binds requests to an account that Verify gave.
func (c *Client) As(account Account) *User { return &User{c, account} }

// Account is who the requests are for.
func (u *User) Account() Account { return u.account }

// authorize turns a request for a path into one for the site, with a token known to be this account's.
func (u *User) authorize(ctx context.Context, request Request) (Request, error) {
	c := u.client
	current, err := c.share(ctx, "current", func(in *signIn) (credential, error) {
		token, err := in.token()
		if known := in.lastVerified(); err != nil || known.token == token {
			return known, err
		}
		return c.share(in.ctx, "verify", c.verify)
	})
	if err != nil {
		return Request{}, err
	}
	if current.account.Subject != u.account.Subject {
		return Request{}, ErrAccountChanged
	}
	request.URL = c.site + request.URL
	return withBearer(request, current.token), nil
}

func (u *User) explain(err error) error {
	if problem.Status(err) == 401 {
		u.client.currentSignIn().distrust()
		return ErrTokenRefused
	}
	return err
}

// Fetch sends a request whose URL is a path on the site, and reads the whole answer.
func (u *User) Fetch(ctx context.Context, request Request) ([]byte, error) {
	request, err := u.authorize(ctx, request)
	if err != nil {
		return nil, err
	}
	answer, err := u.client.fetch(ctx, request)
	return answer, u.explain(err)
}

// Call sends body as JSON and decodes the answer into answer. Either may be nil.
func (u *User) Call(ctx context.Context, method, path string, body, answer any) error {
	request := Request{Method: method, URL: path}
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		request = jsonRequest(method, path, encoded)
	}
	text, err := u.Fetch(ctx, request)
	if err != nil || answer == nil {
		return err
	}
	return decode(text, answer)
}

func jsonRequest(method, path string, body []byte) Request {
	return Request{Method: method, URL: path, Header: map[string]string{"Content-Type": "application/json"}, Body: body}
}

// Infer sends one Messages request, once, and gives its event stream. The server counts it against
// the budget of turnID, and never answers one requestID twice.
func (u *User) Infer(ctx context.Context, body []byte, turnID, requestID string) (io.ReadCloser, error) {
	request := jsonRequest("POST", "/api/easel-inference", body)
	if u.client.Server().extended() { // another server's CORS rules would refuse the headers
		request.Header["X-Aesel-Turn"] = turnID
		request.Header["Idempotency-Key"] = requestID
	}
	request, err := u.authorize(ctx, request)
	if err != nil {
		return nil, err
	}
	stream, err := u.client.open(ctx, request)
	return stream, u.explain(err)
}
