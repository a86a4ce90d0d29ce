package main

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/workspace"
	"github.com/aesthetic-computer/aesel/session"
)

// turnPrinter shows a turn as plain text: the reply on one stream, and all else on another.
type turnPrinter struct {
	reply, activity io.Writer

	mu      sync.Mutex
	midLine bool
}

func (p *turnPrinter) hear(event session.Event) {
	switch {
	case event.Type == session.DeltaEvent && event.Text != "":
		p.mu.Lock()
		defer p.mu.Unlock()
		fmt.Fprint(p.reply, plain.Text(event.Text))
		p.midLine = !strings.HasSuffix(event.Text, "\n")
	case event.Type != session.EntryEvent:
	case event.Entry.Role == "assistant":
		p.endReply()
	case event.Entry.Role == "tool":
		p.note(event.Entry.Text)
	case event.Entry.Code == "piece_failed": // any other error ends the turn, and is printed then
		p.note(event.Entry.Text)
	}
}

func (p *turnPrinter) notify(notice workspace.Notice) { p.note(notice.Text) }

func (p *turnPrinter) note(text string) {
	p.endReply()
	fmt.Fprintln(p.activity, "·", plain.Text(text))
}

func (p *turnPrinter) endReply() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.midLine {
		fmt.Fprintln(p.reply)
	}
	p.midLine = false
}
