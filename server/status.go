package server

import (
	"context"
	"net/http"
	"time"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/issuer"
)

const healthTimeout = 3 * time.Second

// features are what this server adds to AC's routes. Clients hide what is not listed.
var features = []string{"statement", "budget", "pieces", "account-data"}

func (s *Server) statusRoutes() []api.Route {
	return []api.Route{
		{Pattern: "GET /api/config", Access: api.Public, Serve: s.serveConfig},
		{Pattern: "GET /api/health", Access: api.Public, Serve: s.serveHealth},
	}
}

func (s *Server) serveConfig(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	auth := map[string]any{
		"domain": s.Site(), "issuer": s.Site() + "/", "clientId": issuer.ClientID, "audience": issuer.Audience, "embedded": s.outside == nil,
	}
	if s.outside != nil {
		auth["domain"], auth["issuer"] = s.outside.ForClients(r.Context())
		auth["clientId"], auth["audience"] = s.config.ClientID, s.config.Audience
	}
	api.WriteJSON(w, http.StatusOK, map[string]any{
		"auth": auth, "features": features,
		"scripted": s.relay.Scripted(), "defaultModel": s.relay.DefaultModel(), "models": s.relay.Models(),
	})
	return nil
}

func (s *Server) serveHealth(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
	defer cancel()
	if err := s.config.DB.Ping(ctx); err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, map[string]string{"status": "ok"})
	return nil
}
