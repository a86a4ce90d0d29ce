package checkout_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"sync"
	"testing"
)

const (
	secretKey     = "sk_test_stand_in"
	webhookSecret = "whsec_stand_in"
)

type object = map[string]any

// standIn answers the two calls that are made to Stripe, and honours idempotency keys.
type standIn struct {
	*httptest.Server
	mu       sync.Mutex
	sessions map[string]object
	byKey    map[string]string
	lastForm url.Values
}

func startStandIn(t *testing.T) *standIn {
	s := &standIn{sessions: map[string]object{}, byKey: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/checkout/sessions", func(w http.ResponseWriter, r *http.Request) {
		cents, _ := strconv.Atoi(r.FormValue("line_items[0][price_data][unit_amount]"))
		s.lastForm = r.Form
		key := r.Header.Get("Idempotency-Key")
		if s.byKey[key] == "" {
			id := fmt.Sprint("cs_", len(s.sessions))
			s.byKey[key] = id
			s.sessions[id] = object{
				"id": id, "object": "checkout.session", "url": s.URL + "/pay/" + id, "status": "open", "payment_status": "unpaid",
				"amount_total": cents, "currency": r.FormValue("line_items[0][price_data][currency]"), "payment_intent": nil,
			}
		}
		_ = json.NewEncoder(w).Encode(s.sessions[s.byKey[key]])
	})
	mux.HandleFunc("GET /v1/checkout/sessions/{id}", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(s.sessions[r.PathValue("id")])
	})
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if given := r.Header.Get("Authorization"); given != "Bearer "+secretKey {
			w.WriteHeader(http.StatusUnauthorized)
			_ = json.NewEncoder(w).Encode(object{"error": object{"type": "invalid_request_error", "message": "Invalid API Key provided: " + given}})
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// pay completes a session and returns it. Its payment is "pi_" and the session's id.
func (s *standIn) pay(id string) object {
	s.mu.Lock()
	defer s.mu.Unlock()
	session := s.sessions[id]
	session["status"], session["payment_status"], session["payment_intent"] = "complete", "paid", "pi_"+id
	return session
}
