package checkout_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/tariff"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

type event struct {
	name string
	data object
}

func refundedSoFar(cents int) event {
	return event{"charge.refunded", object{"id": "ch_1", "amount": 500, "amount_refunded": cents, "status": "succeeded"}}
}

func refund(name, id string, cents int, status string) event {
	return event{"refund." + name, object{"id": id, "amount": cents, "status": status}}
}

func dispute(name, status string) event {
	return event{"charge.dispute." + name, object{"id": "dp_1", "amount": 500, "status": status}}
}

func (s *shop) deliverAbout(session string, e event) {
	data := maps.Clone(e.data)
	data["payment_intent"] = "pi_" + session
	s.deliver(e.name, data)
}

func TestRepeatedAndReorderedEventsGiveOneBalance(t *testing.T) {
	opened := []event{dispute("created", "needs_response"), dispute("funds_withdrawn", "needs_response")}
	stories := []struct {
		name   string
		events []event
		want   int64
	}{
		{"paid", nil, 1_000_000},
		{"refunded", []event{refundedSoFar(500)}, 0},
		{"two parts", []event{refundedSoFar(1), refundedSoFar(134)}, 732_000},
		{"told both ways", []event{refund("created", "re_1", 100, "pending"), refund("updated", "re_1", 100, "succeeded"), refundedSoFar(100)}, 800_000},
		{"failed refund", []event{refund("created", "re_1", 200, "pending"), refundedSoFar(200), refund("failed", "re_1", 200, "failed")}, 1_000_000},
		{"failed, then made again", []event{refundedSoFar(200), refund("failed", "re_1", 200, "failed"), refund("created", "re_2", 150, "succeeded"), refundedSoFar(150)}, 700_000},
		{"inquiry", []event{dispute("created", "warning_needs_response"), dispute("closed", "warning_closed")}, 1_000_000},
		{"inquiry that escalates", []event{dispute("created", "warning_needs_response"), dispute("updated", "needs_response")}, 0},
		{"dispute lost", slices.Concat(opened, []event{dispute("closed", "lost")}), 0},
		{"dispute won", slices.Concat(opened, []event{dispute("closed", "won"), dispute("funds_reinstated", "won")}), 1_000_000},
		{"refund and lost dispute", slices.Concat(opened, []event{refundedSoFar(100), dispute("funds_reinstated", "lost"), dispute("closed", "lost")}), 0},
		{"refund and won dispute", slices.Concat(opened, []event{refundedSoFar(100), dispute("closed", "won")}), 800_000},
	}
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		s := openShop(t, db)
		random := rand.New(rand.NewPCG(1, 2))
		for _, story := range stories {
			for order := range 8 {
				account := fmt.Sprintf("%s, order %d", story.name, order)
				id := s.begin(account)
				events := append(slices.Clone(story.events), event{"checkout.session.completed", s.stripe.Pay(id)})
				if order > 0 { // the first order is the hardest plain one: the payment comes last
					events = append(events, events[:random.IntN(len(events)+1)]...)
					random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
				}
				for _, e := range events {
					s.deliverAbout(id, e)
				}
				s.wantPurchased(account, story.want)
			}
		}
		if report, err := wallet.Audit(t.Context(), db); err != nil || !report.Balanced() {
			t.Fatal(report, err)
		}
	})
}

func TestRefundingWhatWasSpentLeavesADebt(t *testing.T) {
	s := openShop(t, databasetest.SQLite(t))
	id := s.begin("ada")
	s.deliver("checkout.session.completed", s.stripe.Pay(id))
	request := wallet.Request{Account: "ada", Model: tariff.DefaultModel, MaxOutputTokens: 10_000}
	hold, err := s.wallet.Hold(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	s.deliverAbout(id, refundedSoFar(500))
	s.wallet.Settle(hold, tariff.Usage{CostUSD: new(0.001)})
	s.wantPurchased("ada", -400)
	if _, err := s.wallet.Hold(t.Context(), request); err == nil {
		t.Error("an account in debt was given a hold")
	}
}
