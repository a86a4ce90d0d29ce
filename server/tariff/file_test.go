package tariff_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/aesthetic-computer/aesel/server/tariff"
)

const cleanFile = `{"models": [
	{"id": "local/seer", "inputUSD": 0.1, "outputUSD": 0.2, "images": true},
	{"id": "moonshotai/kimi-k3", "inputUSD": 1, "outputUSD": 2}
]}`

func load(t *testing.T, text string) (*tariff.Tariff, error) {
	file := filepath.Join(t.TempDir(), "tariff.json")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return tariff.Load(file)
}

func TestAFileAddsAndRepricesHoweverItWasSaved(t *testing.T) {
	want := tariff.BuiltIn().With(tariff.Model{ID: "local/seer", InputUSD: 0.1, OutputUSD: 0.2, Images: true}, tariff.Model{ID: "moonshotai/kimi-k3", InputUSD: 1, OutputUSD: 2})
	if kimi, _ := want.Find("moonshotai/kimi-k3"); kimi.OutputUSD != 2 || len(want.Models()) != 9 || want.Version() == tariff.BuiltIn().Version() {
		t.Fatalf("version %s has %v", want.Version(), want.Models())
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanFile)
	for _, text := range []string{cleanFile, "\ufeff" + strings.ReplaceAll(cleanFile, "\n", "\r\n"), utf16, strings.ReplaceAll(cleanFile, "USD", "usd")} {
		if got, err := load(t, text); err != nil || got.Version() != want.Version() {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestABadFileGetsOneLineThatNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		``:                          "not JSON",
		cleanFile[:40]:              "not JSON, at line 2",
		`{}`:                        "no models",
		`{"schema":2}`:              "schema 2",
		strings.Repeat(" ", 2<<20):  "1 MiB",
		`{"models":[{"id":"a b"}]}`: "model 1 needs an id",
		`{"models":[{"id":"a"}]}`:   "a needs inputUSD",
		`{"models":[{"id":"a","inputUSD":3e-7,"outputUSD":1}]}`:                                    "per million tokens",
		`{"models":[{"id":"a","inputUSD":1,"outputUSD":1},{"id":"a","inputUSD":1,"outputUSD":1}]}`: "listed twice",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.60q gave %v", text, err)
		}
	}
	if _, err := tariff.Load(filepath.Join(t.TempDir(), "absent.json")); err == nil {
		t.Error("a missing file was accepted")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(cleanFile)
	f.Fuzz(func(t *testing.T, text string) {
		loaded, err := load(t, text)
		if err != nil {
			return
		}
		for _, model := range loaded.Models() {
			if price := model.Price(tariff.Usage{Output: 1}); price < 1 {
				t.Errorf("a token of %+v costs %d", model, price)
			}
		}
	})
}
