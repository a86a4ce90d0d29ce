package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
	"github.com/aesthetic-computer/aesel/session/provider"
)

const (
	typingPause = 800 * time.Millisecond
	maxListRows = 8
)

// question takes over the keyboard until it is answered.
type question struct {
	title    string
	choices  []choice
	selected int
	escape   func() tea.Cmd // optional
	// A question that comes by itself is not armed until typing pauses, or a letter meant for the composer
	// would answer it.
	armed      bool
	approvalID string
}

type choice struct {
	key, label string
	take       func() tea.Cmd
}

// pose asks a question that comes straight from a command.
func (m *model) pose(q *question) {
	q.armed = true
	m.question = q
}

// interject asks a question that the person did not expect. They may be about to type, so the pause counts
// from now.
func (m *model) interject(q *question) { m.question, m.lastKey = q, time.Now() }

func (m *model) armQuestion() {
	if q := m.question; q != nil && time.Since(m.lastKey) > typingPause {
		q.armed = true
	}
}

func (m *model) answer(key string) tea.Cmd {
	q, count := m.question, len(m.question.choices)
	var take func() tea.Cmd
	switch key {
	case "up", "ctrl+p":
		q.selected = (q.selected + count - 1) % count
		return nil
	case "down", "ctrl+n", "tab":
		q.selected = (q.selected + 1) % count
		return nil
	case "esc", "ctrl+c":
		take = q.escape
	case "enter":
		take = q.choices[q.selected].take
	default:
		at := slices.IndexFunc(q.choices, func(each choice) bool { return strings.EqualFold(each.key, key) })
		if at < 0 {
			return nil
		}
		take = q.choices[at].take
	}
	m.question = nil
	m.conversation.follow()
	if take == nil {
		return nil
	}
	return take()
}

func (q *question) draw(t theme, width int) (lines []string) {
	rows := make([]string, len(q.choices))
	for i, each := range q.choices {
		rows[i] = plain.Line(each.label)
		if each.key != "" {
			rows[i] = each.key + "  " + rows[i]
		}
	}
	title, selected := plain.Line(q.title), q.selected
	if !q.armed {
		title, selected = title+" (once you stop typing)", -1
	}
	for _, line := range wrap(title, width-2) {
		lines = append(lines, " "+t.highlight.Bold(true).Render(line))
	}
	return append(lines, drawList(t, rows, selected)...)
}

// drawList shows the part of a list that is around the selected row.
func drawList(t theme, rows []string, selected int) (lines []string) {
	first := min(max(selected-maxListRows/2, 0), max(len(rows)-maxListRows, 0))
	for i := first; i < min(first+maxListRows, len(rows)); i++ {
		if i == selected {
			lines = append(lines, t.prompt.Render(" ▸ "+rows[i]))
		} else {
			lines = append(lines, "   "+rows[i])
		}
	}
	return lines
}

// followApprovals asks about the first approval that is waiting. Its detail goes into the conversation,
// where all of it can be read however long it is.
func (m *model) followApprovals() {
	waiting := m.state.Approvals
	if q := m.question; q != nil && q.approvalID != "" && (len(waiting) == 0 || waiting[0].ID != q.approvalID) {
		m.question = nil
	}
	if m.question != nil || len(waiting) == 0 {
		return
	}
	approval := waiting[0]
	respond := func(decision provider.Decision, note string) func() tea.Cmd {
		return func() tea.Cmd {
			if m.session.RespondToApproval(approval.ID, decision) == nil {
				m.conversation.add(noteItem, note)
			}
			return nil
		}
	}
	m.conversation.addFromTop(approvalItem, approval.Title+"\n"+approval.Detail)
	m.interject(&question{title: "Allow this?", approvalID: approval.ID, escape: respond(provider.Cancel, "Denied, and the turn stopped."), choices: []choice{
		{"y", "Yes, once", respond(provider.Accept, "Allowed once.")},
		{"a", "Yes, for this conversation", respond(provider.Always, "Allowed for this conversation.")},
		{"n", "No", respond(provider.Decline, "Denied.")},
	}, selected: 2})
}
