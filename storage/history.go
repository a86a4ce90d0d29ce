package storage

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
)

// maxItems bounds the entries and revisions of one file, which cost more memory than their text.
const maxItems = 1_000_000

var errTooMany = errors.New("it holds more than a million messages and revisions")

// An allowance is what the rest of one file may still unpack to. Export keeps to it as Import does.
type allowance struct{ bytes, items int }

func newAllowance() *allowance { return &allowance{bytes: maxPayload, items: maxItems} }

func (a *allowance) spend(bytes, items int) error {
	a.bytes, a.items = a.bytes-bytes, a.items-items
	switch {
	case a.bytes < 0:
		return errTooLarge
	case a.items < 0:
		return errTooMany
	}
	return nil
}

// A notebook file's history is an envelope of JSON lines: a head, then every entry, then the
// revisions that the file does not list, newest first.
type historyLine struct {
	Head *historyHead `json:"head,omitempty"`

	Entry *entryBody `json:"entry,omitempty"`
	// Listed says that the entry's text is the next one in the file's transcript.
	Listed bool `json:"listed,omitempty"`

	Revision *revisionBody `json:"revision,omitempty"`
	End      int           `json:"end,omitempty"`
	link
}

type historyHead struct {
	// Title and Composer are here only when they are too long for their own fields.
	Title    string  `json:"title,omitempty"`
	Composer string  `json:"composer,omitempty"`
	Draft    *string `json:"draft,omitempty"`
	// Ends places each listed revision, by version, among all the entries.
	Ends map[int]int `json:"ends"`
}

func (c contents) packHistory(head historyHead, listedEntries []int, listedRevisions int, a *allowance) (string, error) {
	unlisted := len(c.revisions) - listedRevisions
	head.Ends = map[int]int{}
	for _, r := range c.revisions[unlisted:] {
		head.Ends[r.Version] = r.end
	}
	payload := encodeJSON(historyLine{Head: &head})
	for i, entry := range c.entries {
		_, listed := slices.BinarySearch(listedEntries, i)
		if listed {
			entry.Text = ""
		}
		payload = append(payload, encodeJSON(historyLine{Entry: &entry, Listed: listed})...)
	}
	var chain chainWriter
	for _, r := range slices.Backward(c.revisions[:unlisted]) {
		l := historyLine{Revision: &r.revisionBody, End: r.end, link: chain.link(r.source)}
		payload = append(payload, encodeJSON(l)...)
	}
	if err := a.spend(len(payload), 1+len(c.entries)+len(c.revisions)+len(listedEntries)); err != nil {
		return "", err
	}
	return seal(payload), nil
}

// unpackHistory completes contents that were read from a file's plain fields. Those have the last
// word, since a person or another app may have changed them.
func (c *contents) unpackHistory(history string, a *allowance) error {
	payload, err := unseal(history, a.bytes)
	if err == nil {
		err = a.spend(len(payload), bytes.Count(payload, []byte("\n")))
	}
	if err != nil {
		return err
	}
	var (
		head     historyHead
		entries  []entryBody
		earlier  []pastRevision
		chain    chainReader
		messages = c.entries
		newer    = c.revisions[0].Version
	)
	for raw := range bytes.Lines(payload) {
		var l historyLine
		switch err := json.Unmarshal(raw, &l); {
		case err != nil:
			return ErrDamaged
		case l.Head != nil:
			head = *l.Head
		case l.Entry != nil && l.Listed && len(messages) > 0:
			l.Entry.Role, l.Entry.Text, messages = messages[0].Role, messages[0].Text, messages[1:]
			entries = append(entries, *l.Entry)
		case l.Entry != nil && !l.Listed:
			entries = append(entries, l.Entry.tamed())
		case l.Revision != nil:
			source, ok := chain.text(l.link)
			if !ok || l.Revision.Version < 0 || l.Revision.Version >= newer {
				return ErrDamaged
			}
			newer = l.Revision.Version
			earlier = append(earlier, pastRevision{*l.Revision, l.End, source})
		}
	}
	c.entries = slices.Concat(entries, messages)
	for i, r := range c.revisions {
		end, known := head.Ends[r.Version]
		if !known {
			end = len(c.entries)
		}
		c.revisions[i].end = end
	}
	slices.Reverse(earlier)
	c.revisions = slices.Concat(earlier, c.revisions)
	c.settings.Draft = head.Draft
	if head.Title != "" && clipTitle(head.Title) == c.settings.Title {
		c.settings.Title = head.Title
	}
	if c.settings.Composer == "" {
		c.settings.Composer = head.Composer
	}
	return nil
}

// tamed shows an entry whose role is unknown as a note.
func (e entryBody) tamed() entryBody {
	if !slices.Contains([]string{roleUser, roleAssistant, roleTool, roleNote, roleError}, e.Role) {
		e.Role = roleNote
	}
	return e
}
