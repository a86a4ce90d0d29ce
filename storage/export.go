package storage

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
	"unicode/utf16"
)

const (
	notebookFormat = "aesel-notebook"
	libraryFormat  = "aesel-notebooks"
	fileSchema     = 1
	pieceMedium    = "piece"

	// These are what Aesthetic Computer's apps accept.
	maxNotebookFile    = 8 << 20
	maxListedRevisions = 50
	maxTitle           = 120

	// maxFile bounds a file of all notebooks, and one whose packed history alone is over 8 MiB.
	maxFile = 256 << 20
)

type notebookFile struct {
	Format        string         `json:"format"`
	Schema        int            `json:"schema"`
	Medium        string         `json:"medium"`
	RevisionStart int            `json:"revisionStart"`
	Title         string         `json:"title"`
	Source        string         `json:"source"`
	Composer      string         `json:"composer"`
	Revisions     []fileRevision `json:"revisions"`
	Transcript    []fileMessage  `json:"transcript"`
	// History is Aesel's addition: whatever the fields above have no room or no place for.
	History string `json:"history"`
}

type fileRevision struct {
	Version       int    `json:"version"`
	Source        string `json:"source"`
	Reason        string `json:"reason,omitempty"`
	At            string `json:"at,omitempty"`
	Summary       string `json:"summary,omitempty"`
	TranscriptEnd int    `json:"transcriptEnd"`
}

type fileMessage struct {
	Role string `json:"role"`
	Text string `json:"text"`
}

// Export returns a notebook file, unsaved work included. An open notebook exports even when it has
// gone from the store, since memory may hold the last copy.
func (lib *Library) Export(id string) ([]byte, error) {
	nb, err := lib.peek(id)
	if err != nil {
		if nb = lib.open[id]; nb == nil {
			return nil, err
		}
	}
	c := nb.contents()
	// Plain text gives way to packed history until the file fits Aesthetic Computer's apps.
	for room := maxNotebookFile * 3 / 4; ; room /= 8 {
		file, err := c.encode(room, newAllowance())
		if err != nil {
			return nil, err
		}
		if len(file) <= maxNotebookFile || room < 1<<20 {
			return checkExportSize(file)
		}
	}
}

// ExportAll returns one file with every notebook that can be read, unsaved work included.
func (lib *Library) ExportAll() ([]byte, error) {
	notebooks := []json.RawMessage{}
	allowance := newAllowance()
	err := lib.eachID(func(id string, segments []stamp) error {
		nb, err := lib.peekListed(id, segments)
		if err != nil {
			return err
		}
		file, err := nb.contents().encode(0, allowance)
		notebooks = append(notebooks, file)
		return err
	})
	if err != nil {
		return nil, err
	}
	return checkExportSize(encodeJSON(struct {
		Format    string            `json:"format"`
		Schema    int               `json:"schema"`
		Notebooks []json.RawMessage `json:"notebooks"`
	}{libraryFormat, fileSchema, notebooks}))
}

// checkExportSize refuses a file that would not import again.
func checkExportSize(file []byte) ([]byte, error) {
	if len(file) > maxFile {
		return nil, fmt.Errorf("the export is too large: %w", errTooLarge)
	}
	return file, nil
}

// encode lists the current revision, and as many of the latest messages and revisions as fit in room bytes.
func (c contents) encode(room int, allowance *allowance) ([]byte, error) {
	file := notebookFile{
		Format: notebookFormat, Schema: fileSchema, Medium: pieceMedium,
		Title: clipTitle(c.settings.Title), Transcript: []fileMessage{},
		Source: c.revisions[len(c.revisions)-1].source.String(),
	}
	room -= len(encodeJSON(file.Source))
	head := historyHead{Draft: c.settings.Draft}
	if file.Title != c.settings.Title {
		head.Title = c.settings.Title
	}
	if len(encodeJSON(c.settings.Composer)) <= maxNotebookFile/16 {
		file.Composer = c.settings.Composer
	} else {
		head.Composer = c.settings.Composer
	}

	// listed holds the index in c.entries of each message of the transcript.
	var listed []int
	messageRoom := room / 2
	for i, entry := range slices.Backward(c.entries) {
		if !entry.isMessage() {
			continue
		}
		message := fileMessage{entry.Role, entry.Text}
		size := len(encodeJSON(message))
		if size > messageRoom {
			break
		}
		messageRoom, room = messageRoom-size, room-size
		listed, file.Transcript = append(listed, i), append(file.Transcript, message)
	}
	slices.Reverse(listed)
	slices.Reverse(file.Transcript)

	for _, r := range slices.Backward(c.revisions) {
		end, _ := slices.BinarySearch(listed, r.end)
		revision := fileRevision{r.Version, r.source.String(), r.Reason, formatTime(r.At), r.Summary, end}
		room -= len(encodeJSON(revision))
		if len(file.Revisions) == maxListedRevisions || room < 0 && len(file.Revisions) > 0 {
			break
		}
		file.Revisions = append(file.Revisions, revision)
	}
	slices.Reverse(file.Revisions)

	var err error
	if file.History, err = c.packHistory(head, listed, len(file.Revisions), allowance); err != nil {
		return nil, fmt.Errorf("the export is too large: %w", err)
	}
	encoded := encodeJSON(file)
	if len(encoded)-len(file.History) > maxNotebookFile {
		return nil, fmt.Errorf("the piece is too large to export: its source is %d bytes", len(file.Source))
	}
	return encoded, nil
}

// isMessage reports whether a file's transcript has a place for the entry.
func (e entryBody) isMessage() bool {
	return (e.Role == roleUser || e.Role == roleAssistant) && e.Text != ""
}

// clipTitle counts as JavaScript does, which is the strictest way.
func clipTitle(title string) string {
	length := 0
	for i, r := range title {
		if length += utf16.RuneLen(r); length > maxTitle {
			return title[:i]
		}
	}
	return title
}

func formatTime(millis int64) string {
	if millis == 0 {
		return ""
	}
	return time.UnixMilli(millis).UTC().Format("2006-01-02T15:04:05.000Z")
}
