package servertest

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Get reads a field of a JSON body, by its gjson path.
func (r Reply) Get(path string) string { return gjson.Get(r.Body, path).String() }

// Do sends one request and follows no redirect. target is a path, or a URL on this server's site;
// headers are names and values in turn.
func (s *Server) Do(method, target, token, body string, headers ...string) Reply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+strings.TrimPrefix(target, s.Site()), strings.NewReader(body))
	if err != nil {
		s.t.Error(err)
		return Reply{}
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.t.Error(err)
		return Reply{}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Error(err)
	}
	return Reply{response.StatusCode, response.Header, string(text)}
}

// Want is Do, and fails the test unless the reply has this status.
func (s *Server) Want(status int, method, target, token, body string, headers ...string) Reply {
	s.t.Helper()
	reply := s.Do(method, target, token, body, headers...)
	if reply.Status != status {
		s.t.Fatalf("%s %s: status %d, want %d: %.300s", method, target, reply.Status, status, reply.Body)
	}
	return reply
}

// Publish takes a grant and uploads against it, as AC's clients do.
func (s *Server) Publish(token, slug, source string) {
	s.t.Helper()
	grant := s.Want(http.StatusOK, "GET", "/presigned-upload-url/mjs/piece-"+slug+".mjs/user", token, "")
	s.Want(http.StatusOK, "PUT", grant.Get("uploadURL"), "", source)
}

// Clock stands still until it is moved. Give its Now to the config.
type Clock struct{ elapsed atomic.Int64 }

var clockStart = time.Now()

// Now is when the tests began, plus all that Advance has added.
func (c *Clock) Now() time.Time { return clockStart.Add(time.Duration(c.elapsed.Load())) }

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) { c.elapsed.Add(int64(by)) }
