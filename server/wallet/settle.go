package wallet

import (
	"context"

	"github.com/aesthetic-computer/aesel/server/tariff"
)

// Settle charges for usage, never above the hold, and gives back the rest. It returns the charge,
// or 0 if the hold had already ended.
//
// Like Release and Defer, it cannot be cancelled and does not fail. If the database is away, the
// delay is logged and the reconciler finishes the job.
func (w *Wallet) Settle(hold *Hold, usage tariff.Usage) int64 {
	op := &ending{hold: &hold.record, kind: KindCharge, bill: hold.bill(usage)}
	charge := op.bill.charge
	if hold.ended.Swap(true) || (w.finish(hold, op) && !op.wasOpen) {
		return 0
	}
	return charge
}

// Release gives the whole hold back.
func (w *Wallet) Release(hold *Hold) {
	if !hold.ended.Swap(true) {
		w.finish(hold, &ending{hold: &hold.record, kind: KindRelease})
	}
}

// Defer keeps a hold open while the provider is asked what its generation cost. Awaiting lists it
// until it is settled; if it expires first, it is charged for the known usage.
func (w *Wallet) Defer(hold *Hold, generation string, known tariff.Usage) {
	if generation == "" || !validLabel(generation) {
		w.Settle(hold, known) // there is nothing to ask about
	} else if !hold.ended.Swap(true) {
		w.finish(hold, &deferral{hold.ID, generation, hold.bill(known)})
	}
}

// finish reports whether the operation is on disk. If not, it now belongs to the reconciler.
func (w *Wallet) finish(hold *Hold, op operation) bool {
	err := w.batcher.Write(context.Background(), op)
	if err != nil {
		w.config.Log.Warn("settlement delayed until the database is back", "hold", hold.ID, "cause", causeOf(err))
		w.delay(op)
	}
	return err == nil
}

// bill is usage once it has been priced.
type bill struct{ charge, inputTokens, outputTokens int64 }

func (h *Hold) bill(usage tariff.Usage) bill {
	return bill{min(h.Model.Price(usage), h.Amount()), usage.TotalInput(), usage.TotalOutput()}
}

// ending is the operation that charges or releases a hold.
type ending struct {
	hold *record
	kind Kind
	bill bill

	stored  stored
	wasOpen bool
}

func (e *ending) ask(b *batch) {
	b.endings.add(&e.stored, e.hold.account, b.today, e.hold.id, e.hold.at)
}

func (e *ending) decide(b *batch) {
	if e.wasOpen = e.stored.found && !b.endedHolds[e.hold.id]; !e.wasOpen {
		return
	}
	free := e.hold.amount.free
	// Other holds may since have given free braincells back, and those go before purchased ones.
	if dayOf(e.hold.at) == b.today {
		free += b.funds(e.hold.account, e.stored.standing).spendable().free
	}
	free = min(free, e.bill.charge)
	entry := &record{
		account: e.hold.account, kind: e.kind, hold: e.hold.id,
		amount: split{free, e.bill.charge - free}, released: e.hold.amount.total() - e.bill.charge,
		model: e.hold.model, tariff: e.hold.tariff, turn: e.hold.turn, inputTokens: e.bill.inputTokens, outputTokens: e.bill.outputTokens,
	}
	b.append(entry, e.stored.standing)
	b.closed = append(b.closed, e.hold.id)
	b.endedHolds[e.hold.id] = true
	b.changes.addEnding(entry, e.hold)
}

// deferral is the operation that records what is known of a hold whose caller hung up.
type deferral struct {
	hold       int64
	generation string
	known      bill
}

func (*deferral) ask(*batch) {}

func (d *deferral) decide(b *batch) {
	b.write(`UPDATE open_holds SET generation = $2, known_charge = $3, known_input = $4, known_output = $5 WHERE id = $1`,
		d.hold, d.generation, d.known.charge, d.known.inputTokens, d.known.outputTokens)
}
