package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/workspace"
)

type command struct {
	name, arguments, help string
	run                   func(m *model, argument string) tea.Cmd
}

// Commands that work before a piece is open.
var withoutPiece = []string{"/help", "/login", "/logout", "/whoami", "/handle", "/quit"}

// commands is a function because /help is one of them.
func commands() []command {
	return []command{
		{"/help", "", "Commands and keys", (*model).help},
		{"/new", "[FILE]", "Start a piece, or open a file", (*model).newPiece},
		{"/resume", "[WORDS]", "Open an earlier notebook", (*model).resume},
		{"/edit", "", "Open the piece in your editor", (*model).edit},
		{"/history", "", "List revisions, and go back to one", (*model).showHistory},
		{"/diff", "[N]", "Show what a revision changed", (*model).diff},
		{"/restore", "N", "Go back to a revision; later ones are kept", (*model).restore},
		{"/export", "[FILE]", "Write the notebook, for the studio to import", (*model).export},
		{"/publish", "[SLUG]", "Publish now, or move to another slug", (*model).publish},
		{"/unpublish", "", "Take the piece down", (*model).unpublish},
		{"/autopublish", "on|off", "Publish each change, or only when asked", (*model).autoPublish},
		{"/live", "[off]", "Show each save to viewers without publishing", (*model).live},
		{"/open", "", "Open the piece in your browser", (*model).open},
		{"/qr", "", "Show the piece's address as a QR code", (*model).showQR},
		{"/backend", "[NAME]", "Choose who answers", (*model).backend},
		{"/model", "[ID]", "Choose the model", (*model).chooseModel},
		{"/credits", "", "Show the balance", (*model).credits},
		{"/budget", "N", "Set the most that one turn may cost", (*model).budget},
		{"/transcript", "list|show|delete", "Read or delete what was uploaded", (*model).transcript},
		{"/whoami", "", "Show the account", (*model).whoami},
		{"/handle", "NAME", "Take a handle, or change yours", (*model).handle},
		{"/login", "[LINK]", "Sign in", (*model).login},
		{"/logout", "", "Sign out", (*model).logout},
		{"/quit", "", "Finish publishing, and leave", func(*model, string) tea.Cmd { return tea.Quit }},
	}
}

const keysHelp = `Enter	Send
Ctrl-J, Alt-Enter	New line
Ctrl-C, Esc	Stop the turn; Ctrl-C twice at rest leaves
↑ ↓, PgUp, PgDn	Scroll
Ctrl-P, Ctrl-N	Earlier prompts`

// isCommand lets a prompt begin with a comment or a path.
func isCommand(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	name, slashed := strings.CutPrefix(word, "/")
	return slashed && !strings.ContainsAny(name, "/*.\n")
}

func (c command) usage() string { return strings.TrimSpace(c.name + " " + c.arguments) }

func findCommand(name string) (command, bool) {
	all := commands()
	at := slices.IndexFunc(all, func(each command) bool { return each.name == name })
	if at < 0 {
		return command{}, false
	}
	return all[at], true
}

func (m *model) runCommand(text string) tea.Cmd {
	name, argument, _ := strings.Cut(text, " ")
	if name = strings.ToLower(name); name == "/exit" {
		name = "/quit"
	}
	chosen, known := findCommand(name)
	switch {
	case !known:
		return m.tell("", fmt.Errorf("there is no command %s; /help lists them", name))
	case !m.ready && !slices.Contains(withoutPiece, name):
		return m.tell("", workspace.ErrNotReady)
	}
	return chosen.run(m, strings.TrimSpace(argument))
}

// misused says how a command is written.
func (m *model) misused(name string) tea.Cmd {
	chosen, _ := findCommand(name)
	return m.tell("", fmt.Errorf("write it as %s", chosen.usage()))
}

// suggestions are the commands that begin with what is in the composer.
func (m *model) suggestions() []command {
	typed := strings.ToLower(m.composer.Value())
	if !isCommand(typed) || strings.Contains(typed, " ") {
		return nil
	}
	return slices.DeleteFunc(commands(), func(each command) bool { return !strings.HasPrefix(each.name, typed) })
}

func (m *model) help(string) tea.Cmd {
	var rows []string
	for _, each := range commands() {
		rows = append(rows, each.usage()+"\t"+each.help)
	}
	m.conversation.addFromTop(tableItem, keysHelp+"\n\n"+strings.Join(rows, "\n"))
	return nil
}
