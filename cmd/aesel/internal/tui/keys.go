package tui

import (
	"strings"
	"time"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
)

const maxComposerRows = 6

func newComposer() textarea.Model {
	composer := textarea.New()
	composer.ShowLineNumbers, composer.CharLimit, composer.MaxWidth = false, 0, 0
	composer.DynamicHeight, composer.MinHeight, composer.MaxHeight, composer.MaxContentHeight = true, 1, maxComposerRows, 10_000
	composer.KeyMap.InsertNewline.SetKeys("shift+enter", "alt+enter", "ctrl+j")
	composer.SetPromptFunc(3, func(line textarea.PromptInfo) string {
		if line.LineNumber == 0 {
			return " ❯ "
		}
		return "   "
	})
	composer.SetVirtualCursor(false)
	composer.SetWidth(80)
	composer.SetHeight(1)
	composer.Focus()
	return composer
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	name, leaving := key.String(), m.leaving
	m.leaving = false
	switch name {
	case "pgup":
		return m.scroll(-m.height / 2)
	case "pgdown":
		return m.scroll(m.height / 2)
	case "ctrl+z":
		return tea.Suspend
	}
	if m.question != nil && (m.question.armed || name == "ctrl+c") {
		return m.answer(name)
	}
	m.lastKey = time.Now()
	switch name {
	case "ctrl+c":
		return m.interrupt(leaving)
	case "esc":
		m.stop()
		return nil
	case "ctrl+d":
		if m.composer.Value() == "" {
			return tea.Quit
		}
	case "enter":
		if m.question == nil {
			m.lastKey = time.Time{} // the typing is over
		}
		return m.submit()
	case "tab":
		if suggested := m.suggestions(); len(suggested) > 0 {
			m.setComposer(suggested[m.suggestion].name + " ")
		}
		return nil
	case "up", "down", "ctrl+p", "ctrl+n":
		if m.step(name) {
			return nil
		}
	}
	return m.compose(key)
}

// step moves through suggestions, the history or the conversation. Terminals send the mouse wheel as
// arrows, which lets it scroll while the mouse still selects text.
func (m *model) step(name string) (used bool) {
	by := 1
	if name == "up" || name == "ctrl+p" {
		by = -1
	}
	switch suggested := len(m.suggestions()); {
	case strings.HasPrefix(name, "ctrl"):
		m.recall(by)
	case suggested > 0:
		m.suggestion = (m.suggestion + by + suggested) % suggested
	case m.composer.Height() == 1:
		m.scroll(by)
	default:
		return false
	}
	return true
}

// recall never replaces something new that the person has typed.
func (m *model) recall(by int) {
	at := func(back int) string {
		if back == 0 {
			return ""
		}
		return m.history[len(m.history)-back]
	}
	if m.composer.Value() == "" {
		m.recalled = 0
	}
	if m.composer.Value() == at(m.recalled) {
		m.recalled = min(max(m.recalled-by, 0), len(m.history))
		m.setComposer(at(m.recalled))
	}
}

func (m *model) scroll(lines int) tea.Cmd {
	m.conversation.scroll(lines)
	return nil
}

// stop ends the command that is under way, or else the turn.
func (m *model) stop() (stopped bool) {
	for _, running := range []*job{m.job, m.turn} {
		if running != nil {
			running.doing = "Stopping"
			running.cancel()
			m.unqueue("")
			return true
		}
	}
	return false
}

func (m *model) interrupt(leaving bool) tea.Cmd {
	switch {
	case leaving:
		return tea.Quit
	case m.stop():
	case m.composer.Value() != "":
		m.setComposer("")
		m.keepComposer()
	default:
		m.leaving = true
	}
	return nil
}

func (m *model) compose(msg tea.Msg) (cmd tea.Cmd) {
	before := m.composer.Value()
	if m.composer, cmd = m.composer.Update(msg); m.composer.Value() != before {
		m.suggestion = 0
		m.keepComposer()
	}
	return cmd
}

func (m *model) setComposer(text string) {
	m.composer.SetValue(plain.Text(text))
	m.suggestion = 0
}

// keepComposer saves the unsent prompt with the notebook.
func (m *model) keepComposer() {
	text := m.composer.Value()
	if isCommand(text) || isLink(text) {
		text = ""
	}
	if m.ready {
		_ = m.session.SetComposer(text) // it is still on the screen
	}
}
