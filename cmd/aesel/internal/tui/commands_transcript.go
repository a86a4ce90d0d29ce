package tui

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/journal"
)

func (m *model) transcript(argument string) tea.Cmd {
	j, err := m.workspace.Journal()
	if err != nil {
		return m.tell("", err)
	}
	action, named, _ := strings.Cut(argument, " ")
	named = strings.TrimSpace(named)
	id := cmp.Or(named, m.shownID)
	remove := func(id, answer string) tea.Cmd {
		if !m.workspace.Mode().Private {
			answer += " Later messages upload again."
		}
		return m.do("Deleting", func(ctx context.Context) (string, error) { return answer, j.Delete(ctx, id) })
	}
	switch action = strings.ToLower(action); {
	case action == "list" || action == "":
		return m.do("Reading", func(ctx context.Context) (string, error) { return listTranscripts(ctx, j) })
	case action == "show":
		return m.do("Reading", func(ctx context.Context) (string, error) { return readTranscript(ctx, j, id) })
	case action == "delete" && named == "all":
		m.pose(&question{title: "Delete all of this account's transcripts?", selected: 1, choices: []choice{
			{"y", "Yes, delete them", func() tea.Cmd { return remove("", "All transcripts are deleted.") }},
			{"n", "No", nil},
		}})
		return nil
	case action == "delete":
		return remove(id, "The transcript is deleted.")
	}
	return m.misused("/transcript")
}

func listTranscripts(ctx context.Context, j *journal.Journal) (string, error) {
	threads, err := j.List(ctx)
	if len(threads) == 0 {
		return "The server holds no transcript of yours.", err
	}
	var lines []string
	for _, thread := range threads {
		lines = append(lines, fmt.Sprintf("%s · %s · %s", thread.Title, humanize.Time(thread.CreatedAt.Time), thread.ID))
	}
	return strings.Join(lines, "\n") + "\n\n/transcript show ID reads one. /transcript delete takes an ID, or all.", err
}

func readTranscript(ctx context.Context, j *journal.Journal, id string) (string, error) {
	records, err := j.Read(ctx, id)
	var lines []string
	for _, record := range records {
		switch record.Type {
		case "message":
			lines = append(lines, record.Role+": "+record.Text)
		case "artifact":
			lines = append(lines, fmt.Sprintf("piece: revision %d", record.Revision))
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "The server holds nothing of that conversation."), err
}
