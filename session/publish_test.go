package session_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/examples"
	"github.com/aesthetic-computer/aesel/session/piece"
)

func TestRenderedRevisionGoesOutByItself(t *testing.T) {
	inWindow(t, func(w *window) {
		w.must(w.EditSource(painting("a")))
		wait(2 * time.Second)
		state := w.State()
		w.equal("the publication", *state.Publication, session.Publication{
			URL: siteURL + "/@a/" + state.Notebook.Slug, Revision: 1, SourceHash: preview.Hash(painting("a")), Current: true,
		})
		wait(time.Hour)
		w.equal("uploads", len(w.site.uploaded()), 1)
	})
}

func TestWhatNeverGoesOutByItself(t *testing.T) {
	for name, change := range map[string]func(w *window) error{
		"the starter":        func(*window) error { return nil },
		"an example":         func(w *window) error { return w.NewPiece(examples.All()[0].Name) },
		"a piece that fails": func(w *window) error { return w.EditSource(painting("throws x")) },
		"one that fails on":  func(w *window) error { return w.EditSource(painting("later x")) },
		"one that stalls":    func(w *window) error { return w.EditSource(painting("loops x")) },
		"one never seen":     func(w *window) error { return w.EditSource(painting("hidden")) },
		"an import":          func(w *window) error { return w.Import([]byte(painting("a")), "a.mjs") },
		"half-typed work": func(w *window) error {
			w.must(w.TypeSource(painting("a")))
			wait(5 * time.Second)
			return w.TypeSource(painting("a") + "ink(")
		},
		"the starter again": func(w *window) error {
			w.must(w.EditSource(painting("throws x")))
			return w.EditSource(piece.Starter)
		},
		"with the switch off": func(w *window) error {
			w.must(w.SetAutoPublish(false))
			return w.EditSource(painting("a"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			inWindow(t, func(w *window) {
				w.must(change(w))
				wait(time.Hour)
				w.equal("grants", w.site.count("GET /presigned"), 0)
			})
		})
	}
}

func TestStarterIsRefusedByHandToo(t *testing.T) {
	inWindow(t, func(w *window) { w.refused(w.Publish(context.Background(), false), "untouched") })
}

func TestNeverPublish(t *testing.T) {
	inWindow(t, func(w *window) {
		w.must(w.EditSource(painting("a")))
		w.refused(w.Publish(context.Background(), false), "publishing_off")
		w.refused(w.SetAutoPublish(true), "publishing_off")
		w.must(w.FinishPublishing(context.Background()))
		wait(time.Hour)
		w.equal("grants", w.site.count("GET /presigned"), 0)
	}, func(config *session.Config) { config.NeverPublish = true })
}

func TestOlderUploadNeverMarksANewerDraftPublished(t *testing.T) {
	inWindow(t, func(w *window) {
		w.must(w.EditSource(painting("older")))
		w.site.intercept(func(call string) int {
			if call == "PUT /upload" {
				_ = w.EditSource(painting("hidden newer"))
			}
			return 0
		})
		w.must(w.Publish(context.Background(), false))
		publication := w.State().Publication
		w.equal("the receipt", []any{publication.Revision, publication.Current}, []any{1, false})
	})
}

func TestReadBackMustMatch(t *testing.T) {
	inWindow(t, func(w *window) {
		w.must(w.EditSource(painting("a")))
		name := "a/" + w.State().Notebook.Slug
		w.site.intercept(func(call string) int {
			if strings.HasPrefix(call, "GET /media") {
				w.site.with(func() { w.site.pieces[name] = publicPiece{source: painting("a") + " "} })
			}
			return 0
		})
		wait(time.Hour)
		state := w.State()
		w.equal("the state", []any{state.Publication == nil, state.PublishProblem.Code, len(w.site.uploaded())}, []any{true, "publish_mismatch", 1})
		w.must(w.Unpublish(context.Background()))
		w.equal("public pieces", len(w.site.pieces), 0)
	})
}

func TestTurningItOffKeepsThePieceAndUnpublishRemovesIt(t *testing.T) {
	onDevice(t, func(d *device) {
		w := d.open()
		d.must(w.EditSource(painting("a")))
		wait(time.Minute)
		d.must(w.SetAutoPublish(false))
		d.equal("after a reload", []any{d.open().State().Notebook.AutoPublish, len(d.site.pieces)}, []any{false, 1})
		d.must(w.SetAutoPublish(true))
		d.must(w.Unpublish(context.Background()))
		wait(time.Hour)
		state := w.State()
		d.equal("after unpublishing", []any{state.Notebook.AutoPublish, state.Publication == nil, len(d.site.pieces)}, []any{false, true, 0})
	})
}

func TestNewNotebookNeverTakesAnExistingSlug(t *testing.T) {
	inWindow(t, func(w *window) {
		taken := w.State().Notebook.Slug
		w.site.with(func() { w.site.pieces["a/"+taken] = publicPiece{"older work", "another"} })
		w.must(w.EditSource(painting("a")))
		wait(time.Minute)
		w.equal("the pieces", []any{w.site.pieces["a/"+taken].source, w.site.pieces["a/"+w.State().Notebook.Slug].source}, []any{"older work", painting("a")})
		w.refused(w.SetSlug(context.Background(), taken), "slug_taken")
		w.refused(w.SetSlug(context.Background(), "../x"), "bad_slug")
	})
}

func TestNewSlugMovesThePiece(t *testing.T) {
	inWindow(t, func(w *window) {
		w.must(w.EditSource(painting("a")))
		wait(time.Minute)
		w.must(w.SetSlug(context.Background(), "moved"))
		wait(time.Minute)
		w.equal("the pieces", []any{len(w.site.pieces), w.State().Publication.URL}, []any{1, siteURL + "/@a/moved"})
	})
}

func TestHostWithoutAPreviewIsPaced(t *testing.T) {
	inWindow(t, func(w *window) {
		uploadsAfter := func(duration time.Duration, want int) {
			t.Helper()
			wait(duration)
			w.equal("uploads", len(w.site.uploaded()), want)
		}
		w.must(w.EditSource(painting("a")))
		uploadsAfter(2400*time.Millisecond, 0)
		uploadsAfter(100*time.Millisecond, 1)
		w.must(w.EditSource(painting("b")))
		uploadsAfter(11900*time.Millisecond, 1)
		uploadsAfter(100*time.Millisecond, 2)

		w.must(w.EditSource(painting("c")))
		w.must(w.EditSource(painting("b")))
		uploadsAfter(time.Minute, 2)
		w.equal("the receipt for the same bytes", w.State().Publication.Revision, 4)

		w.must(w.EditSource(painting("last")))
		w.must(w.FinishPublishing(context.Background()))
		uploadsAfter(0, 3)
	}, noPreview)
}

func TestPublishSendsTheRevisionThatWasAskedFor(t *testing.T) {
	inWindow(t, func(w *window) {
		w.must(w.SetAutoPublish(false))
		w.must(w.EditSource(painting("meant")))
		w.site.intercept(func(call string) int {
			if call == "GET /api/account" {
				_ = w.EditSource(painting("private"))
			}
			return 0
		})
		w.must(w.Publish(context.Background(), false))
		w.equal("uploads", w.site.uploaded(), []string{painting("meant")})
	})
}

func TestPublishThatWaitedNeverReplacesANewerOne(t *testing.T) {
	for range 10 { // waiters get the lock in any order
		inWindow(t, func(w *window) {
			w.must(w.SetAutoPublish(false))
			w.site.slow(100 * time.Millisecond)
			for _, marker := range []string{"one", "two", "three", "four"} {
				w.must(w.EditSource(painting(marker)))
				go func() { _ = w.Publish(context.Background(), false) }()
				wait(time.Millisecond)
			}
			wait(time.Minute)
			state := w.State()
			w.equal("the piece", []any{w.site.pieces["a/"+state.Notebook.Slug].source, state.Publication.Current}, []any{painting("four"), true})
		})
	}
}

func TestExampleThatIsBackAsItCameNeverGoesOut(t *testing.T) {
	inWindow(t, func(w *window) {
		w.must(w.NewPiece(examples.All()[0].Name))
		w.must(w.EditSource(painting("throws x")))
		w.must(w.RestoreRevision(0))
		wait(time.Hour)
		w.equal("uploads", len(w.site.uploaded()), 0)
	})
}

func TestUnpublishAfterAMoveThatFailedLeavesNothingPublic(t *testing.T) {
	inWindow(t, func(w *window) {
		w.must(w.EditSource(painting("a")))
		wait(time.Minute)
		w.site.refuse("DELETE", 503)
		w.must(w.SetSlug(context.Background(), "moved"))
		wait(time.Minute)
		w.site.intercept(nil)
		w.must(w.Unpublish(context.Background()))
		w.equal("public pieces", len(w.site.pieces), 0)
	})
}

func TestUnpublishFindsAPieceThatTookAnotherSlugUnproven(t *testing.T) {
	inWindow(t, func(w *window) {
		w.site.with(func() { w.site.pieces["a/"+w.State().Notebook.Slug] = publicPiece{"older work", "another"} })
		w.site.refuse("GET /media", 503)
		w.must(w.EditSource(painting("a")))
		wait(time.Minute)
		w.must(w.Unpublish(context.Background()))
		for _, public := range w.site.pieces {
			w.equal("a public piece", public.source, "older work")
		}
	})
}

func TestReceiptOutlastsADeletionThatIsUndone(t *testing.T) {
	inWindow(t, func(w *window) {
		id := w.State().Notebook.ID
		w.must(w.SetAutoPublish(false))
		w.must(w.EditSource(painting("a")))
		w.site.intercept(func(call string) int {
			if call == "PUT /upload" {
				_ = w.Delete(id)
			}
			return 0
		})
		w.must(w.Publish(context.Background(), false))
		w.must(w.Undelete(id))
		w.must(w.Resume(context.Background(), id))
		w.equal("having a receipt", w.State().Publication != nil, true)
	})
}
