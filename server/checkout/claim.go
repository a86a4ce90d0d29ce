package checkout

import (
	"context"

	"github.com/aesthetic-computer/aesel/server/database"
)

// claim is money that Stripe says has gone back, or may go back, from a payment. Its cents and its
// stage only ever rise, which is why repeats and order do not matter.
type claim struct {
	payment, id string
	kind        claimKind
	cents       int64
	stage       stage
}

type claimKind string

const (
	refundClaim   claimKind = "refund"
	refundedTotal claimKind = "refunded_total" // a charge's own count of all its refunds
	disputeClaim  claimKind = "dispute"
)

type stage int64

const (
	inquiry   stage = iota // a bank is asking; no money has moved
	withdrawn              // the money has left
	returned               // the refund failed, or the dispute was won
)

func (c *Checkout) record(ctx context.Context, news claim) error {
	return c.config.DB.Write(ctx, func(ctx context.Context, tx *database.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO payment_claims AS known (payment, id, kind, cents, stage) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (payment, id) DO UPDATE SET
				cents = CASE WHEN $4 > known.cents THEN $4 ELSE known.cents END,
				stage = CASE WHEN $5 > known.stage THEN $5 ELSE known.stage END`,
			news.payment, news.id, string(news.kind), news.cents, int64(news.stage))
		if err != nil {
			return err
		}
		p, err := findPurchase(ctx, tx, purchaseByPayment, news.payment)
		if err != nil || p == nil {
			return err
		}
		return c.applyClaims(ctx, tx, p)
	})
}

func claimsAgainst(ctx context.Context, tx *database.Tx, payment string) ([]claim, error) {
	var claims []claim
	err := database.ForEach(ctx, tx, `SELECT kind, cents, stage FROM payment_claims WHERE payment = $1`, []any{payment}, func(row database.Scanner) error {
		var next claim
		err := row.Scan(&next.kind, &next.cents, &next.stage)
		claims = append(claims, next)
		return err
	})
	return claims, err
}

// claimedCents adds claims up. Stripe reports refunds both one by one and as a total on the charge,
// and either may be behind. The highest total seen may still count refunds that later failed.
func claimedCents(claims []claim) (refunded, disputed int64) {
	var oneByOne, total int64
	for _, c := range claims {
		switch {
		case c.kind == refundedTotal:
			total += c.cents
		case c.kind == refundClaim && c.stage == returned:
			total -= c.cents
		case c.kind == refundClaim:
			oneByOne += c.cents
		case c.stage == withdrawn:
			disputed += c.cents
		}
	}
	return max(oneByOne, total), disputed
}
