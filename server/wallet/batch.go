package wallet

import (
	"cmp"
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

	serverFree tally // as stored when the batch began

	// What the operations decided so far have done, which their reads could not see.
	changes    totals
	usedKeys   map[accountText]bool
	endedHolds map[int64]bool

	reservations, endings lookups

	reads, writes []database.Statement
	// Values for insertRecords, openHolds and closeHolds.
	records, opened, closed []any
}

var (
	openHolds  = database.NewBulk(`INSERT INTO open_holds (id, at) VALUES %s`, "(?, ?)")
	closeHolds = database.NewBulk(`DELETE FROM open_holds WHERE id IN (%s)`, "?")
)

// Older holds have expired, and expired holds are ended before a new one is made.
const serverFreeQuery = `SELECT COALESCE(SUM(CASE WHEN day = $1 THEN charged END), 0), COALESCE(SUM(held), 0)
	FROM free_days WHERE day >= $1 - 1`

func (w *Wallet) applyBatch(_ context.Context, tx *database.Tx, operations []operation) error {
	b := &batch{
		at: w.now(), config: &w.config,
		changes: newTotals(), usedKeys: map[accountText]bool{}, endedHolds: map[int64]bool{},
		records: make([]any, 0, 15*len(operations)),
	}
	b.today = dayOf(b.at)
	b.read([]any{&b.lastID}, lastRecordQuery)
	if w.config.FreeCeiling > 0 {
		b.read([]any{&b.serverFree.Charged, &b.serverFree.Held}, serverFreeQuery, int64(b.today))
	}
	for _, op := range operations {
		op.ask(b)
	}
	reads := b.reservations.appendReads(b.reads, tx, lookUpReservations)
	if err := tx.Pipeline(b.endings.appendReads(reads, tx, lookUpEndings)); err != nil {
		return err
	}
	for _, op := range operations {
		op.decide(b)
	}
	writes := insertRecords.Append(b.writes, tx, b.records)
	writes = openHolds.Append(writes, tx, b.opened)
	writes = closeHolds.Append(writes, tx, b.closed)
	return tx.Pipeline(b.changes.appendWrites(writes, tx))
}

func (b *batch) read(into []any, query string, args ...any) {
	b.reads = append(b.reads, database.Statement{Query: query, Args: args, Into: into})
}

func (b *batch) write(query string, args ...any) {
	b.writes = append(b.writes, database.Statement{Query: query, Args: args})
}

// append gives an entry its place in the ledger, ahead of any change to the totals.
func (b *batch) append(r *record, stored standing) {
	b.lastID++
	r.id, r.at = b.lastID, b.at
	r.previous = cmp.Or(b.changes.wallets[r.account].lastEntry, stored.lastEntry)
	b.records = r.appendValues(b.records)
}

// funds brings an account's stored standing up to date with the operations decided so far.
func (b *batch) funds(account string, s standing) funds {
	change := b.changes.wallets[account]
	s.purchased += change.purchased
	s.held = s.held.plus(change.held)
	s.spentToday = s.spentToday.plus(b.changes.days[accountDay{account, b.today}])

	today, yesterday := b.changes.freeDays[b.today], b.changes.freeDays[b.today-1]
	return b.config.funds(s, b.serverFree.plus(today).plus(tally{Held: yesterday.Held}))
}
