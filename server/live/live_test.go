package live_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/servertest"
)

func pushBody(channel, source string) string {
	body, _ := json.Marshal(map[string]string{"piece": "p", "source": source, "codeChannel": channel, "extra": "dropped"})
	return string(body)
}

type watcher struct {
	t      testing.TB
	socket *websocket.Conn
}

func watch(t testing.TB, s *servertest.Server, channel string) watcher {
	t.Helper()
	address := s.Want(200, "GET", "/session/any", "", "").Get("url")
	socket, _, err := websocket.Dial(t.Context(), address, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)
	w := watcher{t, socket}
	w.send("code-channel:sub", channel)
	return w
}

func (w watcher) send(kind, content string) {
	if err := wsjson.Write(w.t.Context(), w.socket, map[string]string{"type": kind, "content": content}); err != nil {
		w.t.Error(err)
	}
}

// next is the content of the next push.
func (w watcher) next() string {
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Minute)
	defer cancel()
	_, message, err := w.socket.Read(ctx)
	if err != nil || gjson.GetBytes(message, "type").Str != "code" {
		w.t.Errorf("got %.80q, %v", message, err)
	}
	return gjson.GetBytes(message, "content").Str
}

func (w watcher) want(source string) {
	w.t.Helper()
	if got := gjson.Get(w.next(), "source").Str; got != source {
		w.t.Errorf("the viewer got %.80q, want %.80q", got, source)
	}
}

func TestViewersOfAnyProcessGetTheLatestPush(t *testing.T) {
	databasetest.EachConfig(t, func(t *testing.T, config database.Config) {
		start := func() *servertest.Server {
			return servertest.Start(t, func(c *server.Config) { c.DB = databasetest.Open(t, config) })
		}
		here, there := start(), start()
		token := here.Token("Ana")
		here.Want(200, "POST", "/run", token, pushBody("Ana/sea", "first"))
		here.Want(200, "POST", "/run", token, pushBody("Ana/sea", "second"))
		near, far := watch(t, here, "Ana/sea"), watch(t, there, "ana/sea")
		if content := near.next(); content != `{"piece":"p","source":"second","codeChannel":"Ana/sea"}` {
			t.Errorf("a late viewer got %s", content)
		}
		far.want("second")

		near.send("code", pushBody("Ana/sea", "from a viewer"))
		here.Want(200, "POST", "/run", token, pushBody("Ana/other", "elsewhere"))
		here.Want(200, "POST", "/run", token, pushBody("Ana/sea", "third"))
		near.want("third")
		far.want("third")
	})
}

func TestOnlyTheOwnerMayPush(t *testing.T) {
	s := servertest.Start(t)
	token := s.Token("ana")
	s.Want(410, "POST", "/run", "", pushBody("ana/sea", "x"))
	s.Want(401, "POST", "/run", "forged", pushBody("ana/sea", "x"))
	s.Want(403, "POST", "/run", s.Token("ben"), pushBody("ana/sea", "x"))
	for _, channel := range []string{"", "ana", "ana/", "ana/a/b", "@ana/sea", "ana/../x"} {
		s.Want(400, "POST", "/run", token, pushBody(channel, "x"))
	}
	s.Want(413, "POST", "/run", token, pushBody("ana/sea", strings.Repeat("x", 100_001)))
}

func TestWhatClearsAChannel(t *testing.T) {
	for name, test := range map[string]struct {
		act  func(s *servertest.Server, token string)
		left string
	}{
		"unpublishing":              {func(s *servertest.Server, token string) { s.Want(200, "DELETE", "/api/pieces/sea", token, "") }, "0"},
		"publishing another source": {func(s *servertest.Server, token string) { s.Publish(token, "sea", "newer") }, "0"},
		"publishing the same":       {func(s *servertest.Server, token string) { s.Publish(token, "sea", "draft") }, "1"},
		"pushing to many more": {func(s *servertest.Server, token string) {
			for i := range 40 {
				s.Want(200, "POST", "/run", token, pushBody(fmt.Sprint("ana/more", i), "x"))
			}
		}, "32"},
	} {
		t.Run(name, func(t *testing.T) {
			s := servertest.Start(t)
			token := s.Token("ana")
			s.Want(200, "POST", "/run", token, pushBody("ana/sea", "draft"))
			test.act(s, token)
			if left := s.Want(200, "GET", "/api/account/export", token, "").Get("live.#"); left != test.left {
				t.Errorf("%s channels are left, want %s", left, test.left)
			}
		})
	}
}

func TestPieceThatWasTakenDownCannotGoLive(t *testing.T) {
	s := servertest.Start(t)
	token := s.Token("ana")
	s.Publish(token, "sea", "x")
	if err := s.Admin.SetTakenDown(t.Context(), "ana/sea", true); err != nil {
		t.Fatal(err)
	}
	s.Want(403, "POST", "/run", token, pushBody("ana/sea", "x"))
}

func TestPieceThatIsOnlyLiveCanBeTakenDown(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		s := servertest.Start(t, func(c *server.Config) { c.DB = db })
		token := s.Token("ana")
		s.Want(200, "POST", "/run", token, pushBody("ana/sea", "x"))
		if err := s.Admin.SetTakenDown(t.Context(), "ana/sea", true); err != nil {
			t.Fatal(err)
		}
		s.Want(403, "POST", "/run", token, pushBody("ana/sea", "x"))
		if left := s.Want(200, "GET", "/api/account/export", token, "").Get("live.#"); left != "0" {
			t.Errorf("%s channels are left", left)
		}
	})
}

func TestViewerThatDoesNotReadHoldsNobodyUp(t *testing.T) {
	s := servertest.Start(t)
	token := s.Token("ana")
	stuck, reader := watch(t, s, "ana/sea"), watch(t, s, "ana/sea")
	const pushes = 60 // of 700 KB each on the socket: far more than its buffers hold
	source := func(i int) string { return fmt.Sprint(i, strings.Repeat("<", 99_000)) }
	for i := range pushes {
		s.Want(200, "POST", "/run", token, pushBody("ana/sea", source(i)))
		reader.want(source(i))
	}
	received := 1
	for gjson.Get(stuck.next(), "source").Str != source(pushes-1) && !t.Failed() {
		received++
	}
	if received == pushes {
		t.Error("the slow viewer had every push queued for it")
	}
}

// BenchmarkSaveToViewers times a push from its request until every viewer has read it.
func BenchmarkSaveToViewers(b *testing.B) {
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := servertest.Start(b)
			token := s.Token("ana")
			viewers := make([]watcher, count)
			for i := range viewers {
				viewers[i] = watch(b, s, "ana/sea")
			}
			save := func() {
				var reading sync.WaitGroup
				for _, each := range viewers {
					reading.Go(func() { each.next() })
				}
				s.Want(200, "POST", "/run", token, pushBody("ana/sea", strings.Repeat("ink(255).box(1, 2, 3);\n", 150)))
				reading.Wait()
			}
			save()
			for b.Loop() {
				save()
			}
		})
	}
}
