package session_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/client"
)

// rotatingGrant is a sign-in whose refresh takes a second, and is revoked if two overlap.
type rotatingGrant struct {
	mu         sync.Mutex
	site       *fakeSite
	token      string
	refreshes  int
	refreshing bool
	failure    error
}

func (g *rotatingGrant) Token(_ context.Context, force bool) (string, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !force {
		return g.token, nil
	}
	if g.refreshing {
		g.failure = client.ErrSignedOut
	}
	if g.failure != nil {
		return "", g.failure
	}
	g.refreshing = true
	g.refreshes++
	g.mu.Unlock()
	time.Sleep(time.Second)
	g.mu.Lock()
	g.refreshing, g.token = false, fmt.Sprint("renewed-", g.refreshes)
	g.site.with(func() { g.site.accounts[g.token] = client.Account{Subject: "sub|a", Handle: "a", EmailVerified: true} })
	return g.token, nil
}

func (g *rotatingGrant) use(config *session.Config) { config.Token, config.Tokens = "", g }

func (g *rotatingGrant) expire() { g.site.with(func() { delete(g.site.accounts, "token-a") }) }

func (d *device) grant() *rotatingGrant { return &rotatingGrant{site: d.site, token: "token-a"} }

func TestNothingWorksWithoutAVerifiedAccountAndAHandle(t *testing.T) {
	for code, account := range map[string]*client.Account{
		"signed_out": nil,
		"unverified": {Subject: "sub|a", Handle: "a"},
		"no_handle":  {Subject: "sub|a", EmailVerified: true},
	} {
		inWindow(t, func(w *window) {
			w.must(w.EditSource(painting("a")))
			w.site.with(func() {
				if delete(w.site.accounts, "token-a"); account != nil {
					w.site.accounts["token-a"] = *account
				}
			})
			w.refused(w.Publish(context.Background(), false), code)
			w.refused(w.ask("go"), code)
			w.refused(w.EditSource(painting("b")), code)
			wait(time.Minute)
			w.equal("requests and uploads", []int{w.site.count("POST /api/easel-inference"), w.site.count("GET /presigned")}, []int{0, 0})
			file, err := w.Export()
			w.must(err)
			w.contains(string(file), "// a")
		})
	}
}

func TestFirstVisitorPicksAHandle(t *testing.T) {
	onDevice(t, func(d *device) {
		d.site.accounts["token-a"] = client.Account{Subject: "sub|a", EmailVerified: true}
		w := d.start()
		d.refused(w.Restore(context.Background()), "no_handle")
		d.equal("the state", []any{w.State().Account, w.State().Notebook == nil}, []any{session.NeedsHandle, true})
		d.refused(w.ClaimHandle(context.Background(), "b"), "handle_taken")
		d.must(w.ClaimHandle(context.Background(), " @fresh "))
		d.equal("the handle", *w.State().Handle, "fresh")
	})
}

func TestTwentyCallersInTwoWindowsShareOneRefresh(t *testing.T) {
	onDevice(t, func(d *device) {
		grant := d.grant()
		windows := []*window{d.open(grant.use), d.open(grant.use)}
		grant.expire()
		checksBefore := d.site.count("GET /api/account")
		var callers sync.WaitGroup
		for i := range 20 {
			callers.Go(func() {
				if err := windows[i%2].Restore(context.Background()); err != nil {
					t.Error(err)
				}
			})
		}
		callers.Wait()
		d.equal("refreshes", grant.refreshes, 1)
		d.equal("account checks", d.site.count("GET /api/account")-checksBefore, 4)
	})
}

func TestLateRefreshIsDiscarded(t *testing.T) {
	for name, interrupt := range map[session.AccountStatus]func(w *window){
		session.SignedOut: func(w *window) { w.SignOut() },
		session.Ready:     func(w *window) { w.must(w.AdoptToken(w.t.Context(), "token-b")) },
	} {
		onDevice(t, func(d *device) {
			grant := d.grant()
			w := d.open(grant.use)
			grant.expire()
			ended := w.begin("a's prompt")
			interrupt(w)
			wait(0)
			checks := d.site.count("GET /api/account")
			wait(time.Minute)
			if err := <-ended; err != nil {
				d.refused(err, map[session.AccountStatus]string{session.SignedOut: "signed_out", session.Ready: "account_changed"}[name])
			}
			d.equal("the account", w.State().Account, name)
			if handle := w.State().Handle; handle != nil {
				d.equal("the handle", *handle, "b")
			}
			d.equal("later requests", []int{d.site.count("GET /api/account") - checks, len(d.site.inferences()), len(w.Entries())}, []int{0, 0, 0})
		})
	}
}

func TestTokenThatExpiresMidTurnIsRenewedButNothingIsReplayed(t *testing.T) {
	onDevice(t, func(d *device) {
		grant := d.grant()
		w := d.open(grant.use)
		d.refused(w.ask("go", after(grant.expire, replyWith(write(painting("a"))))), "sign_in_expired")
		d.equal("requests and refreshes", []int{d.site.count("POST /api/easel-inference"), grant.refreshes}, []int{2, 1})
		d.equal("the work", []any{w.State().Account, w.source()}, []any{session.Ready, painting("a")})
		d.must(w.ask("go on"))
	})
}

func TestPublishIsNotReplayedAfterARenewal(t *testing.T) {
	onDevice(t, func(d *device) {
		w := d.open(d.grant().use)
		d.must(w.EditSource(painting("a")))
		d.site.refuse("GET /presigned", 401)
		d.refused(w.Publish(context.Background(), false), "sign_in_expired")
		wait(time.Hour)
		d.equal("grants asked for", d.site.count("GET /presigned"), 1)
	})
}

func TestPassingFailuresKeepTheSignIn(t *testing.T) {
	onDevice(t, func(d *device) {
		grant := d.grant()
		w := d.open(grant.use)
		d.must(w.SetComposer("go"))
		d.site.refuse("GET /api/account", 503)
		d.refused(w.ask("go"), "unavailable")
		d.site.intercept(nil)
		grant.expire()
		grant.failure = errors.New("offline")
		d.refused(w.ask("go"), "sign_in_unavailable")
		d.equal("the state", []any{w.State().Account, w.State().Notebook.Composer}, []any{session.Ready, "go"})
		grant.failure = nil
		d.must(w.ask("go"))
	})
}

func TestExpiredGrantAsksForANewSignInAndKeepsTheWork(t *testing.T) {
	onDevice(t, func(d *device) {
		grant := d.grant()
		w := d.open(grant.use)
		d.must(w.EditSource(painting("kept")))
		grant.expire()
		grant.failure = client.ErrSignedOut
		d.refused(w.ask("go"), "signed_out")
		d.site.with(func() { d.site.accounts["fresh"] = client.Account{Subject: "sub|a", Handle: "a", EmailVerified: true} })
		d.must(w.AdoptToken(context.Background(), "fresh"))
		d.equal("the source", w.source(), painting("kept"))
	})
}

func TestSwitchingAccountMidTurnWritesNothingIntoTheOther(t *testing.T) {
	inWindow(t, func(w *window) {
		w.must(w.ask("secret plan", after(func() { _ = w.AdoptToken(context.Background(), "token-b") }, replyWith(write(painting("secret"))))))
		wait(time.Minute)
		state := w.State()
		w.equal("b's state", []any{*state.Handle, len(state.Notebooks), state.Notebook.Revision, len(w.Entries()), len(w.site.uploaded())}, []any{"b", 1, 0, 0, 0})
		w.must(w.AdoptToken(context.Background(), "token-a"))
		w.equal("a's conversation", w.outline(), "user:interrupted")
	})
}

func TestTokenOfAnotherAccountIsNeverUsedForThisOnesWork(t *testing.T) {
	onDevice(t, func(d *device) {
		grant := d.grant()
		w := d.open(grant.use)
		otherTabSignsIn := func() {
			grant.mu.Lock()
			defer grant.mu.Unlock()
			grant.token = "token-b"
		}
		d.refused(w.ask("go", after(otherTabSignsIn, replyWith(write(painting("a"))))), "account_changed")
		wait(time.Minute)
		d.equal("the outcome", []any{*w.State().Handle, len(d.site.inferences()), len(d.site.uploaded())}, []any{"b", 1, 0})
	})
}

func TestServerWithOnlyACsRoutes(t *testing.T) {
	onDevice(t, func(d *device) {
		d.site.onlyAC = true
		w := d.open()
		taken := w.State().Notebook.Slug
		d.site.pieces["a/"+taken] = publicPiece{source: "older work"}
		d.must(w.ask("go", replyWith(write(painting("a")))))
		wait(time.Minute)
		state := w.State()
		d.equal("the state", []any{state.Publication.Current, state.Credits.Remaining, state.Server.Features}, []any{true, 199800, []string{}})
		d.equal("the older piece", d.site.pieces["a/"+taken].source, "older work")
		d.equal("userinfo calls", d.site.count("GET /userinfo"), 1)
		d.refused(w.Unpublish(context.Background()), "unsupported")
	})
}
