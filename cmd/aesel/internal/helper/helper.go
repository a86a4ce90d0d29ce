// Package helper offers the vendors' command lines to a native host on the same machine, as JSON calls
// over loopback HTTP.
package helper

import (
	"cmp"
	"context"
	"crypto/rand"
	"path/filepath"
	"sync"
	"time"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/bridge"
	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
	"github.com/aesthetic-computer/aesel/session/provider"
)

const (
	maxSessions     = 32 // an idle one makes way for a new one
	maxRunning      = 4
	longPoll        = 10 * time.Second
	defaultPatience = 10 * time.Minute
)

// Config is what a Helper works with.
type Config struct {
	Dir     string // holds each session's piece, and the record of operations
	Vendors []Vendor
	// Verify fails unless an account is signed in, verified and has a handle.
	Verify func(context.Context) error
	// Patience is how long a turn goes on with nobody asking for its events. The default is ten minutes.
	Patience time.Duration
}

// Vendor is a provider that the helper can offer.
type Vendor struct {
	Describe func() rpc.Provider
	New      func(pieceFile string) provider.Provider
}

// Bridged offers the command line at path, or on PATH, always in piece mode.
func Bridged(newBridge func(bridge.Options) *bridge.Provider, path string, env []string) Vendor {
	forPiece := func(file string) *bridge.Provider {
		return newBridge(bridge.Options{Path: path, PieceFile: file, Env: env})
	}
	return Vendor{
		New: func(file string) provider.Provider { return forPiece(file) },
		Describe: func() rpc.Provider {
			p := forPiece("")
			described := rpc.Provider{ID: p.ID(), Available: true, Models: append([]string{}, p.Vendor.Models...), Notice: p.Vendor.Notice}
			if _, err := p.Locate(); err != nil {
				described.Available, described.Notice = false, err.Error()
			}
			return described
		},
	}
}

// Helper is an http.Handler.
type Helper struct {
	config Config
	token  string
	ledger ledger
	ctx    context.Context // ends at Close
	cancel context.CancelFunc
	turns  sync.WaitGroup

	mu       sync.Mutex // guards sessions and all that is in them
	sessions map[string]*session
}

// New makes a helper with a fresh token.
func New(config Config) *Helper {
	config.Patience = cmp.Or(config.Patience, defaultPatience)
	h := &Helper{config: config, token: rand.Text(), ledger: ledger(filepath.Join(config.Dir, "operations")), sessions: map[string]*session{}}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	return h
}

// Close interrupts the turns, and waits until their programs have gone.
func (h *Helper) Close() {
	h.mu.Lock()
	h.cancel()
	h.mu.Unlock()
	h.turns.Wait()
}
