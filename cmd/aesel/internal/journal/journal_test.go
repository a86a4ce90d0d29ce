package journal_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/journal"
	"github.com/aesthetic-computer/aesel/server/servertest"
	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/client/nethttp"
	"github.com/aesthetic-computer/aesel/storage"
)

// line is the way to the server, with its faults.
type line struct {
	nethttp.Transport
	down, losesAnswers bool
	uploads            []string
}

func (l *line) Do(ctx context.Context, request client.Request) (*client.Response, error) {
	if l.down {
		return nil, errors.New("down")
	}
	response, err := l.Transport.Do(ctx, request)
	if request.Method == "POST" {
		l.uploads = append(l.uploads, string(request.Body))
		if l.losesAnswers && err == nil {
			return nil, errors.Join(errors.New("the answer was lost"), response.Body.Close())
		}
	}
	return response, err
}

type rig struct {
	t      *testing.T
	server *servertest.Server
	dir    string
	line   line
}

func newRig(t *testing.T) *rig { return &rig{t: t, server: servertest.Start(t), dir: t.TempDir()} }

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// open is a terminal starting.
func (r *rig) open(handle string) (*journal.Journal, *client.Client) {
	site := client.New(client.Config{Site: r.server.URL, Token: r.server.Token(handle), Transport: &r.line})
	account, err := site.Verify(r.t.Context())
	r.must(err)
	j, err := journal.Open(r.dir, site.As(account))
	r.must(err)
	return j, site
}

var notebook = session.NotebookState{ID: "book", Slug: "sea", Title: "private words"}

// turn gives the entry events of a turn, with the repeats that a session makes.
func (r *rig) turn(j *journal.Journal, prompt, reply string) {
	for _, entry := range []storage.Entry{
		{ID: "p", Role: "user", Text: prompt, Status: session.Running},
		{ID: "r", Role: "assistant", Status: session.Running},
		{ID: "r", Role: "assistant", Text: reply},
		{ID: "t", Role: "tool", Revision: new(1)},
		{ID: "p", Role: "user", Text: prompt, Status: session.Running, Cost: new(int64(4))},
		{ID: "p", Role: "user", Text: prompt},
		{ID: "p", Role: "user", Text: prompt, Cost: new(int64(5))},
	} {
		r.must(j.Observe(notebook, entry))
	}
}

func (r *rig) wantUploaded(j *journal.Journal, want string) {
	r.t.Helper()
	r.must(j.Flush(r.t.Context()))
	records, err := j.Read(r.t.Context(), "book")
	r.must(err)
	var words []string
	for _, record := range records {
		words = append(words, record.Text+record.Name+record.ArtifactID)
	}
	if got := strings.Join(words, " "); got != want {
		r.t.Fatalf("the transcript is %.200q, want %.200q", got, want)
	}
}

func TestQueueSurvivesAnOutageAndACrashWithoutDuplicates(t *testing.T) {
	r := newRig(t)
	j, _ := r.open("ana")
	r.must(j.Accept())
	r.line.down = true
	r.turn(j, "sk-"+strings.Repeat("x", 30), "reply")
	outage := j.Flush(t.Context())
	r.line.down, r.line.losesAnswers = false, true
	if outage == nil || j.Flush(t.Context()) == nil {
		t.Fatal("a failed upload was not reported")
	}
	r.line.losesAnswers = false
	restarted, _ := r.open("ana")
	r.wantUploaded(restarted, "[redacted] turn-start reply book turn-complete")
	if sent := fmt.Sprint(r.line.uploads); len(r.line.uploads) != 2 || strings.Contains(sent, "xxx") || strings.Contains(sent, "private words") {
		t.Errorf("the uploads were %s", sent)
	}
}

func TestConsentAndQueueBelongToOneAccount(t *testing.T) {
	r := newRig(t)
	ana, site := r.open("ana")
	if ana.Observe(notebook, storage.Entry{Role: "user", Text: "early", Status: session.Running}) == nil {
		t.Fatal("a message was taken before the disclosure was accepted")
	}
	r.must(ana.Accept())
	r.turn(ana, "mine", "reply")

	site.Adopt(r.server.Token("ben"))
	ben, _ := r.open("ben")
	if err := ana.Flush(t.Context()); !errors.Is(err, client.ErrAccountChanged) || ben.Accepted() {
		t.Fatalf("with another account signed in: %v, accepted %v", err, ben.Accepted())
	}
	r.wantUploaded(ben, "")
}

func TestDeleteDropsTheQueueAndLaterMessagesUploadAgain(t *testing.T) {
	r := newRig(t)
	j, _ := r.open("ana")
	r.must(j.Accept())
	r.turn(j, "uploaded", "reply")
	r.must(j.Flush(t.Context()))
	r.turn(j, "queued", "reply")
	r.must(j.Delete(t.Context(), "book"))
	r.must(j.Observe(notebook, storage.Entry{ID: "old", Role: "assistant", Text: "from a private run", Status: session.Interrupted}))
	r.wantUploaded(j, "")
	r.turn(j, "later", "reply")
	r.wantUploaded(j, "later turn-start reply book turn-complete")
	if threads, err := j.List(t.Context()); err != nil || len(threads) != 1 || threads[0].Title != "sea" {
		t.Errorf("the list is %v, %v", threads, err)
	}
}

func TestLongReplyIsSplitAcrossRecordsAndUploads(t *testing.T) {
	r := newRig(t)
	j, _ := r.open("ana")
	r.must(j.Accept())
	part := strings.Repeat("🌊", 16384)
	r.turn(j, "go", strings.Repeat(part, 5))
	r.wantUploaded(j, "go turn-start "+strings.Repeat(part+" ", 5)+"book turn-complete")
}

func TestRefusedRecordDoesNotBlockTheRest(t *testing.T) {
	r := newRig(t)
	j, _ := r.open("ana")
	r.must(j.Accept())
	bad := notebook
	bad.Model = strings.Repeat("m", 600)
	r.must(j.Observe(bad, storage.Entry{ID: "bad", Role: "user", Text: "refused", Status: session.Running}))
	if err := j.Flush(t.Context()); err == nil || !strings.Contains(err.Error(), "set aside") {
		t.Fatalf("got %v", err)
	}
	r.wantUploaded(j, "turn-start")
}
