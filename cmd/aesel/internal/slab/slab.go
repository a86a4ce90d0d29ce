// Package slab tells Slab, Aesthetic Computer's menu bar, what a running terminal is doing.
package slab

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/atomicfile"
)

// State is what the terminal is doing.
type State string

// The states that Slab knows.
const (
	Blank       State = "blank"
	Working     State = "working"
	Awaiting    State = "awaiting"
	Complete    State = "complete"
	Interrupted State = "interrupted"
)

// Status is the part of a marker that changes.
type Status struct {
	State   State  `json:"state"`
	Subject string `json:"subject"`
	Summary string `json:"summary"`
	Handle  string `json:"handle"`
	Piece   string `json:"piece"`
	ScanURL string `json:"scan_url"`
}

type contents struct {
	Status
	SessionID string `json:"session_id"`
	Cwd       string `json:"cwd"`
	TTY       string `json:"tty"`
	AgentPID  int    `json:"agent_pid"`
	AgentType string `json:"agent_type"`
	Pro       bool   `json:"pro"`
	Private   bool   `json:"private"`
	Updated   string `json:"updated"`
	StartedAt string `json:"started_at"`
}

// Marker is one terminal's file. It is not safe for concurrent use.
type Marker struct {
	path     string
	contents contents
}

// New prepares a marker under Slab's home. It writes nothing until Set.
func New(home string, pro, private bool) *Marker {
	id := "aesel-" + strings.ToLower(rand.Text())
	cwd, _ := os.Getwd() // Slab does without
	return &Marker{filepath.Join(home, "state", "active-prompts", id), contents{
		SessionID: id, Cwd: cwd, TTY: terminalName(), AgentPID: os.Getpid(), AgentType: "aesel", Pro: pro, Private: private, StartedAt: now(),
	}}
}

// Set writes the marker if it has changed. A private one says nothing of what is being made.
func (m *Marker) Set(status Status) error {
	if m.contents.Private {
		status = Status{State: status.State, Handle: status.Handle, Subject: "private", Summary: "private"}
	}
	if status == m.contents.Status {
		return nil
	}
	m.contents.Status, m.contents.Updated = status, now()
	text, err := json.Marshal(m.contents)
	if err != nil {
		return err
	}
	return atomicfile.Write(m.path, text)
}

// Remove deletes the marker.
func (m *Marker) Remove() error { return atomicfile.Remove(m.path) }

func now() string { return time.Now().UTC().Format(time.RFC3339) }

// terminalName is the device on standard input, as ps names it, or "".
func terminalName() string {
	input, err := os.Stdin.Stat()
	if err != nil || input.Mode()&os.ModeCharDevice == 0 {
		return ""
	}
	for _, pattern := range []string{"/dev/pts/*", "/dev/tty?*"} {
		devices, _ := filepath.Glob(pattern) // the patterns are valid
		for _, device := range devices {
			if info, err := os.Stat(device); err == nil && os.SameFile(info, input) {
				return strings.TrimPrefix(device, "/dev/")
			}
		}
	}
	return ""
}
