package checkout_test

import (
	"maps"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/checkout"
	"github.com/aesthetic-computer/aesel/server/checkout/stripetest"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
)

func TestBuyingAPack(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		s := openShop(t, db)
		id := s.begin("ada")
		if got := s.stripe.LastForm.Get("success_url"); got != "https://studio.example/api/easel-checkout?result=success" {
			t.Errorf("success_url is %s", got)
		}
		again := s.call(200, "ada", object{"pack": "luna-1m-v1", "requestId": "first"})
		if again["sessionId"] != id || again["url"] != s.stripe.URL+"/pay/"+id || s.begin("bo") == id {
			t.Errorf("a request id belongs to one account and gives one session, but got %v", again)
		}

		page := httptest.NewRecorder()
		s.mux.ServeHTTP(page, httptest.NewRequest("GET", "/api/easel-checkout?result=success", nil))
		if got := s.call(200, "ada", object{"sessionId": id}); got["paid"] != false || got["status"] != "open" || page.Code != 200 {
			t.Errorf("before paying: %v, and the landing page is %d", got, page.Code)
		}
		s.wantPurchased("ada", 0)

		session := s.stripe.Pay(id)
		s.call(404, "bo", object{"sessionId": id})
		var racers sync.WaitGroup
		for range 8 {
			racers.Go(func() { s.deliver("checkout.session.completed", session) })
			racers.Go(func() {
				if got := s.call(200, "ada", object{"sessionId": id}); got["paid"] != true || got["status"] != "complete" {
					t.Errorf("after paying: %v", got)
				}
			})
		}
		racers.Wait()
		s.wantPurchased("ada", 1_000_000)
	})
}

func TestPollingCreditsWithoutAWebhook(t *testing.T) {
	s := openShop(t, databasetest.SQLite(t))
	id := s.begin("ada")
	s.stripe.Pay(id)
	s.call(200, "ada", object{"sessionId": id})
	s.wantPurchased("ada", 1_000_000)
}

func TestEventsThatCreditNothing(t *testing.T) {
	s := openShop(t, databasetest.SQLite(t))
	paid := s.stripe.Pay(s.begin("ada"))
	for _, change := range []object{{"payment_status": "unpaid"}, {"payment_status": "no_payment_required"}, {"amount_total": 1}, {"currency": "jpy"}, {"id": "cs_other_shop"}} {
		session := maps.Clone(paid)
		maps.Copy(session, change)
		s.deliver("checkout.session.completed", session)
	}
	s.deliver("checkout.session.expired", paid)
	s.deliver("invoice.paid", object{"amount": "of another shape"})
	for secret, at := range map[string]time.Time{"whsec_wrong": time.Now(), stripetest.WebhookSecret: time.Now().Add(-time.Hour)} {
		signature, body := stripetest.Signed("checkout.session.completed", paid, secret, at)
		s.post(400, "Stripe-Signature", signature, body)
	}
	s.wantPurchased("ada", 0)

	s.deliver("checkout.session.async_payment_succeeded", paid)
	s.wantPurchased("ada", 1_000_000)
}

func TestAnEventIsNotAcknowledgedWhileTheDatabaseIsAway(t *testing.T) {
	s := openShop(t, databasetest.SQLite(t))
	signature, body := stripetest.Signed("checkout.session.completed", s.stripe.Pay(s.begin("ada")), stripetest.WebhookSecret, time.Now())
	s.db.Close()
	s.post(503, "Stripe-Signature", signature, body)
}

func TestBadRequests(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		s := openShop(t, db)
		s.post(401, "Accept", "*/*", []byte(`{}`))
		s.post(400, "Authorization", "Bearer ada", []byte(`{`))
		s.call(400, "ada", object{"pack": "another", "requestId": "1"})
		s.call(400, "ada", object{"pack": "braincells-1m-v1"})
		if text, _ := s.call(404, "ada", object{"sessionId": "cs_\x00"})["error"].(string); text == "" {
			t.Error("the error is not plain text")
		}
	})
}

func TestWithoutKeysNothingIsOnSale(t *testing.T) {
	s := openShop(t, databasetest.SQLite(t), func(c *checkout.Config) { c.SecretKey, c.WebhookSecret = "", "" })
	s.call(503, "ada", object{"pack": "braincells-1m-v1", "requestId": "1"})
	signature, body := stripetest.Signed("checkout.session.completed", object{}, "", time.Now())
	s.post(503, "Stripe-Signature", signature, body)
	if _, err := checkout.New(checkout.Config{SecretKey: stripetest.SecretKey}); err == nil {
		t.Error("a key with no webhook secret was accepted")
	}
}

func TestARefusedKeyIsLoggedWithoutTheKey(t *testing.T) {
	s := openShop(t, databasetest.SQLite(t), func(c *checkout.Config) { c.SecretKey = "sk_test_revoked" })
	s.call(502, "ada", object{"pack": "braincells-1m-v1", "requestId": "1"})
	if log := s.log.String(); !strings.Contains(log, "status 401") || strings.Contains(log, "sk_test") {
		t.Errorf("the log says %s", log)
	}
}
