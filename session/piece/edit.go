package piece

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxEdits is the most edits that ApplyEdits takes at once.
const MaxEdits = 200

// Edit replaces the one place where Search occurs.
type Edit struct {
	Search  string `json:"search"`
	Replace string `json:"replace"`
}

// match is an edit and the bytes of the source that it replaces.
type match struct {
	number     int // from 1, as the error messages count
	start, end int
	replace    string
}

// ApplyEdits applies all the edits or none. Each search is looked up in source as given, never in
// the result of another edit, and must occur there exactly once. The error is written for the model:
// after a miss it quotes the closest text.
func ApplyEdits(source string, edits []Edit) (string, error) {
	if len(edits) == 0 {
		return "", errors.New("there are no edits")
	}
	if len(edits) > MaxEdits {
		return "", fmt.Errorf("there are %d edits, and the limit is %d", len(edits), MaxEdits)
	}
	matches := make([]match, len(edits))
	for i, edit := range edits {
		edit = withLineEndsOf(source, edit)
		start, err := findOnce(source, edit.Search)
		if err != nil {
			return "", fmt.Errorf("edit %d: %w", i+1, err)
		}
		matches[i] = match{i + 1, start, start + len(edit.Search), edit.Replace}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.start - b.start })

	var edited strings.Builder
	var previous match
	for _, m := range matches {
		if m.start < previous.end {
			return "", fmt.Errorf("edits %d and %d overlap on line %d; join them into one",
				previous.number, m.number, lineOf(source, m.start))
		}
		edited.WriteString(source[previous.end:m.start])
		edited.WriteString(m.replace)
		previous = m
	}
	return edited.String() + source[previous.end:], nil
}

// withLineEndsOf fits an edit to a file saved with CRLF, since a model writes plain line feeds.
func withLineEndsOf(source string, edit Edit) Edit {
	if !usesCRLF(source) {
		return edit
	}
	return Edit{toCRLF(edit.Search), toCRLF(edit.Replace)}
}

func findOnce(source, search string) (int, error) {
	if search == "" {
		return 0, errors.New("the search text is empty")
	}
	first := strings.Index(source, search)
	if first < 0 {
		return 0, missError(source, search)
	}
	if next := strings.Index(source[first+1:], search); next >= 0 {
		return 0, fmt.Errorf("the search text occurs more than once, first on line %d and next on line %d; "+
			"add neighbouring text to make it unique", lineOf(source, first), lineOf(source, first+1+next))
	}
	return first, nil
}

func missError(source, search string) error {
	text, line := closestLines(source, search)
	if text == "" {
		return errors.New("the search text is not in the source, and nothing there is like it")
	}
	return fmt.Errorf("the search text is not in the source; the closest text starts on line %d:\n%s", line, text)
}

func lineOf(source string, offset int) int {
	return 1 + strings.Count(source[:offset], "\n")
}
