package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize"
)

func (m *model) newPiece(file string) tea.Cmd {
	return m.do("Opening", func(ctx context.Context) (string, error) {
		return "", m.workspace.OpenFile(ctx, m.longPath(file), "")
	})
}

// longPath does what a shell would have done with a leading ~.
func (m *model) longPath(path string) string {
	if inside, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(m.options.Home, inside)
	}
	return path
}

func (m *model) resume(words string) tea.Cmd {
	var found []string
	if words != "" {
		var err error
		if found, err = m.session.Search(words); err != nil {
			return m.tell("", err)
		}
	}
	var choices []choice
	for _, notebook := range m.state.Notebooks {
		if notebook.ID == m.shownID || words != "" && !slices.Contains(found, notebook.ID) {
			continue
		}
		choices = append(choices, choice{label: notebook.Title + " · " + humanize.Time(time.UnixMilli(notebook.UpdatedAt)), take: func() tea.Cmd {
			return m.do("Opening", func(ctx context.Context) (string, error) { return "", m.workspace.Resume(ctx, notebook.ID) })
		}})
	}
	if len(choices) == 0 {
		return m.tell("No other notebook was found.", nil)
	}
	m.pose(&question{title: "Which notebook?", choices: choices})
	return nil
}

func (m *model) edit(string) tea.Cmd {
	editor := strings.Fields(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	if len(editor) == 0 {
		return m.tell("Set EDITOR to use /edit, or open "+m.state.Notebook.File+" yourself.", nil)
	}
	return tea.ExecProcess(exec.Command(editor[0], append(editor[1:], m.state.Notebook.File)...), func(err error) tea.Msg {
		return thenMsg(func() tea.Cmd { return m.tell("", err) })
	})
}

func (m *model) showHistory(string) tea.Cmd {
	revisions, err := m.session.Revisions()
	if err != nil {
		return m.tell("", err)
	}
	var choices []choice
	for _, revision := range slices.Backward(revisions) {
		version := strconv.Itoa(revision.Version)
		label := fmt.Sprintf("r%s · %s · %s", version, cmp.Or(revision.Summary, revision.Reason), humanize.Time(time.UnixMilli(revision.At)))
		choices = append(choices, choice{label: label, take: func() tea.Cmd { return m.restore(version) }})
	}
	m.pose(&question{title: "Go back to which revision? Esc keeps this one.", choices: choices})
	return nil
}

func parseRevision(text string) (int, error) { return strconv.Atoi(strings.TrimPrefix(text, "r")) }

func (m *model) restore(argument string) tea.Cmd {
	version, err := parseRevision(argument)
	if err != nil {
		return m.misused("/restore")
	}
	return m.do("Restoring", func(ctx context.Context) (string, error) {
		if err := m.workspace.Sync(ctx); err != nil {
			return "", err
		}
		return fmt.Sprintf("The piece is as it was at revision %d.", version), m.session.RestoreRevision(version)
	})
}

func (m *model) diff(argument string) tea.Cmd {
	version, err := parseRevision(cmp.Or(argument, strconv.Itoa(m.state.Notebook.Revision)))
	if err != nil {
		return m.misused("/diff")
	}
	change, err := m.session.Revision(version)
	if err == nil {
		m.conversation.addFromTop(diffItem, change.Diff)
	}
	return m.tell("", err)
}

func (m *model) export(name string) tea.Cmd {
	path := m.longPath(cmp.Or(name, m.state.Notebook.Slug+".aesel.json"))
	return m.do("Exporting", func(context.Context) (string, error) {
		notebook, err := m.session.Export()
		if err != nil {
			return "", err
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return "", err
		}
		_, err = file.Write(notebook)
		return "Wrote " + path + ".", errors.Join(err, file.Close())
	})
}
