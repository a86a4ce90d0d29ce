package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
)

const soakChannel = "ada/soak"

// push numbers its source, so that viewers can tell the order.
func (s *soak) push(ctx context.Context, server *soakServer, _ *rand.Rand) {
	source := fmt.Sprintf("// %d %s", s.pushes.Add(1), strings.Repeat("x", 20_000))
	body := fmt.Sprintf(`{"piece":"soak","source":%q,"codeChannel":%q}`, source, soakChannel)
	request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodPost, server.URL+"/run", strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+s.tokens["ada"])
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Error(err)
		return
	}
	response.Body.Close()
	if response.StatusCode != http.StatusOK {
		s.t.Errorf("a push got status %d", response.StatusCode)
	}
	pause(ctx, 100*time.Millisecond)
}

// subscribe returns nil if the server has been told to go.
func (s *soak) subscribe(server *soakServer) *websocket.Conn {
	socket, _, err := websocket.Dial(s.t.Context(), server.URL+"/api/live", nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		if !server.stopped.Load() && !server.killed.Load() {
			s.t.Errorf("a viewer was refused by a running server: %v", err)
		}
		return nil
	}
	_ = socket.Write(s.t.Context(), websocket.MessageText, []byte(`{"type":"code-channel:sub","content":"`+soakChannel+`"}`)) // a read fails too
	return socket
}

func nextPush(ctx context.Context, socket *websocket.Conn) (number int64, err error) {
	_, message, err := socket.Read(ctx)
	if err == nil {
		_, err = fmt.Sscanf(gjson.Get(gjson.GetBytes(message, "content").Str, "source").Str, "// %d", &number)
	}
	return number, err
}

// watch stays for up to a second, and leaves with no goodbye.
func (s *soak) watch(ctx context.Context, server *soakServer, random *rand.Rand) {
	socket := s.subscribe(server)
	if socket == nil {
		return
	}
	defer socket.CloseNow() //nolint:errcheck // it may be closed already
	ctx, leave := context.WithTimeout(ctx, time.Duration(random.IntN(1000))*time.Millisecond)
	defer leave()
	for last := int64(0); ; s.pushesSeen.Add(1) {
		number, err := nextPush(ctx, socket)
		if err != nil {
			return
		}
		if number <= last {
			s.t.Errorf("a viewer got push %d after push %d", number, last)
		}
		last = number
	}
}

func (s *soak) watchWithoutReading(ctx context.Context, server *soakServer, _ *rand.Rand) {
	if socket := s.subscribe(server); socket != nil {
		pause(ctx, 3*longerThanAStall)
		_ = socket.CloseNow()
	}
}

func (s *soak) wantLastPushEverywhere() {
	ctx, cancel := context.WithTimeout(s.t.Context(), relaytest.Patience)
	defer cancel()
	for _, server := range []*soakServer{s.steady.Load(), s.restarted.Load()} {
		socket := s.subscribe(server)
		if socket == nil {
			continue
		}
		if number, err := nextPush(ctx, socket); number != s.pushes.Load() {
			s.t.Errorf("a late viewer got push %d of %d: %v", number, s.pushes.Load(), err)
		}
		_ = socket.CloseNow()
	}
}
