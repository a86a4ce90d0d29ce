package tui

import (
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/aesthetic-computer/aesel/session/problem"
)

const publishing = "Publishing"

var errNoAddress = problem.New("unpublished", "The piece has no address yet. /publish gives it one.")

func (m *model) publish(slug string) tea.Cmd {
	if slug == "" || !m.workspace.Mode().Publishes() {
		return m.publishNow(false)
	}
	return m.start(&m.job, publishing, func(ctx context.Context) error { return m.workspace.SetSlug(ctx, slug) }, func(err error) tea.Cmd {
		if err != nil {
			return m.tell("", err)
		}
		return m.publishNow(false)
	})
}

func (m *model) publishNow(replace bool) tea.Cmd {
	return m.start(&m.job, publishing, func(ctx context.Context) error {
		if err := m.workspace.Sync(ctx); err != nil {
			return err
		}
		return m.session.Publish(ctx, replace)
	}, func(err error) tea.Cmd {
		state := m.session.State()
		m.publishProblem = state.PublishProblem
		switch {
		case problem.Is(err, "slug_taken") && m.question == nil:
			m.question = m.replaceQuestion()
		case err != nil:
			m.tell("", err)
		case state.Publication != nil:
			m.publishedAt = state.Publication.URL
			m.conversation.add(successItem, fmt.Sprintf("Published revision %d at %s", state.Publication.Revision, m.publishedAt))
		}
		return nil
	})
}

func (m *model) replaceQuestion() *question {
	slug := m.state.Notebook.Slug
	m.askedToReplace = m.shownID + slug
	keep := func() tea.Cmd { return m.tell("Not published. /publish SLUG gives this piece another name.", nil) }
	return &question{title: fmt.Sprintf("Another notebook is published as %q. Replace it?", slug), escape: keep, choices: []choice{
		{"y", "Yes, replace it with this piece", func() tea.Cmd {
			if m.job != nil {
				return m.tell("Something else is under way. /publish asks again.", nil)
			}
			return m.publishNow(true)
		}},
		{"n", "No, leave it", keep},
	}, selected: 1}
}

// followPublishing tells of what happens in the background: a new address, or a failure.
func (m *model) followPublishing() {
	if m.job != nil && m.job.doing == publishing {
		return
	}
	if address := m.workspace.Address(m.state); address != m.publishedAt {
		if m.publishedAt = address; address != "" {
			m.conversation.add(successItem, "Live at "+address)
		}
	}
	failed := m.state.PublishProblem
	switch {
	case failed == nil || failed == m.publishProblem:
	case failed.Code != "slug_taken":
		m.conversation.add(errorItem, "Not published: "+failed.Message+" /publish tries again.")
	case m.question != nil:
		return // it is asked once the keyboard is free
	case m.askedToReplace != m.shownID+m.state.Notebook.Slug:
		m.interject(m.replaceQuestion())
	}
	m.publishProblem = failed
}

func (m *model) unpublish(string) tea.Cmd {
	return m.do("Unpublishing", func(ctx context.Context) (string, error) {
		return "The piece is no longer public, and auto-publish is off.", m.workspace.Unpublish(ctx)
	})
}

func (m *model) autoPublish(argument string) tea.Cmd {
	switch strings.ToLower(argument) {
	case "":
		return m.tell(m.audience(), nil)
	case "on":
		return m.tell("Auto-publish is on: each change goes public.", m.workspace.SetAutoPublish(true))
	case "off":
		return m.tell("Auto-publish is off. What is public stays so until /unpublish.", m.workspace.SetAutoPublish(false))
	}
	return m.misused("/autopublish")
}

func (m *model) live(argument string) tea.Cmd {
	on, answer := true, "Each save now goes to the piece's address, where anyone can watch."
	switch argument = strings.ToLower(argument); {
	case argument == "off" && m.state.Notebook.AutoPublish:
		on, answer = false, "Saves still go live while auto-publish is on. /autopublish off stops both."
	case argument == "off":
		on, answer = false, "Saves no longer go live. The last one stays there until /unpublish."
	case argument != "" && argument != "on":
		return m.misused("/live")
	}
	return m.do("Going live", func(ctx context.Context) (string, error) { return answer, m.workspace.SetLive(ctx, on) })
}

func (m *model) open(string) tea.Cmd {
	address := m.workspace.Address(m.state)
	if address == "" {
		return m.tell("", errNoAddress)
	}
	m.options.OpenBrowser(address)
	return m.tell(address, nil)
}

func (m *model) showQR(string) tea.Cmd {
	address := m.workspace.Address(m.state)
	if address == "" {
		return m.tell("", errNoAddress)
	}
	m.conversation.add(qrItem, address)
	return nil
}
