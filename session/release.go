package session

import (
	"context"
	"errors"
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

// release is one revision on its way out.
type release struct {
	desk     *desk
	notebook *storage.Notebook
	revision int
	source   string
	hash     string
	frame    preview.Identity // the load that shows it, if one does
	replace  bool
}

// currentRelease is of the open notebook's current revision.
func (s *Session) currentRelease(d *desk) release {
	out := release{desk: d, notebook: d.notebook, revision: d.notebook.Head().Version, source: d.notebook.Source(), hash: d.sourceHash()}
	if s.stage.expected.SourceHash == out.hash {
		out.frame = s.stage.expected
	}
	return out
}

// address is where a notebook publishes, and what it has there.
type address struct {
	user    *client.User
	slug    string
	receipt *storage.Receipt
	// renamable is true when nobody relies on the slug yet, so that another will do.
	renamable bool
}

func (d *desk) addressOf(notebook *storage.Notebook) address {
	settings := notebook.Settings()
	return address{d.user, settings.Slug, settings.Receipt, settings.Receipt == nil && settings.File == ""}
}

// holds reports whether the notebook has published at a slug.
func (at address) holds(slug string) bool { return at.receipt != nil && at.receipt.Slug == slug }

// errNotDue is how an upload that was planned, and is no longer wanted, ends.
var errNotDue = errors.New("the upload is no longer wanted")

// publish sends a release that its caller has counted as active. Once it is its turn, confirm has the
// last word, under the lock.
func (s *Session) publish(ctx context.Context, out release, confirm func(*release, address) error) error {
	d := out.desk
	err := s.whilePublishing(ctx, d, out.notebook, func(ctx context.Context, at address) (err error) {
		if s.locked(func() { err = confirm(&out, at) }); err != nil {
			return err
		}
		return s.send(ctx, out, at)
	})
	s.lock()
	defer s.unlock()
	defer s.changed()
	d.publishing.active--
	if errors.Is(err, errNotDue) {
		return nil
	}
	if d.notebook == out.notebook {
		d.publishing.forget()
		if err != nil {
			d.publishing.problem, d.publishing.failedOn = problem.Of(err), out.hash
		}
	}
	return err
}

// whilePublishing passes the gate, and does work when no other window is publishing the notebook.
func (s *Session) whilePublishing(ctx context.Context, d *desk, notebook *storage.Notebook, work func(context.Context, address) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.ctx, cancel)()
	unlock, err := s.config.Locks.Acquire(ctx, "aesel.publish."+notebook.ID())
	if err != nil {
		return err
	}
	defer unlock()
	verified, err := s.verify(ctx)
	if err != nil {
		return err
	}
	if verified != d {
		return client.ErrAccountChanged
	}
	var at address
	s.locked(func() {
		s.refresh(notebook)
		at = d.addressOf(notebook)
	})
	return s.recheck(ctx, work(ctx, at))
}

// send makes a release public and writes its receipt. Wherever it fails, the notebook's slug and
// receipt between them still name all that is public, so that Unpublish finds it.
func (s *Session) send(ctx context.Context, out release, at address) error {
	slug, uploaded, err := out.upload(ctx, at)
	if err == nil && at.receipt != nil && !at.holds(slug) && s.client.Server().Has("pieces") {
		err = at.user.Unpublish(ctx, at.receipt.Slug, out.notebook.ID()) // the piece has moved
	}
	s.record(out.desk, out.notebook, func(settings *storage.Settings) {
		if settings.Slug == at.slug {
			settings.Slug = slug
		}
		if err == nil {
			out.desk.publishing.lastAt = time.Now()
			settings.Receipt = &storage.Receipt{
				Owner: at.user.Account().Handle, Slug: slug, URL: at.user.PieceURL(slug),
				SourceHash: out.hash, Revision: out.revision,
			}
		}
	})
	if uploaded {
		s.sendLinkImage(ctx, out, at.user, slug)
	}
	return err
}

// record saves what the server has done for a notebook, which need no longer be open. It takes the lock.
func (s *Session) record(d *desk, notebook *storage.Notebook, change func(*storage.Settings)) {
	s.lock()
	defer s.unlock()
	if s.desk == d {
		notebook.Update(change)
		s.save(d)
		s.changed()
	}
}

// upload never sends the same bytes twice, and never takes a slug that is in use. It gives the slug that
// it tried last.
func (out release) upload(ctx context.Context, at address) (slug string, uploaded bool, err error) {
	upload := client.Upload{Slug: at.slug, Source: out.source, NotebookID: out.notebook.ID(), Replace: out.replace, Ours: at.holds(at.slug)}
	if upload.Ours && at.receipt.SourceHash == out.hash {
		if public, err := at.user.IsPublic(ctx, at.slug, out.source); public || err != nil {
			return at.slug, false, err
		}
	}
	for attempt := 1; ; attempt++ {
		err = at.user.Publish(ctx, upload)
		if !problem.Is(err, "slug_taken") || !at.renamable || attempt == slugAttempts {
			return upload.Slug, err == nil, err
		}
		upload.Slug = piece.NewSlug()
	}
}

// sendLinkImage is a nicety: the piece is public whether or not it works.
func (s *Session) sendLinkImage(ctx context.Context, out release, user *client.User, slug string) {
	if frame := s.certifiedFrame(ctx, out.frame); frame != nil {
		if png, err := frame.Shrink(linkImageSide).PNG(); err == nil {
			_ = user.SetImage(ctx, slug, out.hash, png)
		}
	}
}
