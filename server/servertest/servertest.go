// Package servertest runs the whole server on loopback for a test.
package servertest

import (
	"context"
	"log/slog"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
)

// Server is running until its test ends.
type Server struct {
	*server.Server
	URL   string // where it listens
	Admin server.Admin
	// Stop cuts what is open and shuts the server down.
	Stop func()
	t    testing.TB
}

// Start runs a server with the scripted model, on a new SQLite database, at a rate that no test
// meets by accident. Each option may change its config: Upstream and Model, DB, Now and so on.
func Start(t testing.TB, options ...func(*server.Config)) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	config := server.Config{
		Settings: server.DefaultSettings(), Listening: listener.Addr().(*net.TCPAddr).AddrPort(), Now: time.Now,
		Log: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError})),
	}
	config.MaxRate = 100_000
	for _, option := range options {
		option(&config)
	}
	if config.DB == nil {
		config.DB = databasetest.SQLite(t)
	}
	handler, err := server.New(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}

	running, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- handler.Serve(running, running, listener) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	admin := server.Admin{DB: config.DB, Now: config.Now, Site: handler.Site()}
	return &Server{handler, "http://" + listener.Addr().String(), admin, stop, t}
}

// Token returns a bearer token good for a year, creating the account if need be. With an empty
// handle it is the owner's, who has no handle yet.
func (s *Server) Token(handle string) string {
	s.t.Helper()
	token, err := s.Admin.Token(s.t.Context(), handle, 365*24*time.Hour)
	if err != nil {
		s.t.Fatal(err)
	}
	return token
}

// Link returns a one-time sign-in URL, as Token returns a token.
func (s *Server) Link(handle string) string {
	s.t.Helper()
	link, err := s.Admin.Link(s.t.Context(), handle)
	if err != nil {
		s.t.Fatal(err)
	}
	return link
}
