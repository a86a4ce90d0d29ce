package wallet

import "github.com/aesthetic-computer/aesel/server/database"

// stored is what an operation finds in the database before its batch decides anything.
type stored struct {
	standing
	turnUsed int64
	found    bool // a reservation's idempotency key, or an ending's open hold
}

// The rows asked about are (place, account, day, and two more), which both engines name column1 and so on.
var (
	lookUpReservations = newLookup("?::text, ?::text",
		`COALESCE((SELECT charged + held FROM wallet_turns WHERE turn = column4 AND account = column2), 0),
		(SELECT 1 FROM ledger WHERE reference = column5 AND account = column2 AND kind = 'hold' AND reference <> '') IS NOT NULL`)
	// The time is matched too, because restoring a backup hands out the same ids again.
	lookUpEndings = newLookup("?::bigint, ?::bigint",
		`0, (SELECT 1 FROM open_holds WHERE id = column4 AND at = column5) IS NOT NULL`)
)

// newLookup keeps PostgreSQL to one index search a row, by LATERAL and by having no EXISTS. Given the
// choice, it might plan to read a whole table that was small at the time.
func newLookup(lastTwoTyped, moreColumns string) *database.Bulk {
	asked := standingColumns + ", " + moreColumns + ", column1 FROM (VALUES %s) asked"
	return database.NewBulkByEngine(func(postgres bool) (query, row string) {
		if postgres {
			return asked + `
				LEFT JOIN LATERAL (SELECT * FROM wallets WHERE account = column2 OFFSET 0) wallets ON TRUE
				LEFT JOIN LATERAL (SELECT * FROM wallet_days WHERE day = column3 AND account = column2 OFFSET 0) today ON TRUE`,
				"(?::bigint, ?::text, ?::bigint, " + lastTwoTyped + ")"
		}
		return asked + `
			LEFT JOIN wallets ON wallets.account = column2
			LEFT JOIN wallet_days today ON today.day = column3 AND today.account = column2`, "(?, ?, ?, ?, ?)"
	})
}

// lookups are a batch's questions for one of those queries.
type lookups struct {
	values  []any
	targets []*stored
}

func (l *lookups) add(target *stored, account string, today day, fourth, fifth any) {
	l.values = append(l.values, int64(len(l.targets)), account, int64(today), fourth, fifth)
	l.targets = append(l.targets, target)
}

func (l *lookups) appendReads(reads []database.Statement, tx *database.Tx, query *database.Bulk) []database.Statement {
	var answer stored
	var place int64
	fields := answer.fields(&answer.turnUsed, &answer.found, &place)
	return query.AppendRead(reads, tx, l.values, func(row database.Scanner) error {
		err := row.Scan(fields...)
		*l.targets[place] = answer
		return err
	})
}
