package wallet

import (
	"context"
	"strconv"

	"github.com/aesthetic-computer/aesel/server/database"
)

const (
	statementPageRecords = 100
	exportPageRecords    = 2000
	chartDays            = 30
)

// Entry is one line of a statement. Its kind gives the direction, so amounts are never negative.
type Entry struct {
	ID            string `json:"id"`
	At            string `json:"at"`
	Kind          Kind   `json:"kind"`
	Amount        int64  `json:"amount"`
	Free          int64  `json:"free,omitempty"` // how a hold or a charge divides
	Purchased     int64  `json:"purchased,omitempty"`
	Hold          string `json:"hold,omitempty"` // the entry that this one ends
	Model         string `json:"model,omitempty"`
	InputTokens   int64  `json:"inputTokens,omitempty"`
	OutputTokens  int64  `json:"outputTokens,omitempty"`
	Turn          string `json:"turn,omitempty"`
	TariffVersion string `json:"tariffVersion,omitempty"`
	Reference     string `json:"reference,omitempty"`
}

type statement struct {
	Entries []Entry       `json:"entries"`
	Next    *string       `json:"next"`
	Days    []daySpending `json:"days"`
}

type daySpending struct {
	Day       string `json:"day"`
	Free      int64  `json:"free"`
	Purchased int64  `json:"purchased"`
}

// Entries is an account's whole statement, newest first.
func (w *Wallet) Entries(ctx context.Context, account string) ([]Entry, error) {
	all := []Entry{}
	err := w.eachPage(ctx, account, func(entries []Entry) error {
		all = append(all, entries...)
		return nil
	})
	return all, err
}

// eachPage holds no connection while visit runs, so a slow download ties nothing up.
func (w *Wallet) eachPage(ctx context.Context, account string, visit func([]Entry) error) error {
	for before := int64(0); ; {
		entries, next, err := w.page(ctx, account, before, exportPageRecords)
		if err != nil {
			return err
		}
		if err := visit(entries); err != nil || next == 0 {
			return err
		}
		before = next
	}
}

func (w *Wallet) statement(ctx context.Context, account string, before int64) (statement, error) {
	entries, next, err := w.page(ctx, account, before, statementPageRecords)
	if err != nil {
		return statement{}, err
	}
	s := statement{Entries: entries}
	if next != 0 {
		s.Next = new(strconv.FormatInt(next, 10))
	}
	s.Days, err = w.recentDays(ctx, account)
	return s, err
}

// pageQuery follows an account's chain from its newest entry, or from the one before entry $2.
const pageQuery = `WITH RECURSIVE chain (id, depth) AS (
		SELECT CASE WHEN CAST($2 AS BIGINT) = 0 THEN last_entry ELSE (SELECT previous FROM ledger WHERE id = $2 AND account = $1) END, 1
		FROM wallets WHERE account = $1
		UNION ALL
		SELECT (SELECT previous FROM ledger WHERE ledger.id = chain.id), depth + 1 FROM chain WHERE chain.id <> 0 AND depth < $3
	)
	SELECT ` + recordColumns + ` FROM chain CROSS JOIN ledger WHERE ledger.id = chain.id AND account = $1 ORDER BY depth`

// page reads up to limit records, starting with the newest when before is 0. next is 0 on the last page.
func (w *Wallet) page(ctx context.Context, account string, before int64, limit int) (entries []Entry, next int64, err error) {
	entries = []Entry{}
	var r record
	err = database.ForEach(ctx, w.config.DB, pageQuery, []any{account, before, limit}, func(row database.Scanner) error {
		err := row.Scan(r.fields()...)
		entries = r.appendEntries(entries)
		return err
	})
	if r.previous != 0 {
		next = r.id
	}
	return entries, next, err
}

// appendEntries shows a charge and what it gave back as two lines, which add up to the hold.
func (r *record) appendEntries(entries []Entry) []Entry {
	entry := Entry{
		ID: strconv.FormatInt(r.id, 10), At: timestamp(r.at), Kind: r.kind,
		Model: r.model, Turn: r.turn, TariffVersion: r.tariff, Reference: r.reference,
	}
	if r.hold != 0 {
		entry.Hold = strconv.FormatInt(r.hold, 10)
	}
	switch r.kind {
	case KindRelease:
		entry.Amount = r.released
	case KindCharge:
		if r.released > 0 {
			rest := entry
			rest.ID, rest.Kind, rest.Amount = entry.ID+"r", KindRelease, r.released
			entries = append(entries, rest)
		}
		entry.InputTokens, entry.OutputTokens = r.inputTokens, r.outputTokens
		fallthrough
	case KindHold:
		entry.Amount, entry.Free, entry.Purchased = r.amount.total(), r.amount.free, r.amount.purchased
	default:
		entry.Amount = max(r.amount.purchased, -r.amount.purchased)
	}
	return append(entries, entry)
}

// recentDays lists the days with charges, oldest first. Naming each day lets the key find its row.
func (w *Wallet) recentDays(ctx context.Context, account string) ([]daySpending, error) {
	const query = `WITH RECURSIVE recent (day) AS (SELECT CAST($2 AS BIGINT) UNION ALL SELECT day + 1 FROM recent WHERE day < $3)
		SELECT day, free, purchased FROM wallet_days WHERE account = $1 AND day IN (SELECT day FROM recent) ORDER BY day`
	today := int64(dayOf(w.now()))
	days := []daySpending{}
	err := database.ForEach(ctx, w.config.DB, query, []any{account, today - chartDays + 1, today}, func(row database.Scanner) error {
		var when day
		var spent split
		err := row.Scan(&when, &spent.free, &spent.purchased)
		days = append(days, daySpending{when.String(), spent.free, spent.purchased})
		return err
	})
	return days, err
}
