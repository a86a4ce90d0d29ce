package piece

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	const conflict = "conflict"
	// A space stands for a line feed.
	for _, c := range [][4]string{
		{"a b c ", "A b c ", "a b C ", "A b C "},
		{"a b c ", "A b c ", "a B c ", "A B c "},
		{"a b c ", "A b c d ", "A b c ", "A b c d "},
		{"a b c ", "b c ", "a b c d ", "b c d "},
		{"a b", "a B", "a b c", "a B c"},
		{"a b c ", "A\r b\r c\r ", "a b C ", "A\r b\r C\r "},
		{"a b c ", "a X c ", "a Y c ", conflict},
		{"a b c ", "a c ", "a B c ", conflict},
		{"a b c ", "a X b c ", "a Y b c ", conflict},
		{"a b c d ", "a d ", "a b X c d ", conflict},
		{"a b c d ", "a b X d ", "a X d ", conflict},
		{"a b c ", "a X b c ", "a X B c ", conflict},
		{"a b c ", "a b X c ", "a B X c ", conflict},
	} {
		lines := func(i int) string { return strings.ReplaceAll(c[i], " ", "\n") }
		got, ok := Merge(lines(0), lines(1), lines(2))
		if !ok {
			got = conflict
		}
		if got != lines(3) {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func TestChangesToDifferentLinesBothSurvive(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var base, ours, theirs, want string
		for i := range 30 {
			line := fmt.Sprintf("line %d\n", i)
			changed := []string{"", "new " + line, line + "after " + line}[random.IntN(3)]
			sides := [][3]string{{line, line, line}, {changed, line, changed}, {line, changed, changed}}[random.IntN(3)]
			gap := fmt.Sprintf("gap %d\n", i)
			base, ours, theirs, want = base+line+gap, ours+sides[0]+gap, theirs+sides[1]+gap, want+sides[2]+gap
		}
		if got, ok := Merge(base, ours, theirs); !ok || got != want {
			t.Fatalf("seed %d: got %v\n%s", seed, ok, Diff(want, got))
		}
	}
}

func TestDiff(t *testing.T) {
	if got := Diff("a\nb\n", "a\nc\n"); got != "--- before\n+++ after\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n" {
		t.Errorf("got %q", got)
	}
	if got := Diff(sketch, sketch); got != "" {
		t.Errorf("got %q", got)
	}
}

func FuzzMerge(f *testing.F) {
	f.Add("abcd", "xbcd", "abcy")
	f.Add("", "aa", "ab")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		// Each byte becomes a line, so that lines often repeat.
		lines := func(seed string) (text string) {
			for _, b := range []byte(seed[:min(len(seed), 200)]) {
				text += string('a'+rune(b%26)) + "\n"
			}
			return text
		}
		base, ours, theirs = lines(base), lines(ours), lines(theirs)
		if (Diff(base, ours) == "") != (base == ours) {
			t.Fatal("the diff is empty when it should not be, or the reverse")
		}
		merged, ok := Merge(base, ours, theirs)
		if _, swappedOK := Merge(base, theirs, ours); swappedOK != ok {
			t.Fatal("the order of the sides decides whether they conflict")
		}
		added := slices.DeleteFunc(strings.Fields(ours+theirs), func(line string) bool { return strings.Contains(base, line) })
		for _, line := range added {
			if ok && !strings.Contains(merged, line) {
				t.Fatalf("%q was lost from %q", line, merged)
			}
		}
	})
}
