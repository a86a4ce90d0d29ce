// Package transcript is the format in which the terminal uploads a conversation: a header and records,
// one JSON object to a line. The terminal and the server check and redact it with the same code.
package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"
)

// The limits of one upload, and the disclosure that a header must have consent to.
const (
	MaxBytes          = 256 << 10
	MaxRecords        = 100
	MaxTextLength     = 32768
	DisclosureVersion = 5

	maxLabelLength = 500
	maxSeq         = 1<<53 - 1 // the largest whole number that JavaScript holds
)

// Header begins each upload.
type Header struct {
	Type      string `json:"type"`
	Format    string `json:"format"`
	Version   int    `json:"version"`
	ID        string `json:"id"`
	CreatedAt Time   `json:"createdAt"`
	Metadata  struct {
		Medium    string `json:"medium"`
		ProjectID string `json:"projectId"`
		Title     string `json:"title"`
	} `json:"metadata"`
	Consent    Consent `json:"consent"`
	Provenance struct {
		Application string `json:"application"`
		Version     string `json:"version"`
	} `json:"provenance"`
}

// Consent records that the disclosure was accepted.
type Consent struct {
	Sharing           string `json:"sharing"`
	ID                string `json:"id"`
	AcceptedAt        Time   `json:"acceptedAt"`
	DisclosureVersion int    `json:"disclosureVersion"`
}

// NewHeader describes a piece's conversation.
func NewHeader(id, title, version string, createdAt Time, consent Consent) Header {
	header := Header{Type: "session", Format: "aesthetic.easel", Version: 1, ID: id, CreatedAt: createdAt, Consent: consent}
	header.Metadata.Medium, header.Metadata.ProjectID, header.Metadata.Title = "piece", id, title
	header.Provenance.Application, header.Provenance.Version = "aesel", version
	return header
}

// Record is a message, a reference to an artifact, or an event.
type Record struct {
	Type string `json:"type"`
	ID   string `json:"id"`
	Seq  int64  `json:"seq"`
	At   Time   `json:"at"`

	Role    string `json:"role,omitempty"`
	Text    string `json:"text,omitempty"`
	Model   string `json:"model,omitempty"`
	Backend string `json:"backend,omitempty"`

	ArtifactID string `json:"artifactId,omitempty"`
	Medium     string `json:"medium,omitempty"`
	Revision   int    `json:"revision,omitempty"`

	Name   string `json:"name,omitempty"`
	Status string `json:"status,omitempty"`
}

// Time is written as in JavaScript's toISOString, and also read from epoch milliseconds.
type Time struct{ time.Time }

// MarshalJSON implements json.Marshaler.
func (t Time) MarshalJSON() ([]byte, error) {
	return json.Marshal(t.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Time) UnmarshalJSON(text []byte) error {
	var milliseconds int64
	if json.Unmarshal(text, &milliseconds) != nil {
		return t.Time.UnmarshalJSON(text)
	}
	t.Time = time.UnixMilli(milliseconds)
	return nil
}

func (t Time) plausible() bool { return t.Unix() > 0 && t.UTC().Year() <= 9999 }

var (
	idPattern  = regexp.MustCompile(`^[\w-]{1,80}$`)
	eventNames = []string{"turn-start", "turn-complete", "turn-interrupted", "render-start", "render-complete", "render-failed", "model-change"}
)

// ValidID reports whether id can name a transcript or a record.
func ValidID(id string) bool { return idPattern.MatchString(id) }

const idRule = "1 to 80 letters, digits, _ and -"

func (h Header) check() error {
	switch {
	case h.Type != "session" || h.Format != "aesthetic.easel" || h.Version != 1:
		return errors.New(`the header needs type "session", format "aesthetic.easel" and version 1`)
	case !ValidID(h.ID) || !ValidID(h.Consent.ID):
		return errors.New("id and consent.id are " + idRule)
	case h.Consent.Sharing != "company" || h.Consent.DisclosureVersion != DisclosureVersion:
		return fmt.Errorf(`consent needs sharing "company" and disclosureVersion %d`, DisclosureVersion)
	case !h.CreatedAt.plausible() || !h.Consent.AcceptedAt.plausible():
		return errors.New("createdAt and consent.acceptedAt must be times")
	case h.Provenance.Application != "aesel":
		return errors.New(`provenance.application must be "aesel"`)
	}
	return checkLabels(h.Metadata.Medium, h.Metadata.ProjectID, h.Metadata.Title, h.Provenance.Version)
}

func (r Record) check() error {
	// own has just the fields that go with the record's type.
	own := Record{Type: r.Type, ID: r.ID, Seq: r.Seq, At: r.At}
	var wrong string
	switch r.Type {
	case "message":
		own.Role, own.Text, own.Model, own.Backend = r.Role, r.Text, r.Model, r.Backend
		if r.Role != "user" && r.Role != "assistant" || utf8.RuneCountInString(r.Text) > MaxTextLength {
			wrong = fmt.Sprintf("a message needs the role user or assistant, and at most %d characters", MaxTextLength)
		}
	case "artifact":
		own.ArtifactID, own.Medium, own.Revision = r.ArtifactID, r.Medium, r.Revision
		if !ValidID(r.ArtifactID) || r.Revision < 1 {
			wrong = "an artifact needs an artifactId, and a revision from 1"
		}
	case "event":
		own.Name, own.Status = r.Name, r.Status
		if !slices.Contains(eventNames, r.Name) {
			wrong = fmt.Sprintf("an event's name is one of %v", eventNames)
		}
	default:
		wrong = "a record's type is message, artifact or event"
	}
	switch {
	case wrong != "":
		return errors.New(wrong)
	case own != r:
		return fmt.Errorf("it has a field that no %s has", r.Type)
	case !ValidID(r.ID):
		return errors.New("id is " + idRule)
	case r.Seq < 0 || r.Seq > maxSeq || !r.At.plausible():
		return errors.New("a record needs a seq from 0, and a time in at")
	}
	return checkLabels(r.Model, r.Backend, r.Medium, r.Status)
}

func checkLabels(labels ...string) error {
	if slices.ContainsFunc(labels, func(label string) bool { return len(label) > maxLabelLength }) {
		return fmt.Errorf("a name or title is at most %d bytes", maxLabelLength)
	}
	return nil
}
