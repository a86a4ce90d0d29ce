package tui

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/credentials"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/journal"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/workspace"
	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/examples"
	"github.com/aesthetic-computer/aesel/session/problem"
)

func (m *model) site() string { return m.workspace.Credentials().Site() }

// enter takes the person as far towards an open piece as it can, and says what is missing.
func (m *model) enter() tea.Cmd {
	return m.start(&m.job, "Connecting to "+m.site(), m.workspace.Enter, func(err error) tea.Cmd {
		m.ready = false // so that a failure is not taken for a sign-in that has just run out
		switch {
		case err == nil:
			m.entered = true
		case errors.Is(err, workspace.ErrDisclosure):
			return m.disclose()
		case problem.Is(err, "signed_out") && m.workspace.Credentials().Overridden():
			return m.quitWith(err)
		case problem.Is(err, "signed_out"):
			m.conversation.add(answerItem, "Sign in to "+m.site()+" to begin.\n"+
				`Press Enter to do that in your browser, or paste a one-time link from "aesel admin link".`)
		case problem.Is(err, "no_handle"):
			m.conversation.add(answerItem, "Pick a handle. Your pieces are published under it.")
		case m.session.State().Account == session.Ready && !m.entered:
			return m.quitWith(err) // the command line named something that cannot be opened
		default:
			m.tell("", err)
			m.conversation.add(noteItem, `Press Enter to try again. "aesel serve" starts a server here, and --site names another.`)
		}
		return nil
	})
}

func (m *model) quitWith(err error) tea.Cmd {
	m.fatal = err
	return tea.Quit
}

// enterAfter shows a step's failure, or goes on from it.
func (m *model) enterAfter(err error) tea.Cmd {
	if err != nil {
		return m.tell("", err)
	}
	return m.enter()
}

func (m *model) disclose() tea.Cmd {
	accept := func() tea.Cmd { return m.enterAfter(m.workspace.AcceptDisclosure()) }
	if m.options.AcceptDisclosure {
		m.options.AcceptDisclosure = false // it speaks for one account
		return accept()
	}
	m.conversation.addFromTop(answerItem, strings.ReplaceAll(journal.Disclosure, "\n", " "))
	leave := func() tea.Cmd {
		return m.quitWith(errors.New("nothing was sent; --private works without a transcript"))
	}
	m.question = &question{title: "Upload transcripts?", escape: leave, choices: []choice{
		{"y", "Yes, I accept", accept},
		{"n", "No, leave", leave},
	}, selected: 1}
	return nil
}

// passGate uses what was typed while no piece is open. It reports whether the text is spent.
func (m *model) passGate(text string) (cmd tea.Cmd, spent bool) {
	switch {
	case m.state.Account == session.SignedOut:
		return m.login(""), false
	case m.state.Account == session.NeedsHandle && text != "":
		return m.claimHandle(text), true
	}
	return m.enter(), false
}

// isLink keeps a pasted sign-in link from being saved, or sent to a model.
func isLink(text string) bool {
	return strings.HasPrefix(text, "http") && strings.Contains(text, "/link?token=") && len(strings.Fields(text)) == 1
}

func (m *model) login(link string) tea.Cmd {
	how := credentials.Login{Link: link, Show: func(address, short string) {
		m.inbox.Notify(workspace.Notice{Text: "Sign in at " + short})
		m.options.OpenBrowser(address)
	}}
	cmd := m.start(&m.job, "Waiting for the sign-in", func(ctx context.Context) error { return m.workspace.Login(ctx, how) }, m.enterAfter)
	m.job.yields = link == ""
	return cmd
}

func (m *model) logout(string) tea.Cmd {
	return m.start(&m.job, "Signing out", m.workspace.Logout, func(err error) tea.Cmd {
		if m.session.State().Account == session.SignedOut {
			m.ready, m.shownID = false, ""
			m.conversation.reset()
			m.tell("Signed out. Your notebooks are kept. Press Enter to sign in again.", nil)
		}
		return m.tell("", err)
	})
}

func (m *model) claimHandle(handle string) tea.Cmd {
	return m.start(&m.job, "Taking the handle", func(ctx context.Context) error { return m.session.ClaimHandle(ctx, handle) }, m.enterAfter)
}

// showNotebook begins the conversation afresh, and says where the piece is and who will see it.
func (m *model) showNotebook() {
	notebook := m.state.Notebook
	m.shownID, m.publishProblem, m.publishedAt = notebook.ID, nil, m.workspace.Address(m.state)
	m.conversation.reset()
	m.conversation.entries = m.session.Entries()
	if m.composer.Value() == "" {
		m.setComposer(notebook.Composer)
	}
	if notebook.Turns == 0 {
		m.conversation.add(logoItem, "")
	}
	if notebook.Turns == 0 && notebook.Revision == 0 {
		m.conversation.add(answerItem, "Describe a piece, such as “"+strings.ToLower(examples.All()[0].Prompt)+"”.")
	}
	m.conversation.add(noteItem, "The piece is "+m.shortPath(notebook.File)+". Save it from any editor, or /edit.")
	m.conversation.add(noteItem, m.audience())
	if m.state.Server.Scripted && notebook.Provider == "aesel" {
		m.conversation.add(noteItem, "This server's model is scripted: it plays a few examples. Give the server OPENROUTER_API_KEY, or try /backend.")
	}
	if others := len(m.state.Notebooks) - 1; others > 0 && notebook.Turns == 0 {
		m.conversation.add(noteItem, "/resume opens an earlier notebook.")
	}
}

func (m *model) audience() string {
	switch mode := m.workspace.Mode(); {
	case mode.Private:
		return "Private: nothing is published, and no transcript is uploaded."
	case mode.Pro:
		return "Pro: nothing is published."
	case m.state.Notebook.AutoPublish:
		return fmt.Sprintf("Each change goes public as @%s/%s. /autopublish off stops that.", *m.state.Handle, m.state.Notebook.Slug)
	}
	return "Auto-publish is off. /publish makes the piece public."
}

func (m *model) shortPath(path string) string {
	if inside, found := strings.CutPrefix(path, m.options.Home+string(filepath.Separator)); found && m.options.Home != "" {
		return filepath.Join("~", inside)
	}
	return path
}
