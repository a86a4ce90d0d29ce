package examples

import (
	"regexp"
	"testing"
)

func TestEveryPieceIsListedWithItsSettings(t *testing.T) {
	files, err := pieces.ReadDir("pieces")
	if err != nil || len(files) != len(All()) {
		t.Fatalf("%d files and %d examples: %v", len(files), len(All()), err)
	}
	// A hex colour with a leading 0 would be drawn as a random one.
	settings := regexp.MustCompile(`(?m)^const speed = 1;\nconst size = 1;\n` +
		`const palette = \[("#[1-9a-f][0-9a-f]{5}", ){4}"#[1-9a-f][0-9a-f]{5}"\];$`)
	prompts := map[string]bool{}
	for _, example := range All() {
		if !settings.MatchString(example.Source) {
			t.Errorf("%s lacks the three settings", example.Name)
		}
		if example.Title == "" || example.Reply == "" || example.Prompt == "" || prompts[example.Prompt] {
			t.Errorf("%s needs a title, a reply and a prompt of its own", example.Name)
		}
		prompts[example.Prompt] = true
	}
}
