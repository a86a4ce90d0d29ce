package storage

import (
	"slices"
	"strings"
)

// searchText is what Search looks through, in lower case, as of these segments.
type searchText struct {
	segments []stamp
	text     string
}

// Search returns, in List's order, the notebooks that hold every word of the query in their title,
// slug, current source or conversation. Letter case does not matter.
func (lib *Library) Search(query string) ([]string, error) {
	words := strings.Fields(strings.ToLower(query))
	ids := []string{}
	searchable := map[string]searchText{}
	err := lib.eachID(func(id string, segments []stamp) error {
		known, ok := lib.searchable[id]
		unsaved := lib.open[id] != nil && !lib.open[id].saved()
		if !ok || unsaved || !slices.Equal(known.segments, segments) {
			nb, err := lib.peekListed(id, segments)
			if err != nil {
				return err
			}
			known = searchText{segments, nb.searchText()}
		}
		searchable[id] = known
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(known.text, word) }) {
			ids = append(ids, id)
		}
		return nil
	})
	lib.searchable = searchable
	return ids, err
}

func (nb *Notebook) searchText() string {
	texts := []string{nb.settings.Title, nb.settings.Slug, nb.Source()}
	for _, it := range nb.entries {
		texts = append(texts, it.Entry.Text)
	}
	return strings.ToLower(strings.Join(texts, "\n"))
}
