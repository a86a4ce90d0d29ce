package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/storage"
)

// saveDelay is how long keystrokes and streamed text may wait to be saved.
const saveDelay = 400 * time.Millisecond

// desk is everything that belongs to one signed-in account. Work under way holds its own desk, so what
// finishes late can never land in another account.
type desk struct {
	ctx     context.Context
	cancel  context.CancelFunc
	user    *client.User
	library *storage.Library
	credits *client.Credits
	listed  []storage.Summary // nil when it must be read again; the open notebook's row may be stale

	notebook   *storage.Notebook
	hashed     struct{ source, hash string }
	typing     typing
	publishing publishing

	saver       alarm
	saveProblem *problem.Problem
}

func (s *Session) openDesk(account client.Account) {
	library := s.libraries[account.Subject]
	if library == nil {
		library = storage.Open(s.config.Store, account.Subject, storage.Options{})
		s.libraries[account.Subject] = library
	}
	d := &desk{user: s.client.As(account), library: library}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	s.desk = d
	_, legacyErr := library.ImportLegacy()
	s.openLatest(d)
	if d.saveProblem == nil {
		d.saveProblem = storageProblem(legacyErr)
	}
	go s.RefreshCredits(d.ctx) //nolint:errcheck // the balance stays unknown, and the next turn reads it again
}

func (s *Session) closeDesk() {
	d := s.desk
	if d == nil {
		return
	}
	if s.turn != nil {
		s.endTurn(s.turn, context.Canceled)
	}
	s.leaveNotebook(d)
	d.cancel()
	s.desk = nil
	s.clearStage()
	s.emit(Event{Type: EntriesEvent})
}

// sourceHash is the SHA-256 of the current revision.
func (d *desk) sourceHash() string {
	if source := d.notebook.Source(); d.hashed.hash == "" || d.hashed.source != source {
		d.hashed.source, d.hashed.hash = source, preview.Hash(source)
	}
	return d.hashed.hash
}

// Save writes what is waiting to be saved. A host calls it when its page is about to go.
func (s *Session) Save() error {
	_, err := read(s, func(d *desk) (any, error) {
		s.save(d)
		s.changed()
		if d.saveProblem != nil {
			return nil, d.saveProblem
		}
		return nil, nil
	})
	return err
}

// save never loses work: what the store refuses stays in memory, and the state says so.
func (s *Session) save(d *desk) {
	d.saver.stop()
	s.followHead(d, func() { d.saveProblem = storageProblem(d.library.Save()) })
}

func (s *Session) saveSoon(d *desk) {
	if !d.saver.pending() {
		s.setAlarm(&d.saver, saveDelay, func() {
			s.save(d)
			s.changed()
		})
	}
}

// refresh takes in what other windows have saved.
func (s *Session) refresh(d *desk) {
	s.followHead(d, func() {
		// A store that cannot be read fails the next save too, which says so.
		if changed, _ := d.notebook.Refresh(); changed {
			s.emit(Event{Type: EntriesEvent})
		}
	})
}

// followHead runs a storage call that may bring in another window's revision, and shows that.
func (s *Session) followHead(d *desk, call func()) {
	version, source := d.notebook.Head().Version, d.notebook.Source()
	call()
	if s.stage.showing == ShowingCurrent && (version != d.notebook.Head().Version || source != d.notebook.Source()) {
		s.showCurrent(d)
	}
}

// StorageChanged tells the session that another window wrote a key; "" means any.
func (s *Session) StorageChanged(key string) {
	s.lock()
	defer s.unlock()
	d := s.desk
	if d == nil {
		return
	}
	id, ours := d.library.Changed(key)
	if key != "" && !ours {
		return
	}
	d.listed = nil
	if key == "" || id == d.notebook.ID() {
		s.refresh(d)
	}
	if !d.library.Saved() && !d.saver.pending() {
		s.save(d) // the other window may have made room, or left something to write again
	}
	s.changed()
}

// summaries lists the notebooks, newest first. Listing reads every key, which is too slow for each State.
func (d *desk) summaries() []storage.Summary {
	if d.listed == nil {
		d.listed, _ = d.library.List() // a store that cannot be read fails the next save too, which says so
	}
	if d.notebook == nil {
		return d.listed
	}
	open := d.notebook.Summary()
	d.listed = append(slices.DeleteFunc(d.listed, func(each storage.Summary) bool { return each.ID == open.ID }), open)
	slices.SortStableFunc(d.listed, func(a, b storage.Summary) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return d.listed
}

func storageProblem(err error) *problem.Problem {
	if refused, ok := errors.AsType[*storage.ImportError](err); ok {
		return problem.New("bad_import", "%v", refused)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, storage.ErrFull):
		return problem.New("storage_full", "Storage is full, so your latest work is only in memory. Export it, then delete a notebook to make room.")
	case errors.Is(err, storage.ErrDenied):
		return problem.New("storage_denied", "Storage is blocked here, so your work is only in memory. Export it before you leave.")
	case errors.Is(err, storage.ErrNotFound):
		return problem.New("not_found", "There is no such notebook or revision.")
	case errors.Is(err, storage.ErrDamaged):
		return problem.New("storage_damaged", "That notebook is damaged. It has been set aside, not overwritten.")
	}
	return problem.New("storage_failed", "Storage failed (%v). Export your work before you leave.", err)
}

// storageError is storageProblem as an error, which is nil for nil.
func storageError(err error) error {
	if err == nil {
		return nil
	}
	return storageProblem(err)
}
