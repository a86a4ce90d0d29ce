package wallet

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aesthetic-computer/aesel/server/database"
)

const maxProblemsShown = 50

// Report is the result of an audit.
type Report struct {
	Entries, Accounts, OpenHolds int
	Problems                     []string
}

// Balanced reports whether the audit found nothing wrong.
func (r Report) Balanced() bool { return len(r.Problems) == 0 }

func (r Report) String() string {
	counts := fmt.Sprintf("entries %d, accounts %d, open holds %d", r.Entries, r.Accounts, r.OpenHolds)
	if r.Balanced() {
		return "The ledger balances: " + counts + "."
	}
	return fmt.Sprintf("The ledger does not balance: %s, problems %d.\n%s", counts, len(r.Problems),
		strings.Join(r.Problems[:min(len(r.Problems), maxProblemsShown)], "\n"))
}

// Audit replays the ledger and compares the outcome with every stored total. It reads one snapshot,
// so it may run beside a busy server.
func Audit(ctx context.Context, db *database.DB) (Report, error) {
	a := auditor{replayed: newTotals(), stored: newTotals(), open: map[int64]*record{}}
	err := db.Snapshot(ctx, func(q database.Querier) error {
		for _, table := range []struct {
			query string
			visit func(database.Scanner) error
		}{
			{`SELECT ` + recordColumns + ` FROM ledger ORDER BY id`, a.replay},
			{`SELECT id FROM open_holds`, a.checkOpenHold},
			{`SELECT account, purchased, held_free, held_purchased, last_entry FROM wallets`, a.readWallet},
			{`SELECT account, day, free, purchased FROM wallet_days`, a.readDay},
			{`SELECT account, turn, charged, held FROM wallet_turns`, a.readTurn},
			{`SELECT day, charged, held FROM free_days`, a.readFreeDay},
		} {
			if err := database.ForEach(ctx, q, table.query, nil, table.visit); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Report{}, fmt.Errorf("cannot read the ledger: %w", causeOf(err))
	}
	for id := range a.open {
		a.problem("hold %d never ended, yet it is not open", id)
	}
	compare(&a, a.replayed.wallets, a.stored.wallets, func(account string) string { return fmt.Sprintf("the wallet of %q", account) })
	compare(&a, a.replayed.days, a.stored.days, func(k accountDay) string { return fmt.Sprintf("the spending of %q on %s", k.account, k.day) })
	compare(&a, a.replayed.turns, a.stored.turns, func(k accountText) string { return fmt.Sprintf("turn %q of %q", k.text, k.account) })
	compare(&a, a.replayed.freeDays, a.stored.freeDays, func(d day) string { return "free spending on " + d.String() })
	a.Accounts = len(a.replayed.wallets)
	slices.Sort(a.Problems)
	return a.Report, nil
}

type auditor struct {
	Report
	replayed, stored totals
	open             map[int64]*record
	lastID           int64
}

func (a *auditor) problem(format string, args ...any) {
	a.Problems = append(a.Problems, fmt.Sprintf(format, args...))
}

func (a *auditor) replay(row database.Scanner) error {
	r := &record{}
	if err := row.Scan(r.fields()...); err != nil {
		return err
	}
	if r.id != a.lastID+1 {
		a.problem("entries between %d and %d are missing", a.lastID, r.id)
	}
	if last := a.replayed.wallets[r.account].lastEntry; r.previous != last {
		a.problem("entry %d follows %d in the statement of %q, and should follow %d", r.id, r.previous, r.account, last)
	}
	a.lastID = r.id
	a.Entries++
	switch r.kind {
	case KindHold:
		if r.amount.purchased > max(0, a.replayed.wallets[r.account].purchased-a.replayed.wallets[r.account].held.purchased) {
			a.problem("hold %d took more than %q had purchased", r.id, r.account)
		}
		a.open[r.id] = r
		a.replayed.addHold(r)
	case KindCharge, KindRelease:
		a.replayEnding(r)
	case KindGrant, KindPurchase, KindRefund, KindDispute, KindReinstated:
		a.replayed.addCredit(r)
	default:
		a.problem("entry %d is of the unknown kind %q", r.id, r.kind)
	}
	return nil
}

func (a *auditor) replayEnding(r *record) {
	hold := a.open[r.hold]
	if hold == nil || hold.account != r.account {
		a.problem("entry %d ends hold %d, which %q did not have open", r.id, r.hold, r.account)
		return
	}
	if min(r.amount.free, r.amount.purchased, r.released) < 0 || r.amount.purchased > hold.amount.purchased ||
		r.amount.total()+r.released != hold.amount.total() {
		a.problem("entry %d charges %d and releases %d of a hold of %d", r.id, r.amount.total(), r.released, hold.amount.total())
	}
	delete(a.open, r.hold)
	a.replayed.addEnding(r, hold)
}

func (a *auditor) checkOpenHold(row database.Scanner) error {
	var id int64
	if err := row.Scan(&id); err != nil {
		return err
	}
	if a.open[id] == nil {
		a.problem("hold %d is open, yet the ledger says otherwise", id)
	}
	delete(a.open, id)
	a.OpenHolds++
	return nil
}

func (a *auditor) readWallet(row database.Scanner) error {
	var account string
	var b balance
	err := row.Scan(&account, &b.purchased, &b.held.free, &b.held.purchased, &b.lastEntry)
	a.stored.wallets[account] = b
	return err
}

func (a *auditor) readDay(row database.Scanner) error {
	var key accountDay
	var spent split
	err := row.Scan(&key.account, &key.day, &spent.free, &spent.purchased)
	a.stored.days[key] = spent
	return err
}

func (a *auditor) readTurn(row database.Scanner) error {
	var key accountText
	var turn tally
	err := row.Scan(&key.account, &key.text, &turn.Charged, &turn.Held)
	a.stored.turns[key] = turn
	return err
}

func (a *auditor) readFreeDay(row database.Scanner) error {
	var when day
	var free tally
	err := row.Scan(&when, &free.Charged, &free.Held)
	a.stored.freeDays[when] = free
	return err
}

// compare takes a missing row for a row of zeros.
func compare[K, V comparable](a *auditor, replayed, stored map[K]V, name func(K) string) {
	for key := range replayed {
		if _, found := stored[key]; !found {
			stored[key] = *new(V)
		}
	}
	for key, value := range stored {
		if value != replayed[key] {
			a.problem("%s is stored as %+v, and the ledger gives %+v", name(key), value, replayed[key])
		}
	}
}
