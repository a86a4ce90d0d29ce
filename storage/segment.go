package storage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
)

// A segment is one stored value of a notebook. It needs no other value to be read.
type segment struct {
	name stamp
	// damaged segments are read as far as they can be, and never removed.
	damaged bool
	// hidesRevisions is set on a damaged one of which no revision could be read.
	hidesRevisions bool
	// items were at home here once; those that have not moved on are live.
	items []*item
	// size is the payload's length. live counts the bytes of live items, and wholeSources those
	// among them that are whole copies of a source.
	size, live, wholeSources int
}

// outranks picks the home of an item that two segments hold. Every tab must pick alike, or each
// could remove the copy that the other relies on.
func (s *segment) outranks(other *segment) bool {
	if s.damaged != other.damaged {
		return other.damaged
	}
	return s.name > other.name
}

// A line is an item as one segment holds it.
type line struct {
	record
	source *text
	size   int
}

// encodeSegment writes a checksum and a record on each line. Settings come first and revisions
// next, newest first, so that the start of a damaged value holds what matters most.
func encodeSegment(items []*item) (payload []byte, lines []line) {
	rank := func(it *item) int {
		switch {
		case it.Setting != nil:
			return 0
		case it.Revision != nil:
			return 1
		}
		return 2
	}
	slices.SortFunc(items, func(a, b *item) int { return cmp.Or(rank(a)-rank(b), byID(b, a)) })

	var chain chainWriter
	for _, it := range items {
		written := it.record
		if it.Revision != nil {
			written.link = chain.link(it.source)
		}
		encoded := encodeJSON(written)
		payload = append(append(payload, checksum(encoded)...), encoded...)
		lines = append(lines, line{record: written, source: it.source, size: checksumDigits + len(encoded)})
	}
	return payload, lines
}

// decodeSegment returns the lines of a stored value, up to the first that is not sound.
func decodeSegment(value string) (lines []line, damaged bool) {
	payload, err := unseal(value, maxPayload)
	var chain chainReader
	for raw := range bytes.Lines(payload) {
		l, ok := decodeLine(raw)
		if ok && l.Revision != nil {
			l.source, ok = chain.text(l.link)
		}
		if !ok {
			return lines, true
		}
		lines = append(lines, l)
	}
	return lines, err != nil
}

func decodeLine(raw []byte) (l line, ok bool) {
	if len(raw) < checksumDigits || string(raw[:checksumDigits]) != checksum(raw[checksumDigits:]) {
		return l, false
	}
	l.size = len(raw)
	err := json.Unmarshal(raw[checksumDigits:], &l.record)
	return l, err == nil && l.valid()
}
