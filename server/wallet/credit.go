package wallet

import (
	"context"
	"fmt"
	"time"

	"github.com/aesthetic-computer/aesel/server/database"
)

const maxGrant = 1_000_000_000_000

// Offer is a pack of braincells for sale.
type Offer struct {
	ID       string `json:"id"`
	Amount   int64  `json:"amount"` // in cents
	Currency string `json:"currency"`
	Credits  int64  `json:"credits"`
	Unit     string `json:"unit"`
}

// Pack is the one offer.
var Pack = Offer{ID: "braincells-1m-v1", Amount: 500, Currency: "usd", Credits: 1_000_000, Unit: "braincells"}

// Credit is a change to an account's purchased balance.
type Credit struct {
	Account   string
	Kind      Kind
	Amount    int64  // negative to take back, which may leave a debt for later purchases to pay
	Reference string // the payment behind it
	At        time.Time
}

// Post enters the credit as part of the caller's write.
func (c Credit) Post(ctx context.Context, tx *database.Tx) error {
	entry := record{at: c.At.UnixMilli(), account: c.Account, kind: c.Kind, amount: split{purchased: c.Amount}, reference: c.Reference}
	const place = `SELECT (` + lastRecordQuery + `) + 1, COALESCE((SELECT last_entry FROM wallets WHERE account = $1), 0)`
	if err := tx.QueryRowContext(ctx, place, c.Account).Scan(&entry.id, &entry.previous); err != nil {
		return err
	}
	change := newTotals()
	change.addCredit(&entry)
	return tx.Pipeline(change.appendWrites(insertRecords.Append(nil, tx, entry.appendValues(nil)), tx))
}

// Grant gives an account purchased braincells, and returns its purchased balance.
func Grant(ctx context.Context, db *database.DB, account string, amount int64, at time.Time) (balance int64, err error) {
	if amount < 1 || amount > maxGrant {
		return 0, fmt.Errorf("a grant must be from 1 to %d braincells", int64(maxGrant))
	}
	err = db.Write(ctx, func(ctx context.Context, tx *database.Tx) error {
		if err := (Credit{Account: account, Kind: KindGrant, Amount: amount, At: at}).Post(ctx, tx); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `SELECT purchased FROM wallets WHERE account = $1`, account).Scan(&balance)
	})
	return balance, err
}
