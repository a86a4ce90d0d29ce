package wallet

import "github.com/aesthetic-computer/aesel/server/database"

// standing is where one account is today.
type standing struct {
	purchased  int64 // before holds
	held       split // by open holds of any day
	spentToday split
	turnBudget int64 // 0 until the person sets one
	lastEntry  int64
}

// standingColumns from standingTables give one row, for account $1 on day $2, even if the account is new.
const (
	standingColumns = `SELECT COALESCE(wallets.purchased, 0), COALESCE(held_free, 0), COALESCE(held_purchased, 0),
		COALESCE(today.free, 0), COALESCE(today.purchased, 0), COALESCE(turn_budget, 0), COALESCE(last_entry, 0)`
	standingTables = ` FROM (SELECT 1) one
		LEFT JOIN wallets ON wallets.account = $1
		LEFT JOIN wallet_days today ON today.day = $2 AND today.account = $1`
)

// fields gives Scan its targets for standingColumns, and then for any more.
func (s *standing) fields(more ...any) []any {
	fields := make([]any, 0, 7+len(more))
	fields = append(fields, &s.purchased, &s.held.free, &s.held.purchased, &s.spentToday.free, &s.spentToday.purchased, &s.turnBudget, &s.lastEntry)
	return append(fields, more...)
}

// tally is what a turn, or the whole server's free allowance, has used.
type tally struct {
	Charged int64 `json:"charged"`
	Held    int64 `json:"held"`
}

func (t tally) plus(o tally) tally { return tally{t.Charged + o.Charged, t.Held + o.Held} }

type (
	accountDay struct {
		account string
		day     day
	}
	accountText struct{ account, text string } // a turn or an idempotency key
	balance     struct {
		purchased int64
		held      split
		lastEntry int64
	}
)

// totals is the sum of some ledger entries, in the shape of the tables that keep running totals.
// A batch adds its own to those tables, and the audit compares the whole ledger's with them.
type totals struct {
	wallets  map[string]balance
	days     map[accountDay]split
	turns    map[accountText]tally
	freeDays map[day]tally
}

func newTotals() totals {
	return totals{map[string]balance{}, map[accountDay]split{}, map[accountText]tally{}, map[day]tally{}}
}

func (t totals) addCredit(credit *record) {
	wallet := t.wallets[credit.account]
	t.wallets[credit.account] = balance{wallet.purchased + credit.amount.purchased, wallet.held, credit.id}
}

func (t totals) addHold(hold *record) { t.move(hold.id, hold, hold.amount, split{}) }

func (t totals) addEnding(ending, hold *record) {
	t.move(ending.id, hold, split{}.minus(hold.amount), ending.amount)
}

// move books everything to the day of the hold.
func (t totals) move(entry int64, hold *record, held, charged split) {
	wallet := t.wallets[hold.account]
	t.wallets[hold.account] = balance{wallet.purchased - charged.purchased, wallet.held.plus(held), entry}
	when := dayOf(hold.at)
	if charged.total() != 0 {
		key := accountDay{hold.account, when}
		t.days[key] = t.days[key].plus(charged)
	}
	if hold.turn != "" {
		key := accountText{hold.account, hold.turn}
		t.turns[key] = t.turns[key].plus(tally{charged.total(), held.total()})
	}
	if held.free != 0 || charged.free != 0 {
		t.freeDays[when] = t.freeDays[when].plus(tally{charged.free, held.free})
	}
}

var (
	addToWallets = database.NewBulk(`INSERT INTO wallets (account, purchased, held_free, held_purchased, last_entry) VALUES %s
		ON CONFLICT (account) DO UPDATE SET purchased = wallets.purchased + excluded.purchased,
			held_free = wallets.held_free + excluded.held_free, held_purchased = wallets.held_purchased + excluded.held_purchased,
			last_entry = excluded.last_entry`, "(?, ?, ?, ?, ?)")
	addToDays = database.NewBulk(`INSERT INTO wallet_days (day, account, free, purchased) VALUES %s
		ON CONFLICT (day, account) DO UPDATE SET free = wallet_days.free + excluded.free,
			purchased = wallet_days.purchased + excluded.purchased`, "(?, ?, ?, ?)")
	addToTurns = database.NewBulk(`INSERT INTO wallet_turns (account, turn, charged, held) VALUES %s
		ON CONFLICT (turn, account) DO UPDATE SET charged = wallet_turns.charged + excluded.charged,
			held = wallet_turns.held + excluded.held`, "(?, ?, ?, ?)")
	addToFreeDays = database.NewBulk(`INSERT INTO free_days (day, charged, held) VALUES %s
		ON CONFLICT (day) DO UPDATE SET charged = free_days.charged + excluded.charged, held = free_days.held + excluded.held`, "(?, ?, ?)")
)

// appendWrites adds the statements that add these totals to the stored ones.
func (t totals) appendWrites(writes []database.Statement, tx *database.Tx) []database.Statement {
	var wallets, days, turns, freeDays []any
	for account, b := range t.wallets {
		wallets = append(wallets, account, b.purchased, b.held.free, b.held.purchased, b.lastEntry)
	}
	for key, spent := range t.days {
		days = append(days, int64(key.day), key.account, spent.free, spent.purchased)
	}
	for key, turn := range t.turns {
		turns = append(turns, key.account, key.text, turn.Charged, turn.Held)
	}
	for when, free := range t.freeDays {
		freeDays = append(freeDays, int64(when), free.Charged, free.Held)
	}
	writes = addToWallets.Append(writes, tx, wallets)
	writes = addToDays.Append(writes, tx, days)
	writes = addToTurns.Append(writes, tx, turns)
	return addToFreeDays.Append(writes, tx, freeDays)
}
