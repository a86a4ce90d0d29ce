package piece

import "strings"

const (
	maxQuoteLength = 4000 // bytes
	leastLikeness  = 0.2
)

type trigram [3]byte

// trigrams lists each run of three bytes in a line. Spaces are left out, since a search most often
// misses by its indentation.
func trigrams(line string) []trigram {
	packed := "\n" + strings.Join(strings.Fields(line), "") + "\n"
	grams := make([]trigram, len(packed)-2)
	for i := range grams {
		grams[i] = trigram{packed[i], packed[i+1], packed[i+2]}
	}
	return grams
}

// overlap counts the trigrams that a sliding window has in common with a search.
type overlap struct {
	missing              map[trigram]int // below zero when the window has more than the search
	wanted, held, shared int
}

func (o *overlap) add(line string) {
	for _, gram := range trigrams(line) {
		if o.missing[gram] > 0 {
			o.shared++
		}
		o.missing[gram]--
		o.held++
	}
}

func (o *overlap) remove(line string) {
	for _, gram := range trigrams(line) {
		o.missing[gram]++
		if o.missing[gram] > 0 {
			o.shared--
		}
		o.held--
	}
}

// likeness is from 0 to 1. Extra text counts little against a window, as a search may be part of a line.
func (o *overlap) likeness() float64 {
	return float64(o.shared) / (float64(o.wanted) + 0.02*float64(o.held-o.shared) + 0.01)
}

// closestLines returns the run of lines most like search and the number of its first line, or ""
// when none is like it. It takes linear time.
func closestLines(source, search string) (text string, firstLine int) {
	window := overlap{missing: map[trigram]int{}}
	searchLines := strings.Split(strings.TrimSpace(search), "\n")
	for _, line := range searchLines {
		for _, gram := range trigrams(line) {
			window.missing[gram]++
			window.wanted++
		}
	}
	lines := strings.Split(toLF(source), "\n")
	height := min(len(searchLines), len(lines))
	best, bestStart := leastLikeness, -1
	for i, line := range lines {
		window.add(line)
		if i >= height {
			window.remove(lines[i-height])
		}
		if likeness := window.likeness(); i >= height-1 && likeness > best {
			best, bestStart = likeness, i-height+1
		}
	}
	if bestStart < 0 {
		return "", 0
	}
	text = strings.Join(lines[bestStart:bestStart+height], "\n")
	if len(text) > maxQuoteLength {
		text = strings.ToValidUTF8(text[:maxQuoteLength], "") + "…"
	}
	return text, bestStart + 1
}
