package checkout_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/checkout"
	"github.com/aesthetic-computer/aesel/server/checkout/stripetest"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

type object = map[string]any

// shop is a Checkout, its wallet and a stand-in for Stripe. A bearer token is the account's name.
type shop struct {
	*testing.T
	db     *database.DB
	stripe *stripetest.Stripe
	wallet *wallet.Wallet
	mux    *http.ServeMux
	log    bytes.Buffer
}

func openShop(t *testing.T, db *database.DB, adjust ...func(*checkout.Config)) *shop {
	s := &shop{T: t, db: db, stripe: stripetest.Start(t), mux: http.NewServeMux()}
	log := slog.New(slog.NewTextHandler(&s.log, nil))
	config := checkout.Config{
		DB: db, Log: log, PublicURL: "https://studio.example/", SecretKey: stripetest.SecretKey, WebhookSecret: stripetest.WebhookSecret, StripeURL: s.stripe.URL,
		Authenticate: func(r *http.Request, _ api.Access) (api.Caller, error) {
			if account, found := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); found {
				return api.Caller{Account: account, Handle: account}, nil
			}
			return api.Caller{}, api.Refuse(http.StatusUnauthorized, "unauthorized", "Sign in.")
		},
	}
	for _, change := range adjust {
		change(&config)
	}
	c, err := checkout.New(config)
	if err != nil {
		t.Fatal(err)
	}
	for _, route := range c.Routes() {
		s.mux.HandleFunc(route.Pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := route.Serve(w, r, api.Caller{}); err != nil {
				api.WriteError(w, r, log, route.Errors, err)
			}
		})
	}
	if s.wallet, err = wallet.New(t.Context(), wallet.Config{DB: db}); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *shop) post(wantStatus int, header, value string, body []byte) (answer object) {
	s.Helper()
	request := httptest.NewRequest(http.MethodPost, "/api/easel-checkout", bytes.NewReader(body))
	request.Header.Set(header, value)
	response := httptest.NewRecorder()
	s.mux.ServeHTTP(response, request)
	if err := json.Unmarshal(response.Body.Bytes(), &answer); err != nil || response.Code != wantStatus {
		s.Errorf("status %d, want %d: %s%s", response.Code, wantStatus, response.Body, &s.log)
	}
	return answer
}

func (s *shop) call(wantStatus int, account string, body object) object {
	s.Helper()
	text, _ := json.Marshal(body)
	return s.post(wantStatus, "Authorization", "Bearer "+account, text)
}

func (s *shop) begin(account string) string {
	s.Helper()
	return s.call(200, account, object{"pack": "braincells-1m-v1", "requestId": "first"})["sessionId"].(string)
}

func (s *shop) deliver(eventType string, data object) {
	s.Helper()
	signature, body := stripetest.Signed(eventType, data, stripetest.WebhookSecret, time.Now())
	if answer := s.post(200, "Stripe-Signature", signature, body); answer["received"] != true {
		s.Errorf("%s was answered with %v", eventType, answer)
	}
}

// wantPurchased takes a debt as a negative balance.
func (s *shop) wantPurchased(account string, want int64) {
	s.Helper()
	balance, err := s.wallet.Balance(s.Context(), account)
	if got := balance.Purchased - balance.Owed; err != nil || got != want {
		s.Errorf("%s has %d, want %d (%v)", account, got, want, err)
	}
}
