package live

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/aesthetic-computer/aesel/server/api"
)

const (
	maxViewerMessage = 4 << 10
	messagesASecond  = 10
	writeTimeout     = 30 * time.Second
	pingEvery        = 45 * time.Second
)

// envelope is a message on the socket, in either direction.
type envelope struct {
	Type    string `json:"type"`
	Content string `json:"content"`
}

// viewer holds only the newest push that it has yet to send, so a slow one delays nobody and skips ahead.
type viewer struct {
	mu       sync.Mutex
	watching channel
	version  int64
	unsent   chan []byte
}

func (v *viewer) watch(to channel) (from channel) {
	v.mu.Lock()
	defer v.mu.Unlock()
	from, v.watching, v.version = v.watching, to, 0
	return from
}

func (v *viewer) offer(from channel, version int64, message []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if from != v.watching || version <= v.version {
		return
	}
	v.version = version
	select {
	case <-v.unsent:
	default:
	}
	v.unsent <- message
}

func (c *Channels) serveViewer(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	address, v := api.Address(r.Context()), &viewer{unsent: make(chan []byte, 1)}
	if !c.audience.enter(address) {
		return api.Refuse(http.StatusTooManyRequests, api.RateLimited, "Too many viewers are connected. Try again later.")
	}
	defer c.audience.leave(address, v)
	// Any origin may watch: a channel is public, and the socket carries no credential.
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil // Accept has answered
	}
	socket.SetReadLimit(maxViewerMessage)
	ctx, hangUp := context.WithCancel(r.Context())
	var reading sync.WaitGroup
	reading.Go(func() {
		defer hangUp()
		c.listen(ctx, socket, v)
	})
	c.speak(ctx, socket, v)
	hangUp()
	_ = socket.CloseNow()
	reading.Wait()
	return nil
}

// listen takes subscriptions, and nothing else: viewers cannot push.
func (c *Channels) listen(ctx context.Context, socket *websocket.Conn, v *viewer) {
	pace := rate.NewLimiter(messagesASecond, messagesASecond)
	for pace.Wait(ctx) == nil {
		_, text, err := socket.Read(ctx)
		if err != nil {
			return
		}
		var message envelope
		if json.Unmarshal(text, &message) != nil || message.Type != "code-channel:sub" {
			continue
		}
		wanted, valid := parseChannel(message.Content)
		if !valid {
			_ = socket.Close(websocket.StatusPolicyViolation, "a channel is HANDLE/SLUG")
			return
		}
		c.audience.move(v, wanted) // first, so that a push made meanwhile is not missed
		if c.deliver(ctx, wanted, v) != nil {
			_ = socket.Close(websocket.StatusTryAgainLater, "the database is away")
			return
		}
	}
}

func (c *Channels) speak(ctx context.Context, socket *websocket.Conn, v *viewer) {
	pings := time.NewTicker(pingEvery)
	defer pings.Stop()
	within := func(send func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(ctx, writeTimeout)
		defer cancel()
		return send(ctx)
	}
	for err := error(nil); err == nil; {
		select {
		case <-ctx.Done():
			return
		case <-c.stopped:
			return
		case <-pings.C:
			err = within(socket.Ping)
		case message := <-v.unsent:
			err = within(func(ctx context.Context) error { return socket.Write(ctx, websocket.MessageText, message) })
		}
	}
}
