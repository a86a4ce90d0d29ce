package bridge

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"

	"github.com/aesthetic-computer/aesel/session/provider"
)

// Question is a vendor's request for consent.
type Question struct {
	ID     string // the vendor's name for the request
	Title  string
	Detail string
	// Grant identifies what an answer of "always" allows again, and Covers puts that in words.
	// With no Grant, "always" counts once.
	Grant, Covers string
}

// grants are the answers of "always". They are held in memory only, so no stored or imported
// notebook can bring consent with it.
type grants struct{ sync.Map }

type grant struct{ notebookID, what string }

// questions are those that a turn is waiting on. Only the goroutine that reads the vendor touches them.
type questions struct {
	withdraw map[string]context.CancelFunc
	last     chan struct{} // closed once the newest question, and so each one, is settled
}

// Ask puts a question to the person, after any that are still open, and replies from another goroutine.
// A question that is withdrawn is answered with no.
func (r *Run) Ask(question Question, reply func(allowed bool)) {
	q := &r.questions
	if q.withdraw == nil {
		q.withdraw = map[string]context.CancelFunc{}
	}
	r.Withdraw(question.ID)
	ctx, withdraw := context.WithCancel(r.ctx)
	previous, settled := q.last, make(chan struct{})
	q.withdraw[question.ID], q.last = withdraw, settled
	go func() {
		if previous != nil {
			<-previous
		}
		allowed := r.decide(ctx, question)
		close(settled)
		// Once interrupted, a plain no would send the vendor on to its next step.
		if r.ctx.Err() == nil {
			reply(allowed)
		}
	}()
}

// Withdraw takes back a question that the vendor no longer waits on.
func (r *Run) Withdraw(id string) {
	if withdraw := r.questions.withdraw[id]; withdraw != nil {
		withdraw()
		delete(r.questions.withdraw, id)
	}
}

func (q *questions) withdrawAll() {
	for _, withdraw := range q.withdraw {
		withdraw()
	}
	if q.last != nil {
		<-q.last
	}
}

func (r *Run) decide(ctx context.Context, question Question) (allowed bool) {
	if ctx.Err() != nil {
		return false
	}
	key := grant{r.Turn.NotebookID, question.Grant}
	if _, granted := r.provider.grants.Load(key); granted {
		return true
	}
	notes := r.provider.Vendor.Notice
	if question.Grant != "" {
		notes = "Allowing it for this conversation covers " + question.Covers + ".\n" + notes
	}
	detail := strings.TrimLeft(strings.TrimRight(question.Detail, "\n")+"\n\n"+notes, "\n")
	decision := r.Sink.Approve(ctx, provider.Approval{ID: rand.Text(), Title: question.Title, Detail: detail})
	switch {
	case ctx.Err() != nil:
		return false
	case decision == provider.Cancel:
		r.interrupt()
	case decision == provider.Always && question.Grant != "":
		r.provider.grants.Store(key, true)
	}
	return decision == provider.Accept || decision == provider.Always
}

const maxExcerptBytes = 16 << 10

// Excerpt shortens a long change for a Question, and says so. A command is always shown whole.
func Excerpt(text string) string {
	if len(text) <= maxExcerptBytes {
		return text
	}
	return fmt.Sprintf("%s\n… and %d more bytes", strings.ToValidUTF8(text[:maxExcerptBytes], ""), len(text)-maxExcerptBytes)
}
