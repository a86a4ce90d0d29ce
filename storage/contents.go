package storage

// contents is a notebook without its identity: what a duplicate, an export and an import carry.
type contents struct {
	settings Settings
	entries  []entryBody
	// revisions are oldest first, with rising versions. There is at least one.
	revisions []pastRevision
}

type pastRevision struct {
	revisionBody
	// end is how many entries came before it.
	end    int
	source *text
}

func (nb *Notebook) contents() contents {
	s := nb.Settings()
	c := contents{settings: Settings{Title: s.Title, Composer: s.Composer, Draft: s.Draft}}
	for _, it := range nb.entries {
		c.entries = append(c.entries, nb.entry(it).body())
	}
	revisions := nb.revisions
	if len(revisions) == 0 {
		revisions = []*item{nb.head()}
	}
	for _, it := range revisions {
		body := *it.Revision
		body.Version = it.version
		c.revisions = append(c.revisions, pastRevision{body, nb.describe(it).TranscriptEnd, it.source})
	}
	return c
}

// fill replays contents into an empty notebook.
func (nb *Notebook) fill(c contents) {
	addEntriesUpTo := func(end int) {
		for len(nb.entries) < min(end, len(c.entries)) {
			entry := c.entries[len(nb.entries)]
			if entry.Status == "running" {
				entry.Status = "interrupted" // no turn runs in the copy
			}
			nb.addEntry(entry)
		}
	}
	for _, r := range c.revisions {
		addEntriesUpTo(r.end)
		nb.addRevision(r.revisionBody, r.source)
	}
	addEntriesUpTo(len(c.entries))
	// An entry can come before the revision that it speaks of.
	for _, it := range nb.entries {
		nb.bindEntry(it)
	}
	nb.Update(func(s *Settings) { *s = c.settings })
}
