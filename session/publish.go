package session

import (
	"context"
	"slices"
	"time"

	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/examples"
	"github.com/aesthetic-computer/aesel/session/piece"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/storage"
)

var (
	errNeverPublish = problem.New("publishing_off", "Nothing is published in this mode.")
	errBadSlug      = problem.New("bad_slug", "A slug has 1 to 100 letters, digits, _ and -.")
	errUntouched    = problem.New("untouched", "This is still the starter. Change it first, then publish.")
)

// publishing is the state of the open notebook's uploads.
type publishing struct {
	active   int
	lastAt   time.Time
	problem  *problem.Problem
	failedOn string // the source hash that failed; it is not tried again unasked
	planner  alarm
	resting  bool // a file's notebook has not changed since it was opened
}

func (p *publishing) forget() {
	p.planner.stop()
	p.problem, p.failedOn = nil, ""
}

// Publish puts the revision that is current now at its public address, and proves it by reading it back.
// With replace, it may overwrite a piece that another notebook has published there.
func (s *Session) Publish(ctx context.Context, replace bool) error {
	var out release
	err := s.update(func(d *desk) error {
		s.commitDraft(d)
		if err := s.publishable(d); err != nil {
			return err
		}
		out = s.currentRelease(d)
		out.replace = replace
		d.publishing.active++
		return nil
	})
	if err != nil {
		return err
	}
	return s.publish(ctx, out, func(out *release, at address) error {
		if at.receipt != nil && at.receipt.Revision > out.revision && at.receipt.Revision <= out.notebook.Head().Version {
			return errNotDue // a later revision went out while this one waited
		}
		return nil
	})
}

func (s *Session) publishable(d *desk) error {
	switch {
	case s.config.NeverPublish:
		return errNeverPublish
	case d.untouched():
		return errUntouched
	}
	return checkSource(d.notebook.Source())
}

// untouched is true of the blank starter, and of the example that the notebook began as.
func (d *desk) untouched() bool {
	source := d.notebook.Source()
	if source == piece.Starter || d.notebook.Head().Reason == reasonStarter {
		return true
	}
	if !slices.ContainsFunc(starters(), func(each examples.Example) bool { return each.Source == source }) {
		return false // which spares reading the history
	}
	first, _ := d.notebook.SourceAt(0)
	return first == source && d.notebook.Revisions()[0].Reason == reasonStarter
}

// Unpublish removes the piece from its public address, and turns auto-publish off.
func (s *Session) Unpublish(ctx context.Context) error {
	var d *desk
	var notebook *storage.Notebook
	err := s.update(func(open *desk) error {
		d, notebook = open, open.notebook
		s.setAutoPublish(d, false)
		return nil
	})
	if err != nil {
		return err
	}
	return s.whilePublishing(ctx, d, notebook, func(ctx context.Context, at address) error {
		slugs := []string{at.slug} // an upload whose read-back failed is public without a receipt
		if at.receipt != nil {
			slugs = append(slugs, at.receipt.Slug)
		}
		for _, slug := range slices.Compact(slugs) {
			if err := at.user.Unpublish(ctx, slug, notebook.ID()); err != nil {
				return err
			}
		}
		s.record(d, notebook, func(settings *storage.Settings) {
			settings.Receipt = nil
			d.publishing.forget()
		})
		return nil
	})
}

// SetSlug chooses the last part of the piece's address. A published piece moves at its next publish.
func (s *Session) SetSlug(ctx context.Context, slug string) error {
	if !piece.ValidSlug(slug) {
		return errBadSlug
	}
	var d *desk
	var notebook *storage.Notebook
	at, err := read(s, func(open *desk) (address, error) {
		d, notebook = open, open.notebook
		return d.addressOf(notebook), nil
	})
	if err != nil || slug == at.slug {
		return err
	}
	if !at.holds(slug) {
		_, taken, err := s.client.PublicSource(ctx, at.user.Account().Handle, slug)
		if err != nil {
			return err
		}
		if taken {
			return client.SlugTaken(slug)
		}
	}
	return s.update(func(open *desk) error {
		if open != d {
			return client.ErrAccountChanged
		}
		notebook.Update(func(settings *storage.Settings) { settings.Slug = slug })
		d.publishing.forget()
		s.save(d)
		return nil
	})
}
