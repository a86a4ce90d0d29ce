package wallet_test

import (
	"context"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

func (r *rig) execute(query string) error {
	return r.config.DB.Write(r.t.Context(), func(ctx context.Context, tx *database.Tx) error {
		_, err := tx.ExecContext(ctx, query)
		return err
	})
}

func TestTheAuditNamesWhatWasTamperedWith(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.grant(ada, 500)
		r.Settle(r.hold(inTurn("a", 1200)), using(1100))
		r.hold(costing(ada, 10)) // entry 4
		for _, tampering := range []struct{ change, undo, want string }{
			{"UPDATE wallets SET purchased = purchased + 1", "UPDATE wallets SET purchased = purchased - 1", `the wallet of "issuer|ada"`},
			{"UPDATE wallet_days SET free = 0", "UPDATE wallet_days SET free = 1000", "the spending of"},
			{"UPDATE wallet_turns SET turn = 'b'", "UPDATE wallet_turns SET turn = 'a'", `turn "a"`},
			{"UPDATE free_days SET held = 1", "UPDATE free_days SET held = 0", "free spending on 2027-03-01"},
			{"UPDATE open_holds SET id = 2", "UPDATE open_holds SET id = 4", "hold 2 is open"},
			{"UPDATE open_holds SET id = 9", "UPDATE open_holds SET id = 4", "hold 4 never ended"},
		} {
			r.must(r.execute(tampering.change))
			report, err := wallet.Audit(t.Context(), r.config.DB)
			if r.must(err); report.Balanced() || !strings.Contains(report.String(), tampering.want) {
				t.Errorf("after %s: %s", tampering.change, report)
			}
			r.must(r.execute(tampering.undo))
		}
	})
}

func TestTheLedgerIsAppendOnly(t *testing.T) {
	onEachEngine(t, func(t *testing.T, r *rig) {
		r.grant(ada, 500)
		for _, change := range []string{"UPDATE ledger SET purchased = 1", "DELETE FROM ledger"} {
			if err := r.execute(change); err == nil || !strings.Contains(err.Error(), "append-only") {
				t.Errorf("%s gave %v", change, err)
			}
		}
		for _, amount := range []int64{0, -1, 1 << 62} {
			if _, err := wallet.Grant(t.Context(), r.config.DB, ada, amount, r.now()); err == nil {
				t.Errorf("%d was granted", amount)
			}
		}
	})
}
