package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/aesthetic-computer/aesel/server/relay"
)

const (
	headerTimeout  = 10 * time.Second
	bodyTimeout    = 2 * time.Minute
	replyTimeout   = 10 * time.Minute // longer than any stream, which also sets its own deadlines
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
	settleTimeout  = 10 * time.Second
)

// Serve answers on listener, and does the background work, until stop ends. Then it lets open
// requests finish, until cut ends, and settles every hold before it returns.
func (s *Server) Serve(stop, cut context.Context, listener net.Listener) error {
	var silent silentConnections
	web := &http.Server{
		Handler: s, ReadHeaderTimeout: headerTimeout, ReadTimeout: bodyTimeout, WriteTimeout: replyTimeout,
		IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn), ConnState: silent.track,
	}
	listener = relay.GatherWrites(web, listener)
	web.RegisterOnShutdown(silent.closeAll)

	working, endWork := context.WithCancel(context.WithoutCancel(stop))
	var workers sync.WaitGroup
	for _, work := range s.background {
		workers.Go(func() { work(working) })
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-stop.Done():
	}

	var draining sync.WaitGroup
	draining.Go(func() { s.relay.Drain(cut) })
	_ = web.Shutdown(cut) // it fails only when cut ends, and Close sees to the rest
	draining.Wait()
	web.Close()
	endWork()
	workers.Wait()

	settling, cancel := context.WithTimeout(context.WithoutCancel(stop), settleTimeout)
	defer cancel()
	if err := s.wallet.Reconcile(settling); err != nil {
		s.config.Log.Warn("some holds are still open, and will expire", "cause", err)
	}
	return err
}

// silentConnections have sent nothing yet. Browsers open them ahead of need, and Shutdown would
// wait five seconds for them.
type silentConnections struct{ open sync.Map }

func (s *silentConnections) track(connection net.Conn, state http.ConnState) {
	if state == http.StateNew {
		s.open.Store(connection, nil)
	} else {
		s.open.Delete(connection)
	}
}

func (s *silentConnections) closeAll() {
	for connection := range s.open.Range {
		connection.(net.Conn).Close()
	}
}
