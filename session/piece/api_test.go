package piece

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the reference in docs/pieces.md from api.json")

func TestTheTableIsWellFormed(t *testing.T) {
	seen := map[[2]string]bool{}
	for _, entry := range API() {
		key := [2]string{entry.Name, string(entry.Kind)}
		knownKind := entry.onAPIObject() || slices.Contains([]Kind{KindHook, KindExport, KindEvent}, entry.Kind)
		if seen[key] || !knownKind || !strings.Contains(entry.Signature, entry.Name) || !strings.HasSuffix(entry.Summary, ".") {
			t.Errorf("%+v", entry)
		}
		seen[key] = true
	}
	for name := range foreignNames {
		if slices.Contains(apiNames(), name) {
			t.Errorf("%s is both in the API and said to be missing from it", name)
		}
	}
}

func TestTheGuideIsShortAndNamesEverything(t *testing.T) {
	for _, entry := range API() {
		if !strings.Contains(Guide(), entry.Name) {
			t.Errorf("%s is missing", entry.Name)
		}
	}
	if size := len(Guide()); size > 8000 {
		t.Errorf("the guide has %d bytes, and goes with every request", size)
	}
}

// between returns the text from the first start to the next end, or to the end of the text.
func between(text, start, end string) string {
	_, rest, _ := strings.Cut(text, start)
	inside, _, _ := strings.Cut(rest, end)
	return inside
}

func TestTheGuidesPiecePassesTheCheck(t *testing.T) {
	if got := Check(between(Guide(), "Drawing calls chain.", "\n# ")); len(got) > 0 {
		t.Error(got)
	}
}

func TestLookup(t *testing.T) {
	for query, want := range map[string][]string{
		"circle":                 {"circle(x, y, r, filled = false", "Any truthy fourth argument", "new geo.Circle"},
		"LERP, sound.synth()":    {"num.lerp(a, b, t)", "vibrato"},
		"help":                   {"help.choose", "help.flip"},
		"turtle":                 {"crawl(", "face("},
		"keyboard":               {"keyboard:down:KEY", "keyboard:up:KEY"},
		"how to draw a gradient": {"fade:red-blue"},
		"rect":                   {"rect does not exist: use box"},
		"pian":                   {"Nothing in the API matches", "Did you mean pan?"},
		"":                       {"one of these groups: Hooks"},
	} {
		got := Lookup(query)
		for _, part := range want {
			if !strings.Contains(got, part) {
				t.Errorf("%q lacks %q:\n%s", query, part, got)
			}
		}
	}
	if size := len(Lookup(strings.Repeat("num sound shapes input text ", 10000))); size > 8000 {
		t.Errorf("an answer of %d bytes", size)
	}
}

func TestTheManualIsInStep(t *testing.T) {
	const path, marker = "../../docs/pieces.md", "<!-- From here on, made from api.json by: go test ./session/piece -update -->\n"
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(toLF(string(content)), marker)
	if got := Check(between(prose, "```js\n", "```")); len(got) > 0 {
		t.Errorf("the page's piece: %v", got)
	}
	want := prose + marker
	for _, group := range groups() {
		want += "\n### " + group[0].Group + "\n\n| Use | Meaning |\n|---|---|\n"
		for _, entry := range group {
			want += "| `" + entry.Signature + "` | " + strings.ReplaceAll(entry.description(), "*", `\*`) + " |\n"
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if toLF(string(content)) != want {
		t.Error("docs/pieces.md is out of date: run go test ./session/piece -update")
	}
}
