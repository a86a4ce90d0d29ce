package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/piece"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/storage"
)

const (
	slugAttempts  = 5
	linkImageSide = 600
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

// release is one revision on its way out.
type release struct {
	client.Upload
	user     *client.User
	notebook *storage.Notebook
	revision int
	earlier  *storage.Receipt
	// renamable is true when nobody relies on the slug yet, so that another will do.
	renamable bool
	frame     preview.Identity
}

// Publish puts the current revision at its public address, and proves it by reading it back. With
// replace, it may overwrite a piece that another notebook has published there.
func (s *Session) Publish(ctx context.Context, replace bool) error {
	var d *desk
	var notebook *storage.Notebook
	err := s.update(func(open *desk) error {
		d, notebook = open, open.notebook
		s.commitDraft(d)
		if err := s.publishable(d); err != nil {
			return err
		}
		d.publishing.active++
		return nil
	})
	if err != nil {
		return err
	}
	return s.publish(ctx, d, notebook, func(out *release) error {
		out.Replace = replace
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

func (d *desk) untouched() bool {
	return d.notebook.Source() == piece.Starter || d.notebook.Head().Reason == reasonStarter
}

// errNotDue is how an upload that was planned, and is no longer wanted, ends.
var errNotDue = errors.New("the upload is no longer wanted")

// publish uploads the notebook's current revision. Its caller has counted it as active. confirm has the
// last word, under the lock, once the revision is known.
func (s *Session) publish(ctx context.Context, d *desk, notebook *storage.Notebook, confirm func(*release) error) error {
	hash, _ := read(s, func(d *desk) (string, error) { return d.sourceHash(), nil })
	err := s.whilePublishing(ctx, d, notebook, func(ctx context.Context) error {
		out, err := read(s, func(open *desk) (release, error) {
			if open != d {
				return release{}, client.ErrAccountChanged
			}
			s.refresh(d)
			out := s.releaseOf(d, notebook)
			return out, confirm(&out)
		})
		if err != nil {
			return err
		}
		hash = preview.Hash(out.Source)
		return s.send(ctx, d, out)
	})
	if errors.Is(err, errNotDue) {
		err = nil
	}
	s.lock()
	defer s.unlock()
	d.publishing.active--
	if d.notebook == notebook {
		d.publishing.forget()
		if err != nil {
			d.publishing.problem, d.publishing.failedOn = problem.Of(err), hash
		}
	}
	s.changed()
	return err
}

// whilePublishing passes the gate, and does work when no other window is publishing the notebook.
func (s *Session) whilePublishing(ctx context.Context, d *desk, notebook *storage.Notebook, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.ctx, cancel)()
	unlock, err := s.config.Locks.Acquire(ctx, "aesel.publish."+notebook.ID())
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := s.verify(ctx); err != nil {
		return err
	}
	return s.recheck(ctx, work(ctx))
}

func (s *Session) releaseOf(d *desk, notebook *storage.Notebook) release {
	settings := notebook.Settings()
	out := release{
		Upload:    client.Upload{Slug: settings.Slug, Source: notebook.Source(), NotebookID: notebook.ID()},
		user:      d.user,
		notebook:  notebook,
		revision:  notebook.Head().Version,
		earlier:   settings.Receipt,
		renamable: settings.Receipt == nil && settings.File == "",
	}
	out.Ours = out.earlier != nil && out.earlier.Slug == out.Slug
	if shown := s.stage.expected; shown.SessionID == notebook.ID() && shown.SourceHash == preview.Hash(out.Source) {
		out.frame = shown
	}
	return out
}

// send makes a release public and writes its receipt.
func (s *Session) send(ctx context.Context, d *desk, out release) error {
	hash, asked := preview.Hash(out.Source), out.Slug
	uploaded, err := out.upload(ctx, hash)
	if err != nil {
		return err
	}
	s.locked(func() {
		if !s.keeps(d, out.notebook) {
			return
		}
		out.notebook.Update(func(settings *storage.Settings) {
			if settings.Slug == asked {
				settings.Slug = out.Slug
			}
			settings.Receipt = &storage.Receipt{
				Owner: out.user.Account().Handle, Slug: out.Slug, URL: out.user.PieceURL(out.Slug),
				SourceHash: hash, Revision: out.revision,
			}
		})
		s.save(d)
		d.publishing.lastAt = time.Now()
		s.changed()
	})
	if uploaded {
		s.sendLinkImage(ctx, out, hash)
	}
	if out.earlier != nil && out.earlier.Slug != out.Slug && s.client.Server().Has("pieces") {
		return out.user.Unpublish(ctx, out.earlier.Slug, out.NotebookID) // the piece has moved
	}
	return nil
}

// upload never sends the same bytes twice, and never takes a slug that is in use.
func (out *release) upload(ctx context.Context, hash string) (uploaded bool, err error) {
	if out.Ours && out.earlier.SourceHash == hash {
		if public, err := out.user.IsPublic(ctx, out.Slug, out.Source); public || err != nil {
			return false, err
		}
	}
	for attempt := 1; ; attempt++ {
		err = out.user.Publish(ctx, out.Upload)
		if !problem.Is(err, "slug_taken") || !out.renamable || attempt == slugAttempts {
			return err == nil, err
		}
		out.Slug = piece.NewSlug()
	}
}

// sendLinkImage is a nicety: the piece is public whether or not it works.
func (s *Session) sendLinkImage(ctx context.Context, out release, hash string) {
	if frame := s.certifiedFrame(ctx, out.frame); frame != nil {
		if png, err := frame.Shrink(linkImageSide).PNG(); err == nil {
			_ = out.user.SetImage(ctx, out.Slug, hash, png)
		}
	}
}

// Unpublish removes the piece from its public address, and turns auto-publish off.
func (s *Session) Unpublish(ctx context.Context) error {
	if err := s.SetAutoPublish(false); err != nil {
		return err
	}
	var d *desk
	notebook, err := read(s, func(open *desk) (*storage.Notebook, error) {
		d = open
		return d.notebook, nil
	})
	if err != nil {
		return err
	}
	return s.whilePublishing(ctx, d, notebook, func(ctx context.Context) error {
		var out release
		s.locked(func() { out = s.releaseOf(d, notebook) })
		// An upload whose read-back failed is public without a receipt.
		slugs := []string{out.Slug}
		if out.earlier != nil {
			slugs = append(slugs, out.earlier.Slug)
		}
		for _, slug := range slices.Compact(slugs) {
			if err := out.user.Unpublish(ctx, slug, out.NotebookID); err != nil {
				return err
			}
		}
		s.lock()
		defer s.unlock()
		if s.keeps(d, notebook) {
			notebook.Update(func(settings *storage.Settings) { settings.Receipt = nil })
			d.publishing.forget()
			s.save(d)
			s.changed()
		}
		return nil
	})
}

// SetSlug chooses the last part of the piece's address. A published piece moves at its next publish.
func (s *Session) SetSlug(ctx context.Context, slug string) error {
	if !piece.ValidSlug(slug) {
		return errBadSlug
	}
	var d *desk
	out, err := read(s, func(open *desk) (release, error) {
		d = open
		return s.releaseOf(d, d.notebook), nil
	})
	if err != nil || slug == out.Slug {
		return err
	}
	if out.earlier == nil || out.earlier.Slug != slug {
		_, taken, err := s.client.PublicSource(ctx, out.user.Account().Handle, slug)
		if err != nil {
			return err
		}
		if taken {
			return client.SlugTaken(slug)
		}
	}
	return s.update(func(*desk) error {
		if !s.keeps(d, out.notebook) {
			return client.ErrAccountChanged
		}
		out.notebook.Update(func(settings *storage.Settings) { settings.Slug = slug })
		d.publishing.forget()
		s.save(d)
		return nil
	})
}
