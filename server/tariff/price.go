package tariff

import "math"

const (
	// BraincellsPerProviderUSD is what one dollar of the provider's cost is charged as.
	BraincellsPerProviderUSD = 400_000

	// These three are far above real use, and keep every product below within an int64.
	maxTokens   = 25_000_000
	maxPriceUSD = 1_000
	maxCostUSD  = 1_000_000
)

// Usage is what a provider reported for one request. It is not trusted to be sensible.
type Usage struct {
	Input, Output         int64 // tokens; Input leaves out the cached ones
	CacheRead, CacheWrite int64
	CostUSD               *float64
}

// TotalInput counts input tokens, cached or not.
func (u Usage) TotalInput() int64 {
	return tokens(u.Input) + tokens(u.CacheRead) + tokens(u.CacheWrite)
}

// TotalOutput counts output tokens.
func (u Usage) TotalOutput() int64 { return tokens(u.Output) }

// Price is the usage in braincells, never negative: by the provider's cost if it gave a usable
// one, and otherwise by tokens.
func (m Model) Price(u Usage) int64 {
	if u.CostUSD != nil && *u.CostUSD >= 0 { // false for NaN too
		return roundUp(millionths(min(*u.CostUSD, maxCostUSD) * BraincellsPerProviderUSD))
	}
	// In hundredths of a token, since a cache read counts as 0.1 and a cache write as 1.25.
	input := 100*tokens(u.Input) + 10*tokens(u.CacheRead) + 125*tokens(u.CacheWrite)
	output := 100 * tokens(u.Output)
	total := input*millionths(m.InputUSD) + output*millionths(m.OutputUSD)
	const perMillionthBraincell = 100 * 1_000_000 / BraincellsPerProviderUSD
	return roundUp((total + perMillionthBraincell/2) / perMillionthBraincell)
}

func tokens(count int64) int64 { return min(max(count, 0), maxTokens) }

func millionths(value float64) int64 { return int64(math.Round(value * 1e6)) }

// roundUp takes millionths, so that a float's error in the last place never costs a braincell.
func roundUp(millionths int64) int64 { return (millionths + 999_999) / 1_000_000 }
