package wallet

import "github.com/aesthetic-computer/aesel/server/database"

// Kind says what a ledger entry records.
type Kind string

// The first three follow a request. The rest change the purchased balance.
const (
	KindHold       Kind = "hold"
	KindCharge     Kind = "charge"
	KindRelease    Kind = "release"
	KindGrant      Kind = "grant"
	KindPurchase   Kind = "purchase"
	KindRefund     Kind = "refund"
	KindDispute    Kind = "dispute"
	KindReinstated Kind = "reinstated" // a refund failed, or a dispute was won
)

// split is an amount in braincells, by where it comes from.
type split struct{ free, purchased int64 }

func (s split) total() int64        { return s.free + s.purchased }
func (s split) plus(o split) split  { return split{s.free + o.free, s.purchased + o.purchased} }
func (s split) minus(o split) split { return split{s.free - o.free, s.purchased - o.purchased} }

// record is a row of the ledger. The migration says what each column means.
type record struct {
	id, previous, at          int64
	account                   string
	kind                      Kind
	amount                    split
	released, hold            int64
	model, tariff, turn       string
	inputTokens, outputTokens int64
	reference                 string
}

const recordColumns = `ledger.id, ledger.previous, ledger.at, account, kind, free, purchased, released, hold, model, tariff, turn, input_tokens, output_tokens, reference`

// fields gives Scan its targets for recordColumns.
func (r *record) fields() []any {
	return []any{&r.id, &r.previous, &r.at, &r.account, &r.kind, &r.amount.free, &r.amount.purchased, &r.released, &r.hold,
		&r.model, &r.tariff, &r.turn, &r.inputTokens, &r.outputTokens, &r.reference}
}

var insertRecords = database.NewBulk(`INSERT INTO ledger
	(id, previous, at, account, kind, free, purchased, released, hold, model, tariff, turn, input_tokens, output_tokens, reference)
	VALUES %s`, "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")

// appendValues adds a row for insertRecords.
func (r *record) appendValues(values []any) []any {
	return append(values, r.id, r.previous, r.at, r.account, string(r.kind), r.amount.free, r.amount.purchased, r.released, r.hold,
		r.model, r.tariff, r.turn, r.inputTokens, r.outputTokens, r.reference)
}

const lastRecordQuery = `SELECT COALESCE(MAX(id), 0) FROM ledger`
