package tariff_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/aesthetic-computer/aesel/server/tariff"
)

func TestPrice(t *testing.T) {
	model := tariff.Model{InputUSD: 2, OutputUSD: 10} // 0.8 and 4 braincells a token
	for name, test := range map[string]struct {
		usage tariff.Usage
		want  int64
	}{
		"nothing":               {tariff.Usage{}, 0},
		"a tenth of a cent":     {tariff.Usage{CostUSD: new(0.001), Output: 9999}, 400},
		"a fraction rounds up":  {tariff.Usage{CostUSD: new(0.000126255304)}, 51},
		"float error does not":  {tariff.Usage{CostUSD: new(0.07)}, 28_000},
		"tokens":                {tariff.Usage{Input: 1000, Output: 100}, 1200},
		"cache":                 {tariff.Usage{CacheRead: 1000, CacheWrite: 1000}, 1080},
		"negative cost":         {tariff.Usage{CostUSD: new(-1.0), Output: 1}, 4},
		"cost that is not real": {tariff.Usage{CostUSD: new(math.NaN()), Output: 1}, 4},
		"negative tokens":       {tariff.Usage{Input: -1000, Output: 1}, 4},
	} {
		if got := model.Price(test.usage); got != test.want {
			t.Errorf("%s: %d, want %d", name, got, test.want)
		}
	}
}

func TestAbsurdUsageDoesNotOverflow(t *testing.T) {
	const huge = math.MaxInt64
	dearest := tariff.Model{InputUSD: 1000, OutputUSD: 1000}
	for _, usage := range []tariff.Usage{{Input: huge, Output: huge, CacheRead: huge, CacheWrite: huge}, {CostUSD: new(math.Inf(1))}} {
		if got := dearest.Price(usage); got < 10_000_000_000 {
			t.Errorf("%+v costs %d", usage, got)
		}
	}
}

func TestPriceAgreesWithExactFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		inputCents, outputCents := 1+random.Int64N(5000), 1+random.Int64N(5000)
		u := tariff.Usage{Input: random.Int64N(1e6), Output: random.Int64N(32_000), CacheRead: random.Int64N(1e6), CacheWrite: random.Int64N(1e6)}
		exact := big.NewRat(u.Input*inputCents+u.Output*outputCents, 1)
		exact.Add(exact, big.NewRat(u.CacheRead*inputCents, 10)).Add(exact, big.NewRat(5*u.CacheWrite*inputCents, 4))
		exact.Mul(exact, big.NewRat(400_000, 100*1_000_000))
		got := tariff.Model{InputUSD: float64(inputCents) / 100, OutputUSD: float64(outputCents) / 100}.Price(u)
		if exact.Cmp(big.NewRat(got, 1)) > 0 || exact.Cmp(big.NewRat(got-1, 1)) <= 0 {
			t.Fatalf("%+v at %d and %d cents costs %d, which is not %s rounded up", u, inputCents, outputCents, got, exact.FloatString(6))
		}
	}
}
