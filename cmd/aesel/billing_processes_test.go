package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/server/wallet"
	"github.com/aesthetic-computer/aesel/session/messages"
)

const (
	// Its 47 bytes of messages bound the input at 4,155 tokens of 0.12 braincells; 1,044 out cost 0.48 each.
	numberedRequest = `{"max_tokens":1044,"messages":[{"role":"user","content":"#%04d"}]}`
	holdEach        = 1000
	chargeEach      = 400
	// Together these cover 100 holds, one of them split between the two.
	freeDaily, granted = 60_500, 39_500
)

// twoServers share one PostgreSQL. Their provider begins each reply, and ends it only when told to.
type twoServers struct {
	t        *testing.T
	postgres *databasetest.Postgres
	site     relaytest.Site
	provider *relaytest.Provider
	servers  [2]*relaytest.Process
	token    string

	finish atomic.Pointer[chan struct{}]
	sent   int
}

func startTwoServers(t *testing.T) *twoServers {
	s := &twoServers{t: t, postgres: databasetest.StartPostgres(t)}
	s.site = relaytest.Site{Binary: builtBinary(t), Database: []string{"--db", s.postgres.URL}}
	s.provider = relaytest.NewProvider(t, func(call *relaytest.Call) {
		finish := *s.finish.Load()
		call.Send(messages.StartEvent("test/model", 10))
		select {
		case <-finish:
			call.Send(messages.EndEvents("end_turn", `{"output_tokens":10,"cost":0.001}`))
		case <-call.Request.Context().Done():
		}
	})
	s.serve(0)
	s.serve(1)
	s.token = s.site.Admin(t, "token", "ada")
	s.site.Admin(t, "grant", "ada", fmt.Sprint(granted))
	return s
}

func (s *twoServers) serve(which int) {
	s.servers[which] = s.site.Serve(s.t, s.provider.URL, "--free-daily", fmt.Sprint(freeDaily), "--max-streams", "500", "--max-rate", "1000")
}

func (s *twoServers) caller(which int) relaytest.Caller {
	return relaytest.Caller{URL: s.servers[which].URL, Token: s.token}
}

// wave is requests made at once, shared evenly between the servers.
type wave struct {
	running []io.ReadCloser
	refused map[int]int // by status
	finish  chan struct{}
}

// send returns when every request has been refused or has begun to stream.
func (s *twoServers) send(count int, key func(number int) string) *wave {
	w := &wave{refused: map[int]int{}, finish: make(chan struct{})}
	s.finish.Store(&w.finish)
	var mu sync.Mutex
	var all sync.WaitGroup
	for number := s.sent; number < s.sent+count; number++ {
		all.Go(func() {
			response, err := s.caller(number%2).Open(s.t.Context(), fmt.Sprintf(numberedRequest, number), "Idempotency-Key", key(number))
			mu.Lock()
			defer mu.Unlock()
			switch {
			case err != nil:
				s.t.Error(err)
			case response.StatusCode == http.StatusOK:
				w.running = append(w.running, response.Body)
			default:
				w.refused[response.StatusCode]++
				response.Body.Close()
			}
		})
	}
	all.Wait()
	s.sent += count
	return w
}

// end lets the provider finish, and counts the replies that arrive whole.
func (w *wave) end() (whole int64) {
	close(w.finish)
	for _, stream := range w.running {
		if _, err := messages.ReadReply(stream, messages.Listener{}); err == nil {
			whole++
		}
		stream.Close()
	}
	return whole
}

// wantBooks holds either server's balance, and the audit, against what the replies should have cost.
func (s *twoServers) wantBooks(replies, holds int64) {
	s.t.Helper()
	for which := range s.servers {
		got := s.caller(which).Balance(s.t)
		if got.Held != holds*holdEach || got.Remaining+got.Purchased+got.Held != freeDaily+granted-replies*chargeEach {
			s.t.Fatalf("after %d replies and with %d holds, server %d has %+v", replies, holds, which, got)
		}
	}
	s.site.Admin(s.t, "audit")
}

func ownKey(number int) string { return fmt.Sprint("key-", number) }

func TestTwoProcessesShareOnePostgres(t *testing.T) {
	// The allowance is a day's, and the servers read the real clock.
	if untilMidnight := time.Until(time.Now().Truncate(24 * time.Hour).Add(24 * time.Hour)); untilMidnight < 2*time.Minute {
		time.Sleep(untilMidnight)
	}
	s := startTwoServers(t)

	t.Log("500 requests at once, with credit for 100")
	rush := s.send(500, ownKey)
	if rush.refused[http.StatusPaymentRequired] != 400 || len(s.provider.Calls()) != 100 {
		t.Fatalf("refused %v, and the provider saw %d", rush.refused, len(s.provider.Calls()))
	}
	s.wantBooks(0, 100)
	replies := rush.end()
	s.wantBooks(100, 0)

	t.Log("one Idempotency-Key, sent to both")
	repeats := s.send(20, func(int) string { return "the same" })
	if replies += repeats.end(); repeats.refused[http.StatusConflict] != 19 || replies != 101 {
		t.Fatalf("refused %v, with %d replies so far", repeats.refused, replies)
	}

	t.Log("one server is killed mid-stream, and then the database")
	caught := s.send(40, ownKey)
	s.servers[0].Kill()
	s.postgres.Stop(t)
	if answer := s.caller(1).Post(t.Context(), fmt.Sprintf(numberedRequest, 9999)); answer.Status != http.StatusServiceUnavailable {
		t.Errorf("with no database, a new request got %+v", answer)
	}
	if whole := caught.end(); whole != 20 {
		t.Fatalf("%d of the survivor's 20 streams finished", whole)
	}
	s.postgres.Start(t)
	relaytest.Eventually(t, "the survivor has settled", func() bool { return strings.Contains(s.servers[1].Log(), "delayed settlements finished") })
	s.serve(0)
	s.wantBooks(replies+20, 20)

	t.Log("the dead server's holds expire, and both servers work on")
	s.reconcileAfter(wallet.HoldLifetime)
	if whole := s.send(10, ownKey).end(); whole != 10 {
		t.Errorf("%d of 10 replies came whole", whole)
	}
	s.wantBooks(replies+30, 0)

	seen := map[string]bool{}
	for _, call := range s.provider.Calls() {
		seen[call.Body] = true
	}
	if calls := len(s.provider.Calls()); calls != 151 || len(seen) != calls {
		t.Errorf("the provider had %d calls for %d requests, want 151 of each", calls, len(seen))
	}
}

// reconcileAfter does what either server would do that much later.
func (s *twoServers) reconcileAfter(wait time.Duration) {
	later, err := wallet.New(s.t.Context(), wallet.Config{
		DB:  databasetest.Open(s.t, database.Config{URL: s.postgres.URL}),
		Now: func() time.Time { return time.Now().Add(wait) }, FreeDaily: freeDaily,
	})
	if err == nil {
		err = later.Reconcile(s.t.Context())
	}
	if err != nil {
		s.t.Fatal(err)
	}
}
