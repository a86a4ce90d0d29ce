package storage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Summary is a notebook's row in a list.
type Summary struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Slug  string `json:"slug"`
	// UpdatedAt is the last change to the piece, the conversation, the title or unsent text.
	UpdatedAt int64 `json:"updatedAt"`
}

// A card sums up a notebook so that a list need not read it. Any tab may overwrite it, so it is
// believed only while it names exactly the segments that are stored.
type card struct {
	Title    string  `json:"title,omitempty"`
	Slug     string  `json:"slug,omitempty"`
	LastWork stamp   `json:"lastWork,omitempty"`
	Segments []stamp `json:"segments"`
	// Deleted says that these segments are being removed.
	Deleted bool `json:"deleted,omitempty"`
}

// readCard returns an empty card for a value that is absent or damaged.
func readCard(value string) card {
	var c card
	if payload, err := unseal(value, maxPayload); err != nil || json.Unmarshal(payload, &c) != nil {
		return card{}
	}
	return c
}

// without returns no names if the card deletes them all. A segment that the deleting tab had not
// seen is new work, and keeps the notebook.
func (c card) without(names []stamp) []stamp {
	unseen := func(name stamp) bool { return !slices.Contains(c.Segments, name) }
	if c.Deleted && !slices.ContainsFunc(names, unseen) {
		return nil
	}
	return names
}

func (nb *Notebook) makeCard() card {
	return card{Title: nb.settings.Title, Slug: nb.settings.Slug, LastWork: nb.lastWork, Segments: nb.segmentNames()}
}

func (c card) summary(id string) Summary {
	return Summary{ID: id, Title: c.Title, Slug: c.Slug, UpdatedAt: stampMillis(c.LastWork)}
}

// Summary returns the row that List would give, without touching the store.
func (nb *Notebook) Summary() Summary { return nb.makeCard().summary(nb.id) }

// writeCard is not part of the save: without a card, lists and saves are only slower.
func (nb *Notebook) writeCard() {
	nb.card = seal(encodeJSON(nb.makeCard()))
	if nb.lib.replace(nb.key(partCard), nb.card) != nil {
		_ = nb.lib.remove(nb.key(partCard)) // the old card would tell other tabs that nothing changed
	}
}

// List returns the notebooks, most recently changed first. It lists the store's keys, and reads only
// what has changed. When the store fails, the notebooks in memory come with the error.
func (lib *Library) List() ([]Summary, error) {
	stored, err := lib.segmentsUnder(lib.prefix)
	cards := map[string]card{}
	for id, names := range stored {
		c, cardErr := lib.currentCard(id, names)
		if err = cmp.Or(err, cardErr); cardErr == nil {
			cards[id] = c
		}
	}
	lib.cards = cards

	type row struct {
		id string
		card
	}
	var rows []row
	for id, nb := range lib.open {
		if _, listed := cards[id]; !listed && !nb.Deleted() && (nb.newWork || err != nil) {
			rows = append(rows, row{id, nb.makeCard()})
		}
	}
	for id, c := range cards {
		if nb := lib.open[id]; nb != nil && !nb.saved() {
			c = nb.makeCard()
		}
		if c.LastWork != "" {
			rows = append(rows, row{id, c})
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(b.LastWork, a.LastWork), cmp.Compare(a.id, b.id)) })

	summaries := make([]Summary, len(rows))
	for i, r := range rows {
		summaries[i] = r.summary(r.id)
	}
	if err != nil {
		return summaries, fmt.Errorf("listing the notebooks: %w", err)
	}
	return summaries, nil
}

// currentCard sums up these segments. The card has no LastWork if they make no notebook.
func (lib *Library) currentCard(id string, names []stamp) (card, error) {
	if c, ok := lib.cards[id]; ok && slices.Equal(c.Segments, names) {
		return c, nil
	}
	value, _, err := lib.store.Get(lib.key(id, partCard))
	if err != nil {
		return card{}, err
	}
	c := readCard(value)
	if c.without(names) == nil {
		_ = lib.purge(id, names) // finishes a deletion that was cut off; the next list tries again
		return card{}, nil
	}
	if slices.Equal(c.Segments, names) && lib.allIntact(id, names) {
		return c, nil
	}
	nb, err := lib.peekListed(id, names)
	switch {
	case errors.Is(err, ErrNotFound) || errors.Is(err, ErrDamaged):
		return card{Segments: names}, nil
	case err != nil:
		return card{}, err
	}
	return nb.makeCard(), nil
}

// allIntact goes by what Usage has found, and reads nothing more.
func (lib *Library) allIntact(id string, names []stamp) bool {
	lib.Usage()
	return !slices.ContainsFunc(names, func(name stamp) bool { return lib.store.byKey[lib.key(id, name)].Damaged > 0 })
}

// eachID visits every notebook in List's order, and passes over those that turn out to be unreadable.
func (lib *Library) eachID(visit func(id string, segments []stamp) error) error {
	summaries, err := lib.List()
	// Where storage is denied, the notebooks in memory are all there is.
	if err != nil && !errors.Is(err, ErrDenied) {
		return err
	}
	for _, summary := range summaries {
		err := visit(summary.ID, lib.cards[summary.ID].Segments)
		if err != nil && !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrDamaged) {
			return err
		}
	}
	return nil
}
