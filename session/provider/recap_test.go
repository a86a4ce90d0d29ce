package provider

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestRecapKeepsOrderAndSpeakers(t *testing.T) {
	got := Recap([]Line{{"user", "a moon"}, {StudioRole, "Saved."}, {"assistant", "Here."}})
	if want := "[user] a moon\n\nSaved.\n\n[assistant] Here."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRecapOfALongConversationKeepsItsEnd(t *testing.T) {
	got := Recap([]Line{{"user", "first"}, {"assistant", strings.Repeat("月", maxRecapBytes)}, {"user", "last"}})
	if len(got) > maxRecapBytes+len("…") || !utf8.ValidString(got) || strings.Contains(got, "first") || !strings.HasSuffix(got, "月\n\n[user] last") {
		t.Errorf("got %d bytes: %.20q…", len(got), got)
	}
}
