package storage

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// maxVersion keeps version numbers exact in JavaScript, with room to count on.
const maxVersion = 1 << 50

func readNotebook(root gjson.Result, a *allowance) (contents, error) {
	var c contents
	history := root.Get("history")
	// Another app's field of this name is an unknown field like any other.
	packed := history.Type == gjson.String && looksSealed(history.Str)
	plainSize := len(root.Raw)
	if packed {
		plainSize -= len(history.Str)
	}
	if plainSize > maxNotebookFile {
		return c, errors.New("it is too large: the limit for a notebook is 8 MiB")
	}
	if err := checkNotebookKind(root); err != nil {
		return c, err
	}
	err := eachElement(root, "transcript", func(message gjson.Result) error {
		role := message.Get("role").Str
		if role != roleUser && role != roleAssistant {
			return errors.New(`"role" must be "user" or "assistant"`)
		}
		text, err := requiredText(message, "text")
		c.entries = append(c.entries, entryBody{Role: role, Text: text})
		return err
	})
	if err != nil {
		return c, err
	}
	countsFromOne := root.Get("revisionStart").Type == gjson.Null || root.Get("revisionStart").Num == 1
	if err := c.readPieceFields(root, countsFromOne); err != nil {
		return c, err
	}
	if err := a.spend(0, len(c.entries)+len(c.revisions)); err != nil || !packed {
		return c, err
	}
	if err = c.unpackHistory(history.Str, a); errors.Is(err, ErrDamaged) {
		err = errors.New(`its "history" field is damaged or from a newer Aesel; remove that field to import the rest`)
	}
	return c, err
}

// looksSealed reports whether the value starts as an envelope of any format does.
func looksSealed(value string) bool {
	version, _, found := strings.Cut(value, ":")
	return found && version != "" && strings.Trim(version, "0123456789") == ""
}

func checkNotebookKind(root gjson.Result) error {
	if root.Get("format").Str != notebookFormat {
		return fmt.Errorf(`it is not an Aesel notebook: its "format" is not %q`, notebookFormat)
	}
	if err := checkSchema(root); err != nil {
		return err
	}
	if medium := root.Get("medium").Str; medium != pieceMedium {
		return fmt.Errorf(`its "medium" is %.40q, and Aesel opens only %q`, medium, pieceMedium)
	}
	return nil
}

func checkSchema(root gjson.Result) error {
	switch schema := root.Get("schema").Num; {
	case schema > fileSchema:
		return fmt.Errorf("it is from a newer Aesel (schema %v, and this one reads %d)", schema, fileSchema)
	case schema != fileSchema:
		return fmt.Errorf(`its "schema" must be the number %d`, fileSchema)
	}
	return nil
}

// readPieceFields reads what a notebook file and a thread of Aesthetic Computer's web app have in
// common. The entries must have been read already.
func (c *contents) readPieceFields(root gjson.Result, countsFromOne bool) error {
	source, err := requiredText(root, "source")
	if err = cmp.Or(err, checkSourceSize(source)); err != nil {
		return err
	}
	c.settings.Title = strings.Clone(clipTitle(root.Get("title").Str))
	c.settings.Composer = strings.Clone(root.Get("composer").Str)

	next := 0
	err = eachElement(root, "revisions", func(element gjson.Result) error {
		r, err := readRevision(element)
		if err == nil && r.Version < next {
			err = fmt.Errorf("versions must rise, and %d comes after %d", r.Version, next-1)
		}
		c.revisions, next = append(c.revisions, r), r.Version+1
		return err
	})
	if err != nil {
		return err
	}
	if countsFromOne && next > 0 && c.revisions[0].Version > 0 {
		next--
		for i := range c.revisions {
			c.revisions[i].Version--
		}
	}
	if len(c.revisions) == 0 || c.revisions[len(c.revisions)-1].source.whole != source {
		body := revisionBody{Version: next, Reason: importedReason}
		c.revisions = append(c.revisions, pastRevision{body, len(c.entries), &text{whole: source}})
	}
	return nil
}

func readRevision(element gjson.Result) (pastRevision, error) {
	version := element.Get("version")
	if version.Type != gjson.Number || version.Num < 0 || version.Num > maxVersion || version.Num != float64(int(version.Num)) {
		return pastRevision{}, errors.New(`"version" must be a whole number, 0 or more`)
	}
	source, err := requiredText(element, "source")
	body := revisionBody{
		Version: int(version.Num),
		Reason:  strings.Clone(element.Get("reason").Str),
		Summary: strings.Clone(element.Get("summary").Str),
		At:      readTime(element.Get("at")),
	}
	end := min(max(element.Get("transcriptEnd").Num, 0), maxItems)
	return pastRevision{body, int(end), &text{whole: source}}, err
}

// readTime takes an ISO 8601 time with a zone, or epoch milliseconds. Anything else gives 0, since a
// date is no reason to refuse the work.
func readTime(at gjson.Result) int64 {
	const year10000 = 253402300800000
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if parsed, err := time.Parse(layout, strings.Replace(at.Str, " ", "T", 1)); err == nil {
			return parsed.UnixMilli()
		}
	}
	if at.Num > 0 && at.Num < year10000 {
		return int64(at.Num)
	}
	return 0
}

// requiredText returns a copy, so that the notebook does not keep the whole file in memory.
func requiredText(object gjson.Result, name string) (string, error) {
	value := object.Get(name)
	if value.Type != gjson.String {
		return "", fmt.Errorf("%q is missing or is not text", name)
	}
	return strings.Clone(value.Str), nil
}

// eachElement visits an optional list until an element fails, and says which one did.
func eachElement(object gjson.Result, name string, visit func(gjson.Result) error) (err error) {
	list := object.Get(name)
	if list.Type == gjson.Null {
		return nil
	}
	if !list.IsArray() {
		return fmt.Errorf("%q is not a list", name)
	}
	position := 0
	list.ForEach(func(_, element gjson.Result) bool {
		position++
		if err = visit(element); err != nil {
			err = fmt.Errorf("in item %d of %q, %w", position, name, err)
		}
		return err == nil
	})
	return err
}
