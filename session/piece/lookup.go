package piece

import (
	"slices"
	"strings"
)

const (
	maxQueryWords = 16
	maxAnswers    = 30
	maxMentions   = 6 // for a word that names nothing
)

// Lookup answers the model's ac_api tool. Each word of the query may be a name, a namespace, a
// group, or something that the descriptions mention.
func Lookup(query string) string {
	words := strings.FieldsFunc(query, func(r rune) bool { return !isAlphanumeric(r) && r != '.' && r != ':' })
	words = words[:min(len(words), maxQueryWords)]
	var found []Entry
	var answer strings.Builder
	var unknown []string
	for _, word := range words {
		word = strings.Trim(word, ".:")
		entries := entriesNamed(word)
		if advice := foreignNames[word]; advice != "" && len(entries) == 0 {
			answer.WriteString(word + " does not exist: " + advice + ".\n\n")
		} else if len(entries) == 0 {
			unknown = append(unknown, word)
		}
		found = append(found, entries...)
	}
	found = append(found, entriesMentioning(unknown)...)
	if len(found) == 0 && answer.Len() == 0 {
		return noAnswer(unknown)
	}
	var shown []Entry
	for _, entry := range found {
		if len(shown) < maxAnswers && !slices.Contains(shown, entry) {
			shown = append(shown, entry)
			answer.WriteString(entry.Signature + " [" + string(entry.Kind) + "]\n" + entry.description() + "\n\n")
		}
	}
	return strings.TrimSpace(answer.String())
}

func (e Entry) description() string {
	return strings.TrimSpace(e.Summary + " " + e.Details)
}

func entriesNamed(word string) []Entry {
	return slices.DeleteFunc(API(), func(entry Entry) bool {
		head, tail, _ := strings.Cut(strings.Replace(entry.Name, ":", ".", 1), ".")
		names := []string{entry.Name, head, tail, entry.Group}
		return word == "" || !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, word) })
	})
}

// entriesMentioning returns the entries that best match the words. A rare word counts for more.
func entriesMentioning(words []string) []Entry {
	scores := map[Entry]float64{}
	for _, word := range words {
		word = strings.ReplaceAll(strings.ToLower(word), "color", "colour")
		if len(word) < 3 {
			continue
		}
		mentions := slices.DeleteFunc(API(), func(entry Entry) bool {
			return !strings.Contains(strings.ToLower(entry.Signature+" "+entry.description()), word)
		})
		if len(mentions) > maxAnswers {
			continue // a word like "the"
		}
		for _, entry := range mentions {
			scores[entry] += 1 / float64(len(mentions))
		}
	}
	ranked := slices.DeleteFunc(API(), func(entry Entry) bool { return scores[entry] == 0 })
	slices.SortStableFunc(ranked, func(a, b Entry) int { return int(1e6 * (scores[b] - scores[a])) })
	return ranked[:min(len(ranked), maxMentions)]
}

func noAnswer(words []string) string {
	answer := "Nothing in the API matches."
	for _, word := range words {
		if name := closestName(word, apiNames()); name != "" {
			answer += " Did you mean " + name + "?"
		}
	}
	var titles []string
	for _, group := range groups() {
		titles = append(titles, group[0].Group)
	}
	return answer + " Ask for a name, or for one of these groups: " + strings.Join(titles, ", ") + "."
}
