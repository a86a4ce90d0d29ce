package scripted

import (
	"slices"
	"strings"

	"github.com/aesthetic-computer/aesel/session/examples"
)

var (
	catalog = examples.All()
	// filler is what prompts share, whatever they ask for.
	filler = wordsOf("the and that with can for you make made like from into some this when where each every " +
		"little piece please past over through them they its new more less")
)

// bestMatch is the example that shares most words with the prompt, or -1 when none shares any.
func bestMatch(prompt words) int {
	best, bestScore := -1, 0
	for i, example := range catalog {
		score := 3*shared(prompt, example.Name+" "+example.Title) + shared(prompt, example.Prompt)
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

func shared(prompt words, description string) (count int) {
	for _, word := range wordsOf(description) {
		if len(word) < 3 || slices.Contains(filler, word) {
			continue
		}
		if slices.ContainsFunc(prompt, func(asked string) bool { return stem(asked) == stem(word) }) {
			count++
		}
	}
	return count
}

func stem(word string) string {
	for _, ending := range []string{"s", "ing", "e"} {
		if len(word) >= len(ending)+3 {
			word = strings.TrimSuffix(word, ending)
		}
	}
	return word
}

// exampleIn is the example that source is, however its knobs are set, or -1.
func exampleIn(source string) int {
	return slices.IndexFunc(catalog, func(example examples.Example) bool {
		return withoutKnobs(example.Source) == withoutKnobs(source)
	})
}
