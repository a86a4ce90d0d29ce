package workspace

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/journal"
	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/storage"
)

// ErrDisclosure means that the account has not accepted journal.Disclosure.
var ErrDisclosure = problem.New("disclosure", "Accept the transcript disclosure first, or work with --private.")

// transcript is the journal that one account's conversation goes to.
type transcript struct {
	*journal.Journal
	subject string
	stop    context.CancelFunc
}

// Journal lists, reads and deletes the account's transcripts, in any mode.
func (w *Workspace) Journal() (*journal.Journal, error) {
	user, err := w.Session.User()
	if err != nil {
		return nil, err
	}
	return w.journalOf(user)
}

func (w *Workspace) journalOf(user *client.User) (*journal.Journal, error) {
	return journal.Open(filepath.Join(w.config.Credentials.Dir(), "transcripts"), user)
}

// AcceptDisclosure records the account's consent. Enter comes next.
func (w *Workspace) AcceptDisclosure() error {
	j, err := w.Journal()
	if err != nil {
		return err
	}
	return j.Accept()
}

func (w *Workspace) openTranscript(user *client.User) error {
	earlier, subject := w.transcript.Load(), user.Account().Subject
	if w.config.Private || w.config.NoConversation || earlier != nil && earlier.subject == subject {
		return nil
	}
	if earlier != nil {
		earlier.stop()
		w.transcript.Store(nil)
	}
	j, err := w.journalOf(user)
	if err != nil {
		return err
	}
	if !j.Accepted() {
		return ErrDisclosure
	}
	ctx, stop := context.WithCancel(w.ctx)
	w.transcript.Store(&transcript{j, subject, stop})
	w.background.Go(func() { j.Run(ctx, func(err error) { w.report("upload", stillQueued(err)) }) })
	return nil
}

// record queues an entry before the turn goes on, so that a crash cannot lose it.
func (w *Workspace) record(entry storage.Entry) error {
	open, state := w.current()
	if t := w.transcript.Load(); t != nil && open != nil {
		return t.Observe(*state.Notebook, entry)
	}
	return nil
}

func (w *Workspace) flushTranscript(ctx context.Context) error {
	if t := w.transcript.Load(); t != nil {
		return stillQueued(t.Flush(ctx))
	}
	return nil
}

func stillQueued(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("part of the transcript is not uploaded yet: %w", err)
}
