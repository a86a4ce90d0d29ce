package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/session/messages"
)

// manner is how one inference request goes.
type manner string

const (
	readsAll      manner = "reads-all"
	readsSlowly   manner = "reads-slowly"
	hangsUp       manner = "hangs-up"
	neverReads    manner = "never-reads"
	providerFails manner = "provider-fails"
)

const (
	soakCostUSD = "0.001" // chargeEach, in the provider's terms
	// The server gives up on a reader after 30 seconds.
	longerThanAStall = 40 * time.Second
)

// soakCall is what a caller knows of its request. Its turn id is also its prompt.
type soakCall struct {
	manner manner
	server *soakServer
	begun  bool // status 200 came
	whole  bool // message_stop came, which waits for the charge
	// A kill is an excuse only for the requests that it may have caught.
	excused bool
}

type soakBooks struct {
	mu     sync.Mutex
	byTurn map[string]*soakCall
}

func (b *soakBooks) add(call *soakCall) (turn string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byTurn == nil {
		b.byTurn = map[string]*soakCall{}
	}
	turn = fmt.Sprintf("%s_%d", call.manner, len(b.byTurn))
	b.byTurn[turn] = call
	return turn
}

func turnOf(call *relaytest.Call) string { return gjson.Get(call.Body, "messages.0.content").Str }

// reply is the provider's side of each manner.
func (s *soak) reply(call *relaytest.Call) {
	turn, ctx := turnOf(call), call.Request.Context()
	how, _, _ := strings.Cut(turn, "_")
	s.provider.Record(turn, soakCostUSD)
	call.W.Header().Set("X-Generation-Id", turn)
	call.Send(messages.StartEvent("test/model", 10))
	text := messages.Text(strings.Repeat("words ", 400))
	for event := range messages.BlockEvents(0, text, 600) {
		call.Send(event)
		pause(ctx, 20*time.Millisecond)
	}
	switch manner(how) {
	case readsAll, readsSlowly:
		call.Send(messages.EndEvents("end_turn", `{"output_tokens":10,"cost":`+soakCostUSD+`}`))
	case providerFails:
		call.Send((&messages.StreamError{Type: "overloaded_error", Message: "Overloaded"}).Event())
	case hangsUp:
		call.WaitForHangUp()
	case neverReads: // until every buffer on the way is full
		for filler := messages.FormatEvent("ping", `"filler":"`+strings.Repeat("x", 32<<10)+`"`); ctx.Err() == nil; {
			call.Send(filler)
		}
	}
}

func (s *soak) asking(how manner) func(context.Context, *soakServer, *rand.Rand) {
	return func(ctx context.Context, server *soakServer, random *rand.Rand) {
		call := &soakCall{manner: how, server: server}
		turn := s.books.add(call)
		defer func() { call.excused = server.killed.Load() }()
		caller := relaytest.Caller{URL: server.URL, Token: s.tokens[soakHandles[random.IntN(len(soakHandles))]]}
		body := fmt.Sprintf(`{"max_tokens":1044,"messages":[{"role":"user","content":%q}]}`, turn)
		response, err := caller.Open(s.t.Context(), body, "X-Aesel-Turn", turn, "Idempotency-Key", turn)
		if err == nil {
			defer response.Body.Close()
			call.begun = response.StatusCode == http.StatusOK
		}
		switch {
		case !call.begun:
			if !server.stopped.Load() && !server.killed.Load() {
				s.t.Errorf("%s was refused by a running server: %v %+v", turn, err, response)
			}
		case how == hangsUp:
			pause(ctx, time.Duration(random.IntN(200))*time.Millisecond)
		case how == neverReads:
			pause(ctx, longerThanAStall)
		default:
			var stream io.Reader = response.Body
			if how == readsSlowly {
				stream = trickle{stream}
			}
			events, _ := io.ReadAll(stream) // a kill breaks it off
			call.whole = strings.Contains(string(events), "event: message_stop")
		}
	}
}

// trickle reads at about the pace of a modem.
type trickle struct{ io.Reader }

func (t trickle) Read(p []byte) (int, error) {
	time.Sleep(50 * time.Millisecond)
	return t.Reader.Read(p[:min(len(p), 256)])
}

// check wants each reply that began to cost what the provider said, once, and all others nothing.
func (b *soakBooks) check(t *testing.T, db *database.DB, provided []*relaytest.Call) {
	asked := map[string]int{}
	for _, call := range provided {
		asked[turnOf(call)]++
	}
	charged := map[string]int64{}
	const query = `SELECT turn, free + purchased FROM ledger WHERE kind = 'charge'`
	err := database.ForEach(t.Context(), db, query, nil, func(row database.Scanner) error {
		var turn string
		var amount int64
		err := row.Scan(&turn, &amount)
		charged[turn] += amount
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	begun, unbilled := map[manner]int{}, 0
	for turn, call := range b.byTurn {
		var want int64
		if asked[turn] > 0 && call.manner != providerFails {
			want = chargeEach
		}
		if call.begun {
			begun[call.manner]++
		}
		reads := call.manner == readsAll || call.manner == readsSlowly
		switch {
		case asked[turn] > 1:
			t.Errorf("the provider was asked for %s %d times", turn, asked[turn])
		case reads && call.begun && !call.whole && !call.excused:
			t.Errorf("%s was cut short", turn)
		case charged[turn] == want:
		case charged[turn] == 0 && !call.whole && call.server.killed.Load():
			unbilled++ // the operator's loss, never the caller's
		default:
			t.Errorf("%s was charged %d, want %d: %+v", turn, charged[turn], want, *call)
		}
	}
	if len(begun) != 5 {
		t.Errorf("some manner of request never ran")
	}
	t.Logf("%d requests; streams by manner: %v; %d lost to a kill and not charged", len(b.byTurn), begun, unbilled)
}
