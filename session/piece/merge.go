package piece

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns a unified diff, or "" when the sources are equal.
func Diff(before, after string) string {
	return udiff.Unified("before", "after", before, after)
}

// Merge combines, line by line, the changes that ours and theirs each made to base. It fails when
// they changed one line differently or added different lines at one place. Line ends follow ours.
func Merge(base, ours, theirs string) (merged string, ok bool) {
	switch {
	case theirs == base || theirs == ours:
		return ours, true
	case ours == base:
		return theirs, true
	}
	// With every line ended alike, neither CRLF nor a missing last line feed counts as a change.
	lines := func(text string) string { return strings.TrimSuffix(toLF(text), "\n") + "\n" }
	edits, ok := mergeEdits(udiff.Lines(lines(base), lines(ours)), udiff.Lines(lines(base), lines(theirs)))
	if !ok {
		return "", false
	}
	merged, err := udiff.Apply(lines(base), edits)
	if err != nil {
		return "", false
	}
	if !strings.HasSuffix(ours, "\n") {
		merged = strings.TrimSuffix(merged, "\n")
	}
	if usesCRLF(ours) {
		merged = toCRLF(merged)
	}
	return merged, true
}

// mergeEdits stands in for udiff.Merge, which settles some overlaps by dropping one side's text.
func mergeEdits(ours, theirs []udiff.Edit) ([]udiff.Edit, bool) {
	edits := slices.Concat(ours, theirs)
	udiff.SortEdits(edits)
	edits = slices.Compact(edits)
	for i := 1; i < len(edits); i++ {
		previous, edit := edits[i-1], edits[i]
		if edit.Start < previous.End || edit.Start == previous.End && !canAdjoin(previous, edit) {
			return nil, false
		}
	}
	return edits, true
}

// canAdjoin refuses neighbours when their order is unknown, or when both seem to add the same line.
func canAdjoin(first, second udiff.Edit) bool {
	if first.Start == second.End {
		return false
	}
	for line := range strings.Lines(first.New) {
		if strings.Contains("\n"+second.New, "\n"+line) {
			return false
		}
	}
	return true
}
