package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
	"github.com/aesthetic-computer/aesel/session"
)

const (
	sideWidth       = 41
	minWidthForSide = 110
	writingRows     = 4
)

func (m *model) View() tea.View {
	defer func(began time.Time) { m.drawTime = time.Since(began) }(time.Now())
	rule := m.theme.rule.Render(strings.Repeat("─", m.width))
	m.composer.Placeholder = m.placeholder()
	above := append(m.panel(), rule)
	below := append(strings.Split(m.composer.View(), "\n"), rule, m.statusLine())
	lines := slices.Concat([]string{m.topBar()}, m.body(max(m.height-1-len(above)-len(below), 0)), above, below)
	lines = lines[max(len(lines)-m.height, 0):]
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, m.width, "…")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	if cursor := m.composer.Cursor(); cursor != nil && (m.question == nil || !m.question.armed) {
		cursor.Y += len(lines) - len(below)
		view.Cursor = cursor
	}
	return view
}

// body is the conversation, with the QR code beside it where there is room.
func (m *model) body(height int) []string {
	address := m.workspace.Address(m.state)
	if !m.ready || address == "" || m.width < minWidthForSide {
		return m.conversation.draw(m.width, height)
	}
	if m.qr.address != address {
		m.qr.address, m.qr.lines = address, drawQR(m.theme, plain.Line(address), sideWidth)
	}
	if len(m.qr.lines)+5 > m.height {
		return m.conversation.draw(m.width, height)
	}
	left := m.width - sideWidth - 3
	lines := m.conversation.draw(left, height)
	for i := 1; i < height && i <= len(m.qr.lines); i++ {
		lines[i] = pad(lines[i], left) + "  " + m.qr.lines[i-1]
	}
	return lines
}

// panel is whatever is between the conversation and the composer.
func (m *model) panel() (lines []string) {
	t := m.theme
	if m.question != nil {
		return append([]string{""}, m.question.draw(t, m.width)...)
	}
	if m.turn != nil && m.writing != "" {
		source := strings.Split(m.writing, "\n")
		for _, line := range source[max(len(source)-writingRows, 0):] {
			lines = append(lines, t.rule.Render(" │ ")+t.faint.Render(expandTabs(plain.Text(line))))
		}
	}
	if running := cmp.Or(m.job, m.turn); running != nil {
		lines = append(lines, m.progress(running))
	}
	for _, text := range m.queued {
		if !isCommand(text) {
			lines = append(lines, t.faint.Render(" ↳ next: "+plain.Line(text)))
		}
	}
	if suggested := m.suggestions(); len(suggested) > 0 {
		rows := make([]string, len(suggested))
		for i, each := range suggested {
			rows[i] = fmt.Sprintf("%-21s %s", each.usage(), each.help)
		}
		lines = append(lines, drawList(t, rows, m.suggestion)...)
	}
	return append([]string{""}, lines...)
}

func (m *model) progress(running *job) string {
	spinner, elapsed, doing := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), time.Since(running.since), running.doing
	if running == m.turn && m.writing != "" {
		doing = fmt.Sprintf("Writing line %d", strings.Count(m.writing, "\n")+1)
	}
	return m.theme.highlight.Render(fmt.Sprintf(" %c %s", spinner[int(elapsed/beatTime)%len(spinner)], doing)) +
		m.theme.faint.Render(fmt.Sprintf(" · %ds · Ctrl-C stops", int(elapsed.Seconds())))
}

func (m *model) placeholder() string {
	switch {
	case m.question != nil:
		return ""
	case m.state.Account == session.SignedOut:
		return "Enter to sign in, or paste a link"
	case m.state.Account == session.NeedsHandle:
		return "Your handle"
	case !m.ready:
		return ""
	case m.state.Notebook.Revision == 0:
		return "Describe a piece"
	}
	return "Ask for a change"
}
