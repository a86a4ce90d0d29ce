package vendortest

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/session/provider"
)

// Sink records a turn. Read its records once the turn has ended.
type Sink struct {
	Decisions []provider.Decision // given in order; with none left, an approval waits
	Refusal   error               // the answer to each source
	OnText    func()
	OnWait    func()

	mu         sync.Mutex
	Deltas     []string
	Activities []string
	Sources    []string
	Approvals  []provider.Approval
	Resume     string
}

// Reply is all the text.
func (s *Sink) Reply() string { return strings.Join(s.Deltas, "") }

func (s *Sink) record(list *[]string, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*list = append(*list, text)
}

// Text records a delta.
func (s *Sink) Text(delta string) {
	s.record(&s.Deltas, delta)
	if s.OnText != nil {
		s.OnText()
	}
}

// Activity records a summary.
func (s *Sink) Activity(summary string) { s.record(&s.Activities, summary) }

// Source records an offer.
func (s *Sink) Source(source string) error {
	s.record(&s.Sources, source)
	return s.Refusal
}

// Remember records the conversation's name.
func (s *Sink) Remember(resume string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Resume = resume
}

// Approve records the request, and gives the next decision.
func (s *Sink) Approve(ctx context.Context, request provider.Approval) provider.Decision {
	s.mu.Lock()
	asked := len(s.Approvals)
	s.Approvals = append(s.Approvals, request)
	s.mu.Unlock()
	if asked < len(s.Decisions) {
		return s.Decisions[asked]
	}
	if s.OnWait != nil {
		s.OnWait()
	}
	<-ctx.Done()
	return provider.Cancel
}

// Patience is how long a test waits for anything, on however loaded a machine.
const Patience = 90 * time.Second

// Eventually waits for something outside the test's process.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Errorf("gave up waiting until %s", what)
			return
		}
	}
}
