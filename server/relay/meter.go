package relay

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/server/tariff"
	"github.com/aesthetic-computer/aesel/session/messages"
)

// bytesPerRelayedToken is more than most tokens hold, so a count made with it errs in the caller's favour.
const bytesPerRelayedToken = 6

// meter follows a stream, to know what it cost and how far it got.
type meter struct {
	usage      tariff.Usage
	output     outputCounter
	generation string // the provider's name for this reply, by which its cost can be asked for

	final    bool // usage came after the last of the output
	finished bool // the model ended its reply
}

// observe takes an event and returns its type.
func (m *meter) observe(event messages.Event) string {
	kind := event.Type()
	switch kind {
	case "content_block_delta":
		m.final, m.usage.CostUSD = false, nil
		m.output.addDelta(event.Data)
	case "content_block_start":
		m.output.addOpening(event.Data)
	case "message_start":
		m.count(gjson.Get(event.Data, "message.usage"))
		if id := gjson.Get(event.Data, "message.id").Str; m.generation == "" && strings.HasPrefix(id, "gen-") {
			m.generation = strings.Clone(id)
		}
	case "message_delta", "message_stop", "error":
		m.finished = m.finished || kind == "message_stop" || gjson.Get(event.Data, "delta.stop_reason").Str != ""
		usage := gjson.Get(event.Data, "usage")
		m.count(usage)
		// With the operator's own vendor key behind it, the cost is only OpenRouter's fee.
		if cost := usage.Get("cost"); cost.Exists() && !usage.Get("is_byok").Bool() {
			m.usage.CostUSD = dollars(cost)
		}
		m.final = m.final || m.usage.CostUSD != nil || usage.Get("output_tokens").Type == gjson.Number
	}
	return kind
}

// count takes the figures that an event has. They are running totals, so each replaces the last.
func (m *meter) count(usage gjson.Result) {
	replace := func(total *int64, name string) {
		if value := usage.Get(name); value.Type == gjson.Number {
			*total = tokenCount(value)
		}
	}
	replace(&m.usage.Input, "input_tokens")
	replace(&m.usage.Output, "output_tokens")
	replace(&m.usage.CacheRead, "cache_read_input_tokens")
	replace(&m.usage.CacheWrite, "cache_creation_input_tokens")
}

// known is the least that a stream with no final usage can have used.
func (m *meter) known() tariff.Usage {
	usage := m.usage
	usage.Output = max(usage.Output, (m.output.bytes+bytesPerRelayedToken-1)/bytesPerRelayedToken)
	return usage
}

func tokenCount(value gjson.Result) int64 { return int64(min(max(value.Num, 0), 1<<40)) }

// dollars is nil for anything that cannot be a cost.
func dollars(value gjson.Result) *float64 {
	if value.Type != gjson.Number || value.Num < 0 {
		return nil
	}
	return new(value.Num)
}
