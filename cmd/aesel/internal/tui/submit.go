package tui

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/workspace"
)

func (m *model) submit() tea.Cmd {
	text := strings.TrimSpace(m.composer.Value())
	if suggested := m.suggestions(); len(suggested) > 0 {
		text = suggested[m.suggestion].name
	}
	if isLink(text) {
		text = "/login " + text
	}
	m.conversation.follow()
	if !m.ready && m.job == nil && m.question == nil && !isCommand(text) {
		cmd, spent := m.passGate(text)
		if spent {
			m.setComposer("")
		}
		return cmd
	}
	if text == "" {
		return nil
	}
	if m.job != nil && m.job.yields {
		m.job.cancel()
	}
	if !strings.HasPrefix(text, "/login") {
		m.history = append(m.history, text)
	}
	m.queued = append(m.queued, text)
	m.setComposer("")
	return nil
}

// runQueued starts the next thing that was typed. A prompt waits for the turn before it; a command does not.
func (m *model) runQueued() tea.Cmd {
	var cmds []tea.Cmd
	for at := 0; at < len(m.queued) && m.job == nil && m.question == nil; {
		text := m.queued[at]
		if m.turn != nil && !isCommand(text) {
			at++
			continue
		}
		m.queued = append(m.queued[:at], m.queued[at+1:]...)
		if isCommand(text) {
			cmds = append(cmds, m.runCommand(text))
		} else {
			cmds = append(cmds, m.ask(text))
		}
	}
	return tea.Batch(cmds...)
}

// unqueue gives back to the composer a prompt that was not sent, and those that were waiting behind it.
func (m *model) unqueue(unsent string) {
	var prompts []string
	for _, text := range append(append([]string{unsent}, m.queued...), m.composer.Value()) {
		if text != "" && !isCommand(text) {
			prompts = append(prompts, text)
		}
	}
	if m.queued = nil; len(prompts) > 0 {
		m.setComposer(strings.Join(prompts, "\n"))
		m.keepComposer()
	}
}

func (m *model) ask(text string) tea.Cmd {
	var began bool
	return m.start(&m.turn, "Working", func(ctx context.Context) (err error) {
		began, err = m.workspace.Ask(ctx, text)
		return err
	}, func(err error) tea.Cmd {
		switch {
		case err == nil:
		case began:
			m.unqueue("") // the conversation says what happened
		case errors.Is(err, workspace.ErrInterrupted):
			m.unqueue(text)
		default:
			m.unqueue(text)
			m.tell("", err)
		}
		return nil
	})
}
