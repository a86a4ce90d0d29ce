package wallet

import (
	"context"

	"github.com/aesthetic-computer/aesel/server/database"
)

// operation is one change to the books. A batch does all of its operations' reading, then lets them
// decide in turn in memory, then writes: two round trips, however many there are.
type operation interface {
	ask(b *batch)
	decide(b *batch)
}

type batch struct {
	at     int64
	today  day
	lastID int64
	config *Config

	// As stored when the batch began.
	standings  map[string]*standing
	turns      map[accountText]*tally
	serverFree tally

	usedKeys map[accountText]bool
	changes  totals

	reads, writes []database.Statement
}

func (w *Wallet) applyBatch(_ context.Context, tx *database.Tx, operations []operation) error {
	b := &batch{
		at: w.now(), config: &w.config, changes: newTotals(),
		standings: map[string]*standing{}, turns: map[accountText]*tally{}, usedKeys: map[accountText]bool{},
	}
	b.today = dayOf(b.at)
	b.read(func(row database.Scanner) error { return row.Scan(&b.lastID) }, lastRecordQuery)
	if w.config.FreeCeiling > 0 {
		b.read(b.serverFree.scan, serverFreeQuery, int64(b.today))
	}
	for _, op := range operations {
		op.ask(b)
	}
	if err := tx.Pipeline(b.reads); err != nil {
		return err
	}
	for _, op := range operations {
		op.decide(b)
	}
	return tx.Pipeline(b.changes.appendWrites(b.writes))
}

func (b *batch) read(visit func(database.Scanner) error, query string, args ...any) {
	b.reads = append(b.reads, database.Statement{Query: query, Args: args, Visit: visit})
}

func (b *batch) write(query string, args ...any) {
	b.writes = append(b.writes, database.Statement{Query: query, Args: args})
}

// append gives an entry its place in the ledger, ahead of any change to the totals.
func (b *batch) append(r *record) {
	b.lastID++
	r.id, r.at = b.lastID, b.at
	b.writes = append(b.writes, r.insert())
}

func (b *batch) askStanding(account string) {
	if b.standings[account] == nil {
		b.standings[account] = &standing{}
		b.read(b.standings[account].scan, standingQuery, account, int64(b.today))
	}
}

func (b *batch) askTurn(turn accountText) {
	if b.turns[turn] == nil {
		b.turns[turn] = &tally{}
		b.read(b.turns[turn].scan, turnQuery, turn.account, turn.text)
	}
}

func (b *batch) askKey(key accountText) {
	b.read(func(database.Scanner) error { b.usedKeys[key] = true; return nil },
		`SELECT 1 FROM ledger WHERE account = $1 AND reference = $2 AND kind = 'hold' AND reference <> ''`, key.account, key.text)
}

// funds is an account's position after the operations decided so far.
func (b *batch) funds(account string) funds {
	s, change := *b.standings[account], b.changes.wallets[account]
	s.purchased += change.purchased
	s.held = s.held.plus(change.held)
	s.spentToday = s.spentToday.plus(b.changes.days[accountDay{account, b.today}])

	server := b.serverFree
	server.Charged += b.changes.freeDays[b.today].Charged
	for when, free := range b.changes.freeDays {
		if when >= b.today-1 {
			server.Held += free.Held
		}
	}
	return b.config.funds(s, server)
}

func (b *batch) turn(turn accountText) tally { return b.turns[turn].plus(b.changes.turns[turn]) }
