package tui

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/workspace"
	"github.com/aesthetic-computer/aesel/session"
)

// Inbox gathers what a workspace reports, so that a fast stream neither waits for the screen nor redraws
// it for every word.
type Inbox struct {
	arrived chan struct{}

	mu      sync.Mutex
	notices []workspace.Notice
	writing []byte // the source that the model is writing now
}

// NewInbox makes an empty Inbox.
func NewInbox() *Inbox { return &Inbox{arrived: make(chan struct{}, 1)} }

// Listen is for workspace.Config.
func (in *Inbox) Listen(event session.Event) {
	in.change(func() {
		if event.Start || event.Type == session.EntryEvent {
			in.writing = nil
		}
		if event.Type == session.WritingEvent {
			in.writing = append(in.writing, event.Text...)
		}
	})
}

// Notify is for workspace.Config.
func (in *Inbox) Notify(notice workspace.Notice) {
	in.change(func() { in.notices = append(in.notices, notice) })
}

// TakeNotices empties the inbox of its notices.
func (in *Inbox) TakeNotices() (notices []workspace.Notice) {
	in.mu.Lock()
	defer in.mu.Unlock()
	notices, in.notices = in.notices, nil
	return notices
}

func (in *Inbox) written() string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return string(in.writing)
}

func (in *Inbox) change(apply func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	apply()
	select {
	case in.arrived <- struct{}{}:
	default:
	}
}

type newsMsg struct{}

// await rests for pause, then waits for news.
func (in *Inbox) await(ctx context.Context, pause time.Duration) tea.Cmd {
	return func() tea.Msg {
		time.Sleep(pause)
		select {
		case <-in.arrived:
			return newsMsg{}
		case <-ctx.Done():
			return nil
		}
	}
}
