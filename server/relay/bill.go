package relay

import (
	"context"

	"github.com/aesthetic-computer/aesel/server/tariff"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

// stage is how far the provider got, which decides how its reply is billed.
type stage int

const (
	undelivered stage = iota // it has begun no reply, or has said that the reply failed
	streaming                // it is still going, or was when the relay stopped listening
	ended                    // it ended the stream itself, cleanly or not
)

// bill ends the hold, whatever became of the stream.
func (x *exchange) bill() {
	m := &x.meter
	switch {
	case m.final && (m.finished || x.stage != streaming): // in mid-reply, usage is only a running total
		x.settle(x.hold, m.usage)
	case x.stage == undelivered: // providers do not bill a reply that they refused or failed
		x.wallet.Release(x.hold)
	case m.generation == "" || x.hold.Amount() == 0:
		x.settle(x.hold, m.known())
	case x.stage == streaming: // the provider may carry on, and bill all of it
		x.wallet.Defer(x.hold, m.generation, m.known())
	default:
		// The caller is waiting for the stream to close, and will then expect a current balance.
		ctx, cancel := context.WithTimeout(x.running, x.timing.grace)
		defer cancel()
		usage, _ := x.lookUp(ctx, x.hold, m.generation, m.known())
		x.settle(x.hold, usage)
	}
}

func (r *Relay) settle(hold *wallet.Hold, usage tariff.Usage) {
	r.metrics.charged.WithLabelValues(hold.Model.ID).Add(float64(r.wallet.Settle(hold, usage)))
}
