package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/tui"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/workspace"
)

type terminalCommand struct {
	workFlags
	browserFlags
}

func (c *terminalCommand) Run(ctx context.Context, site *siteFlags) error {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return errors.New(`this needs a terminal: "aesel ask PROMPT" works without one, and --help lists the rest`)
	}
	config, err := c.config(site)
	if err != nil {
		return err
	}
	inbox := tui.NewInbox()
	config.Listen, config.Notify = inbox.Listen, inbox.Notify
	w, err := workspace.New(config)
	if err != nil {
		return err
	}
	defer w.Close()
	// The interface takes the other signals itself, and lets an editor that it has started have them.
	connected, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	home, _ := os.UserHomeDir() // the credentials needed it already
	err = tui.Run(connected, w, inbox, tui.Options{Home: home, AcceptDisclosure: c.AcceptDisclosure, OpenBrowser: c.open})
	leave(ctx, w, inbox)
	return advise(err, config.Credentials)
}

// leave finishes the work, and puts in the scrollback what is needed to come back to it.
func leave(ctx context.Context, w *workspace.Workspace, inbox *tui.Inbox) {
	slow := time.AfterFunc(time.Second, func() { fmt.Fprintln(os.Stderr, "Finishing uploads. Ctrl-C leaves now; the work is saved.") })
	finishWork(ctx, w.Finish)
	slow.Stop()
	for _, notice := range inbox.TakeNotices() {
		if notice.Problem {
			warn(errors.New(notice.Text))
		}
	}
	state := w.Session.State()
	if !w.Ready() || state.Notebook == nil || workspace.Unused(state.Notebook) {
		return
	}
	fmt.Printf("%s, revision %d\n", plain.Line(state.Notebook.File), state.Notebook.Revision)
	if published := state.Publication; published != nil && published.Current {
		fmt.Println(plain.Line(published.URL))
	}
	fmt.Printf("%q goes on from here.\n", resumeCommand(w.Mode(), state.Notebook.AutoPublish))
}

// resumeCommand repeats the flags that kept the work from being published, as they hold for one run.
func resumeCommand(mode workspace.Mode, autoPublish bool) string {
	command := "aesel --resume"
	if mode.Private {
		command += " --private"
	}
	if mode.Pro {
		command += " --pro"
	}
	if mode.Publishes() && !autoPublish {
		command += " --no-autopublish"
	}
	return command
}
