package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/session/messages"
	"github.com/aesthetic-computer/aesel/session/messages/messagestest"
)

func TestAskPublishesAndUploadsBeforeItExits(t *testing.T) {
	t.Parallel()
	d := newDesktop(t)
	_, refusal := d.run(1, "ask", "a sea", "--piece", "art/sea.mjs")
	d.wantIn(refusal, "uploads a transcript", "--accept-disclosure")
	if slices.Contains(d.called(), "POST /api/easel-inference") || d.read("art/sea.mjs") != "" {
		t.Fatal("work began before the disclosure was accepted")
	}

	d.reply(messages.Text("Here \x1b[2Jit is."), messagestest.Call("write_piece", map[string]string{"source": grey(1), "note": "\x1b]0;grey\a"}))
	out, activity := d.run(0, "ask", "a sea", "--piece", "art/sea.mjs", "--accept-disclosure")
	if want := "Here ␛[2Jit is.\nDone.\n" + d.site.Site() + "/@ana/sea\n"; out != want || strings.Contains(activity, "\x1b") || d.public("sea") != grey(1) {
		t.Errorf("it printed %q and %q, and published %q", out, activity, d.public("sea"))
	}
	d.wantIn(activity, "sea.mjs, revision 1", " braincells")
	token := d.site.Token("ana")
	thread := d.site.Want(200, "GET", "/api/easel-transcripts?scope=mine", token, "").Get("threads.0.id")
	d.wantIn(d.site.Want(200, "GET", "/api/easel-transcripts?scope=mine&sessionId="+thread, token, "").Body, "a sea", "Done.", "turn-complete")

	d.replies <- func(call *relaytest.Call) {
		call.Send(messagestest.StreamFailing("overloaded_error", "too \x1b[1Abusy"))
	}
	_, failure := d.run(1, "ask", "again", "--resume")
	if strings.Count(failure, "busy") != 1 || strings.Contains(failure, "\x1b") {
		t.Errorf("a failed turn printed %q", failure)
	}
}

func TestPublishNeverTakesASlugUnasked(t *testing.T) {
	t.Parallel()
	d := newDesktop(t)
	d.write("sea.mjs", "\ufeff"+strings.ReplaceAll(grey(1), "\n", "\r\n"))
	d.write("other/sea.mjs", grey(2))
	d.write("broken.mjs", "\n\nfunction (")
	if out, _ := d.run(0, "publish", "sea.mjs"); out != d.site.Site()+"/@ana/sea\n" || d.public("sea") != grey(1) {
		t.Fatalf("it printed %q, and published %q", out, d.public("sea"))
	}
	d.write("sea.mjs", grey(3))
	d.run(0, "publish", "sea.mjs")
	d.run(0, "publish", "sea.mjs", "copy")
	_, byPublish := d.run(1, "publish", "other/sea.mjs")
	d.reply(writes(grey(4)))
	_, byAsk := d.run(0, "ask", "lighter", "--piece", "other/sea.mjs", "--accept-disclosure")
	d.wantIn(byPublish, "--replace")
	d.wantIn(byAsk, "--replace")
	if d.public("sea") != grey(3) || d.public("copy") != grey(3) {
		t.Fatalf("the public pieces are %q and %q", d.public("sea"), d.public("copy"))
	}
	if d.run(0, "publish", "other/sea.mjs", "--replace"); d.public("sea") != grey(4) {
		t.Errorf("the public piece is %q", d.public("sea"))
	}
	for want, args := range map[string][]string{"line 3": {"broken.mjs"}, "no file": {"absent.mjs"}, "A slug has": {"sea.mjs", "a/b"}} {
		_, refusal := d.run(1, append([]string{"publish"}, args...)...)
		d.wantIn(refusal, want)
	}
}

func TestAskWorksWithOnlyACsRoutes(t *testing.T) {
	t.Parallel()
	d := newDesktop(t)
	d.mu.Lock()
	d.hidden = regexp.MustCompile(`^/api/(config|account|pieces|easel-(turn|budget|statement))`)
	d.mu.Unlock()
	for level, file := range []string{"sea.mjs", "sea.mjs", "other/sea.mjs"} {
		d.reply(writes(grey(level)))
		d.run(0, "ask", "lighter", "--piece", file, "--accept-disclosure")
	}
	want := []string{
		"GET /api/config", "GET /api/easel-credits", "GET /handle", "GET /media", "GET /presigned-upload-url", "GET /userinfo",
		"POST /api/easel-inference", "POST /api/easel-transcripts", "POST /run", "PUT /api/uploads",
	}
	if got := d.called(); !slices.Equal(got, want) || d.public("sea") != grey(1) {
		t.Errorf("it called %q, and published %q", got, d.public("sea"))
	}
}

func TestLoginWhoamiAndLogout(t *testing.T) {
	t.Parallel()
	d := newDesktop(t)
	d.env = append(d.env, "AESEL_TOKEN=")
	_, refusal := d.run(1, "ask", "a sea", "--private")
	d.wantIn(refusal, "aesel login")
	_, refusal = d.run(1, "login", d.site.Link(""))
	d.wantIn(refusal, "--handle")
	d.run(0, "login", d.site.Link(""), "--handle", "@ben")
	if out, _ := d.run(0, "--site", d.site.Site(), "whoami"); out != "@ben\n" || d.read(".ac-token") != "" {
		t.Errorf("whoami printed %q", out)
	}
	d.env = append(d.env, "AESEL_TOKEN=wrong")
	_, refusal = d.run(1, "whoami")
	d.wantIn(refusal, "refused the token in AESEL_TOKEN")
	d.env = append(d.env, "AESEL_TOKEN=")
	d.run(0, "logout")
	d.run(1, "whoami")
}
