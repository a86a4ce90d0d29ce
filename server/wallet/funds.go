package wallet

import (
	"fmt"
	"math"
	"net/http"

	"github.com/dustin/go-humanize"

	"github.com/aesthetic-computer/aesel/server/api"
)

// funds is a standing set against the server's limits.
type funds struct {
	standing
	freeDaily  int64
	serverRoom int64 // left under the server's free ceiling
}

func (c *Config) funds(s standing, serverFree tally) funds {
	f := funds{s, c.FreeDaily, math.MaxInt64}
	if c.FreeCeiling > 0 {
		f.serverRoom = max(0, c.FreeCeiling-serverFree.Charged-serverFree.Held)
	}
	return f
}

// own is what the account has, net of holds.
func (f funds) own() split {
	return split{max(0, f.freeDaily-f.spentToday.free-f.held.free), max(0, f.purchased-f.held.purchased)}
}

// spendable is the part of that which today's caps let it use.
func (f funds) spendable() split {
	own := f.own()
	capRoom := max(0, PurchasedDailyCap-f.spentToday.purchased-f.held.purchased)
	return split{min(own.free, f.serverRoom), min(own.purchased, capRoom)}
}

// withoutHolds is the position if the account's open holds were all released.
func (f funds) withoutHolds() funds {
	if f.serverRoom != math.MaxInt64 {
		f.serverRoom += f.held.free
	}
	f.held = split{}
	return f
}

// refusal says why need is more than can be spent, and what would help.
func (f funds) refusal(need int64) error {
	own, spendable := f.own(), f.spendable()
	held := ""
	if f.held.total() > 0 {
		held = fmt.Sprintf(" Another %s are held for requests that have not settled.", humanize.Comma(f.held.total()))
	}
	shortfall := fmt.Sprintf("This request may cost up to %s braincells, and %s can be spent now.%s",
		humanize.Comma(need), humanize.Comma(spendable.total()), held)
	switch {
	case need <= spendable.free+own.purchased:
		return api.Refuse(http.StatusTooManyRequests, "daily_cap", fmt.Sprintf(
			"%s Purchased spending is capped at %s a day, and the day ends at midnight UTC.", shortfall, humanize.Comma(PurchasedDailyCap)))
	case need <= f.withoutHolds().spendable().total():
		return api.Refuse(http.StatusPaymentRequired, "held", shortfall+" What they do not use comes back, so try again shortly.")
	case need <= own.total():
		return api.Refuse(http.StatusTooManyRequests, "free_ceiling",
			shortfall+" This server has given out its free braincells for today. They return at midnight UTC, and purchased ones still work.")
	case f.freeDaily == 0:
		return api.Refuse(http.StatusPaymentRequired, "insufficient_credit", shortfall+" Add braincells, or pick a cheaper model.")
	default:
		return api.Refuse(http.StatusPaymentRequired, "insufficient_credit",
			shortfall+" Add braincells, pick a cheaper model, or wait for the free allowance to return at midnight UTC.")
	}
}
