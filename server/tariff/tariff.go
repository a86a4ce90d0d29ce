// Package tariff lists the models on offer and turns their use into braincells.
//
// A tariff never changes. Its version is a digest of its models, so processes with the same prices
// agree on the version without talking to each other.
package tariff

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// DefaultModel answers a request that names none.
const DefaultModel = "deepseek/deepseek-v4.1-flash"

// Model is one model and its prices, in US dollars per million tokens.
type Model struct {
	ID        string  `json:"id"`
	InputUSD  float64 `json:"inputUSD"`
	OutputUSD float64 `json:"outputUSD"`
	Images    bool    `json:"images"` // known to take images
}

// Tariff is one version of the price list.
type Tariff struct {
	version string
	models  []Model
}

// BuiltIn is the tariff of a server whose operator gave none.
func BuiltIn() *Tariff {
	return New(
		Model{ID: DefaultModel, InputUSD: 0.30, OutputUSD: 1.20},
		Model{ID: "deepseek/deepseek-v4-pro", InputUSD: 0.78, OutputUSD: 1.57},
		Model{ID: "moonshotai/kimi-k3", InputUSD: 3, OutputUSD: 15},
		Model{ID: "qwen/qwen3.7-plus", InputUSD: 0.32, OutputUSD: 1.28},
		Model{ID: "minimax/minimax-m3", InputUSD: 0.30, OutputUSD: 1.20},
		Model{ID: "z-ai/glm-5.3-flash", InputUSD: 0.15, OutputUSD: 0.50},
		Model{ID: "anthropic/claude-sonnet-5.5", InputUSD: 2, OutputUSD: 10, Images: true},
		Model{ID: "anthropic/claude-opus-5.5", InputUSD: 4, OutputUSD: 20, Images: true},
	)
}

// New makes a tariff of just these models.
func New(models ...Model) *Tariff { return new(Tariff).With(models...) }

// With returns the tariff that adds these models, or reprices those it has. A model with no prices
// costs nothing.
func (t *Tariff) With(models ...Model) *Tariff {
	merged := t.Models()
	for _, model := range models {
		if i := indexOf(merged, model.ID); i >= 0 {
			merged[i] = model
		} else {
			merged = append(merged, model)
		}
	}
	digest := sha256.New()
	for _, m := range merged {
		fmt.Fprintf(digest, "%q %d %d %t\n", m.ID, millionths(m.InputUSD), millionths(m.OutputUSD), m.Images)
	}
	// The letter keeps a spreadsheet from reading a version as a number.
	return &Tariff{version: fmt.Sprintf("v%x", digest.Sum(nil)[:6]), models: merged}
}

// Version names this exact list.
func (t *Tariff) Version() string { return t.version }

// Models lists the models in the order that they were given.
func (t *Tariff) Models() []Model { return slices.Clone(t.models) }

// Find looks a model up.
func (t *Tariff) Find(id string) (Model, bool) {
	if i := indexOf(t.models, id); i >= 0 {
		return t.models[i], true
	}
	return Model{}, false
}

func indexOf(models []Model, id string) int {
	return slices.IndexFunc(models, func(m Model) bool { return m.ID == id })
}
