package tui

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize"

	"github.com/aesthetic-computer/aesel/session/hosted"
)

func (m *model) whoami(string) tea.Cmd {
	if m.state.Handle == nil {
		return m.tell("Not signed in to "+m.site()+".", nil)
	}
	return m.tell("@"+*m.state.Handle+" at "+m.site(), nil)
}

func (m *model) handle(name string) tea.Cmd {
	if name == "" {
		return m.misused("/handle")
	}
	return m.claimHandle(name)
}

func (m *model) credits(string) tea.Cmd {
	return m.do("Reading the balance", func(ctx context.Context) (string, error) {
		err := m.session.RefreshCredits(ctx)
		credits := m.session.State().Credits
		if credits == nil {
			return "", err
		}
		answer := fmt.Sprintf("%s of today's %s free braincells are left, and %s purchased.",
			humanize.Comma(credits.Remaining), humanize.Comma(credits.Limit), humanize.Comma(credits.Purchased))
		if credits.Held > 0 {
			answer += fmt.Sprintf(" %s more are held for work under way.", humanize.Comma(credits.Held))
		}
		if credits.TurnBudget > 0 {
			answer += fmt.Sprintf(" A turn may cost %s.", humanize.Comma(credits.TurnBudget))
		}
		return answer, err
	})
}

func (m *model) budget(argument string) tea.Cmd {
	braincells, err := strconv.ParseInt(strings.ReplaceAll(argument, ",", ""), 10, 64)
	if err != nil {
		return m.misused("/budget")
	}
	return m.do("Setting the budget", func(ctx context.Context) (string, error) {
		return fmt.Sprintf("A turn may cost %s braincells.", humanize.Comma(braincells)), m.session.SetTurnBudget(ctx, braincells)
	})
}

func (m *model) backend(id string) tea.Cmd {
	if id = strings.ToLower(id); id != "" {
		return m.tell(id+" answers from now on. The conversation is kept.", m.session.SetProvider(id))
	}
	q := &question{title: "Who answers?"}
	for i, id := range m.state.Providers {
		label := id + " · the command installed here, on your own plan"
		if id == hosted.ID {
			label = id + " · hosted, paid in braincells"
		}
		q.choices = append(q.choices, choice{label: label, take: func() tea.Cmd { return m.backend(id) }})
		if id == m.state.Notebook.Provider {
			q.selected = i
		}
	}
	m.pose(q)
	return nil
}

func (m *model) chooseModel(id string) tea.Cmd {
	notebook := m.state.Notebook
	switch {
	case id == "default":
		return m.tell("The default model answers from now on.", m.session.SetModel(""))
	case id != "":
		return m.tell(id+" answers from now on.", m.session.SetModel(id))
	case notebook.Provider != hosted.ID || len(m.state.Server.Models) == 0:
		return m.tell("The model is "+cmp.Or(notebook.Model, "the default")+". /model ID chooses another, and /model default goes back.", nil)
	}
	q := &question{title: "Which model? Prices are US dollars a million tokens, in and out."}
	for i, listed := range m.state.Server.Models {
		label := fmt.Sprintf("%s · $%.2f, $%.2f", listed.ID, listed.InputUSD, listed.OutputUSD)
		q.choices = append(q.choices, choice{label: label, take: func() tea.Cmd { return m.chooseModel(listed.ID) }})
		if listed.ID == notebook.Model {
			q.selected = i
		}
	}
	m.pose(q)
	return nil
}
