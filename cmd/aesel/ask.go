package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/journal"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/workspace"
	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// maxPromptBytes is above any prompt that a session takes, so it is the session that names the limit.
const maxPromptBytes = 1 << 20

type askCommand struct {
	Prompt string `arg:"" help:"What to make or change; - reads it from standard input."`
	workFlags
	replaceFlag
}

// Run succeeds when the turn completes. The reply and the piece's address go to standard output.
func (c *askCommand) Run(ctx context.Context, site *siteFlags) error {
	if c.Prompt == "-" {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, maxPromptBytes))
		if err != nil {
			return err
		}
		c.Prompt = string(text)
	}
	config, err := c.config(site)
	if err != nil {
		return err
	}
	out, changes := &turnPrinter{reply: os.Stdout, activity: os.Stderr}, make(chan struct{}, 1)
	config.Notify = out.notify
	config.Listen = func(event session.Event) {
		out.hear(event)
		select {
		case changes <- struct{}{}:
		default:
		}
	}
	w, err := workspace.New(config)
	if err != nil {
		return err
	}
	defer w.Close()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a reader that stops early must not cut the turn short
	turnCtx, endTurn := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer endTurn()
	if err := c.enter(turnCtx, w); err != nil {
		return advise(err, config.Credentials)
	}
	go answerApprovals(turnCtx, w.Session, changes, out)
	began, err := w.Ask(turnCtx, c.Prompt)
	out.endReply()
	if began {
		c.finish(ctx, w, out)
	}
	return advise(err, config.Credentials)
}

func (c *askCommand) enter(ctx context.Context, w *workspace.Workspace) error {
	err := w.Enter(ctx)
	if !errors.Is(err, workspace.ErrDisclosure) {
		return err
	}
	fmt.Fprintf(os.Stderr, "%s\n\n", journal.Disclosure)
	if !c.AcceptDisclosure && !agree(ctx, "Accept?") {
		return errors.New("nothing was sent: accept the disclosure with --accept-disclosure, or work with --private")
	}
	if err := w.AcceptDisclosure(); err != nil {
		return err
	}
	return w.Enter(ctx)
}

// answerApprovals asks the person, and declines when nobody is there.
func answerApprovals(ctx context.Context, s *session.Session, changes <-chan struct{}, out *turnPrinter) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-changes:
		}
		for _, approval := range s.State().Approvals {
			out.note(approval.Title + "\n" + approval.Detail)
			decision := provider.Accept
			if !agree(ctx, "Allow this once?") {
				decision = provider.Decline
				out.note("Declined.")
			}
			_ = s.RespondToApproval(approval.ID, decision) // the turn may have ended meanwhile
		}
	}
}

func (c *askCommand) finish(ctx context.Context, w *workspace.Workspace, out *turnPrinter) {
	finishWork(ctx, func(ctx context.Context) error { return c.mendTakenSlug(ctx, w, w.Finish(ctx)) })
	state := w.Session.State()
	if state.Notebook == nil {
		return
	}
	summary := fmt.Sprintf("%s, revision %d", state.Notebook.File, state.Notebook.Revision)
	if cost := workspace.LastPrompt(w.Session.Entries()).Cost; cost != nil {
		summary += fmt.Sprintf(", %d braincells", *cost)
	}
	out.note(summary)
	if state.Publication != nil && state.Publication.Current {
		fmt.Println(plain.Line(state.Publication.URL))
	}
}
