package piece

import (
	"strings"
	"testing"
)

const sketch = `let size = 10;

export function paint({ wipe, ink }) {
  wipe("navy");
  ink("pink").circle(40, 40, size);
  ink("gold").circle(80, 40, size);
}
`

func TestEditsApplyToTheSourceAsGiven(t *testing.T) {
	got, err := ApplyEdits(sketch, []Edit{{`"gold"`, `"pink"`}, {`"pink"`, `"gold"`}, {"let size = 10;\n\n", ""}})
	want := strings.NewReplacer("gold", "pink", "pink", "gold", "let size = 10;\n\n", "").Replace(sketch)
	if err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEditsFitASourceSavedWithCRLF(t *testing.T) {
	got, err := ApplyEdits("a\r\nb\r\nc\r\n", []Edit{{"a\nb", "x\ny\nz"}})
	if err != nil || got != "x\r\ny\r\nz\r\nc\r\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEditsAreAllOrNone(t *testing.T) {
	good := Edit{"navy", "teal"}
	for want, edits := range map[string][]Edit{
		"there are no edits":                            nil,
		"the limit is 200":                              make([]Edit, MaxEdits+1),
		"edit 2: the search text is empty":              {good, {"", "a"}},
		"first on line 5 and next on line 6":            {good, {"circle", "box"}},
		"edits 2 and 1 overlap on line 4":               {good, {`wipe("navy")`, ""}},
		"nothing there is like it":                      {good, {"quux zork", ""}},
		"line 1:\nlet size = 10;":                       {{"let size = 12;", ""}},
		"line 6:\n  ink(\"gold\").circle(80, 40, size)": {{`"gold").circle(80,40`, ""}},
		"line 4:\n  wipe(\"navy\");\n  ink(\"pink\")":   {{"\twipe('navy');\n\tink('pink').circle(40, 40, size);\n", ""}},
	} {
		if got, err := ApplyEdits(sketch, edits); got != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, %v; want an error with %q", got, err, want)
		}
	}
}

func TestOverlappingOccurrencesAreNotUnique(t *testing.T) {
	if got, err := ApplyEdits("aaa", []Edit{{"aa", "b"}}); err == nil {
		t.Errorf("got %q", got)
	}
}

func FuzzApplyEdits(f *testing.F) {
	f.Add(sketch, "navy", "teal", "size = 10", "size = 2")
	f.Add("é\n\n", " \n", "", "\xc3", "")
	f.Fuzz(func(t *testing.T, source, searchA, replaceA, searchB, replaceB string) {
		a, b := Edit{searchA, replaceA}, Edit{searchB, replaceB}
		got, err := ApplyEdits(source, []Edit{a, b})
		if swapped, swappedErr := ApplyEdits(source, []Edit{b, a}); swapped != got || (err == nil) != (swappedErr == nil) {
			t.Fatalf("the order of edits matters: %q, %v and %q, %v", got, err, swapped, swappedErr)
		}
		if err == nil && !usesCRLF(source) {
			if want := strings.NewReplacer(searchA, replaceA, searchB, replaceB).Replace(source); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}
