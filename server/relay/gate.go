package relay

import (
	"fmt"
	"net/http"
	"sync"

	"github.com/aesthetic-computer/aesel/server/api"
)

// gate counts this process's open streams, by account, and lets shutdown wait for them.
type gate struct {
	perAccount int

	mu     sync.Mutex
	open   map[string]int
	closed bool
	all    sync.WaitGroup
}

func (g *gate) enter(account string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return errShuttingDown
	}
	if g.open[account] >= g.perAccount {
		return api.Refuse(http.StatusTooManyRequests, "too_many_streams",
			fmt.Sprintf("This account already has %d replies in progress. Wait for one to finish.", g.perAccount))
	}
	g.open[account]++
	g.all.Add(1)
	return nil
}

func (g *gate) leave(account string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open[account]--; g.open[account] == 0 {
		delete(g.open, account)
	}
	g.all.Done()
}

// close lets no more in. The channel closes when the last one inside has left.
func (g *gate) close() <-chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
	empty := make(chan struct{})
	go func() {
		g.all.Wait()
		close(empty)
	}()
	return empty
}
