package tui

import (
	"charm.land/bubbles/v2/textarea"
	"charm.land/lipgloss/v2"
)

// theme is Aesthetic Computer's colours: a purple ground, a pink prompt, an orange highlight and a
// magenta handle. Only the bar has the ground, so the person's own background stays.
type theme struct {
	dark                        bool
	promptColor, highlightColor string

	prompt, highlight, faint, good, bad, rule lipgloss.Style
	bar, barName, barHandle                   lipgloss.Style
}

func newTheme(dark bool) theme {
	pick := func(onLight, onDark string) string {
		if dark {
			return onDark
		}
		return onLight
	}
	ink := func(color string) lipgloss.Style { return lipgloss.NewStyle().Foreground(lipgloss.Color(color)) }
	t := theme{dark: dark, promptColor: pick("#b8156f", "#ff8ad0"), highlightColor: pick("#a34e00", "#ffab47")}
	t.prompt, t.highlight = ink(t.promptColor), ink(t.highlightColor)
	t.faint, t.rule = ink(pick("#6b5f85", "#9d90bb")), ink(pick("#b9a9dc", "#57428a"))
	t.good, t.bad = ink(pick("#14713d", "#6fe3a1")), ink(pick("#bd1f2d", "#ff7b85"))
	t.bar = ink("#e4d9ff").Background(lipgloss.Color("#3b2370"))
	t.barName, t.barHandle = t.bar.Foreground(lipgloss.Color("#ffab47")).Bold(true), t.bar.Foreground(lipgloss.Color("#ff7bff"))
	return t
}

func (m *model) setTheme(dark bool) {
	m.theme = newTheme(dark)
	m.conversation.painter, m.qr.address = painter{theme: m.theme}, ""
	m.conversation.painter.resize(m.width)
	look := textarea.StyleState{Prompt: m.theme.prompt.Bold(true), Placeholder: m.theme.faint, Selection: lipgloss.NewStyle().Reverse(true)}
	m.composer.SetStyles(textarea.Styles{Focused: look, Blurred: look, Cursor: textarea.CursorStyle{Blink: true}})
}
