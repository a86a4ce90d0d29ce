package tui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
	"github.com/aesthetic-computer/aesel/session/hosted"
)

func (m *model) topBar() string {
	t := m.theme
	left := t.barName.Render(" aesel ")
	var details []string
	if m.ready {
		notebook := m.state.Notebook
		left += t.barHandle.Render(" @"+plain.Line(*m.state.Handle)) + t.bar.Render(fmt.Sprintf("/%s  r%d ", plain.Line(notebook.Slug), notebook.Revision))
		if notebook.Provider != hosted.ID {
			details = append(details, strings.TrimSpace(notebook.Provider+" "+notebook.Model))
		} else if credits := m.state.Credits; credits != nil {
			details = append(details, cmp.Or(notebook.Model, hosted.ID), humanize.Comma(credits.Remaining+credits.Purchased)+" braincells")
		}
	}
	room := m.width - ansi.StringWidth(left)
	for ; len(details) > 0; details = details[1:] {
		if right := plain.Line(strings.Join(details, " · ")) + " "; ansi.StringWidth(right) < room {
			return left + t.bar.Render(pad("", room-ansi.StringWidth(right))+right)
		}
	}
	return left + t.bar.Render(pad("", max(room, 0)))
}

func (m *model) statusLine() string {
	t := m.theme
	hint := "/help"
	switch {
	case m.leaving:
		return t.highlight.Render(" Press Ctrl-C again to leave.")
	case m.conversation.top != nil:
		hint = "more below: PgDn"
	}
	status := " " + m.status()
	if m.conversation.top != nil {
		status = ansi.Truncate(status, max(m.width-len(hint)-3, 0), "…")
	}
	if room := m.width - ansi.StringWidth(hint) - 1; ansi.StringWidth(status) < room {
		return pad(status, room) + t.faint.Render(hint)
	}
	return status
}

// status says first what is not safe, and then who can see the piece.
func (m *model) status() string {
	t, state, mode := m.theme, m.state, m.workspace.Mode()
	if !m.ready {
		return t.faint.Render(m.site())
	}
	published, notebook := state.Publication, state.Notebook
	var standing string
	switch {
	case !state.Saved && state.Storage.Problem != nil:
		return t.bad.Render("✗ " + plain.Line(state.Storage.Problem.Message))
	case notebook.Draft != nil:
		return t.bad.Render("✗ the file does not parse") + t.faint.Render(" · mend it, or ask")
	case mode.Private:
		return t.faint.Render("◌ private")
	case mode.Pro:
		return t.faint.Render("◌ pro · not published")
	case state.Publishing:
		standing = t.highlight.Render("◐ publishing")
	case state.PublishProblem != nil:
		standing = t.bad.Render("✗ not published")
	case published != nil && published.Current:
		standing = t.good.Render("● published")
	case published != nil:
		standing = t.highlight.Render(fmt.Sprintf("◐ r%d published", published.Revision))
	default:
		standing = t.faint.Render("○ not published")
	}
	switch {
	case notebook.AutoPublish:
		standing += t.faint.Render(" · auto-publish on")
	case m.workspace.IsLive():
		standing += t.highlight.Render(" · live")
	default:
		standing += t.faint.Render(" · auto-publish off")
	}
	if address := plain.Line(m.workspace.Address(state)); address != "" && ansi.StringWidth(standing+address)+4 <= m.width {
		standing += t.faint.Render(" · ") + address
	}
	return standing
}
