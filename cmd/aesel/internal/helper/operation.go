package helper

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// operation is a running turn. As its provider's Sink, it turns what happens into events.
type operation struct {
	helper    *Helper
	session   *session
	interrupt context.CancelFunc
	unwatched *time.Timer
	approvals []waitingApproval
	replies   int   // how many have ended
	sourceAt  int64 // the sequence of the newest source event
}

type waitingApproval struct {
	provider.Approval
	answer chan provider.Decision
}

// start expects the lock to be held.
func (h *Helper) start(s *session, params rpc.Params) (rpc.Operation, error) {
	begun := rpc.Operation{ID: params.OperationID, Status: rpc.Running, StartedAt: time.Now().UnixMilli()}
	if err := h.ledger.record(s.id, begun); err != nil {
		return begun, err
	}
	ctx, interrupt := context.WithCancel(h.ctx)
	o := &operation{helper: h, session: s, interrupt: interrupt, unwatched: time.AfterFunc(h.config.Patience, interrupt)}
	s.latest, s.running = begun, o
	vendor, turn := s.provider, s.next
	turn.ID, turn.Text = params.OperationID, params.Text
	h.turns.Go(func() {
		defer interrupt()
		err := vendor.Run(ctx, turn, o)
		o.whileRunning(func(*session) { o.finish(err) })
	})
	return begun, nil
}

func (o *operation) whileRunning(work func(*session)) {
	o.helper.mu.Lock()
	defer o.helper.mu.Unlock()
	if o.session.running == o {
		work(o.session)
	}
}

func (o *operation) finish(err error) {
	s := o.session
	o.unwatched.Stop()
	switch cause := problem.Of(err); {
	case err == nil:
		s.latest.Status = rpc.Completed
	case errors.Is(err, context.Canceled):
		s.latest.Status = rpc.Interrupted
	default:
		s.latest.Status, s.latest.Error, s.latest.Code = rpc.Failed, cause.Message, cause.Code
		s.emit(rpc.Event{Type: rpc.ErrorEvent, Message: cause.Message})
	}
	// A host that fell far behind may miss words, but never the piece.
	if o.sourceAt != 0 && s.log.nearlyDropped(o.sourceAt) {
		o.emitSource()
	}
	s.emit(rpc.Event{Type: rpc.DoneEvent, Status: s.latest.Status, Error: s.latest.Error})
	s.running = nil
	_ = o.helper.ledger.record(s.id, s.latest) // the first record is enough to stop a second run
}

func (o *operation) Text(delta string) {
	o.whileRunning(func(s *session) {
		reply := rpc.Notification{ItemID: s.latest.ID + "/" + strconv.Itoa(o.replies), Delta: delta}
		s.emit(rpc.Event{Type: rpc.NotificationEvent, Method: rpc.TextMethod, Params: reply})
	})
}

func (o *operation) Activity(summary string) {
	o.whileRunning(func(s *session) {
		o.replies++
		s.emit(rpc.Event{Type: rpc.NotificationEvent, Method: rpc.ActivityMethod, Params: rpc.Notification{Summary: summary}})
	})
}

func (o *operation) Source(source string) error {
	o.whileRunning(func(s *session) {
		s.next.Source = source
		o.emitSource()
	})
	return nil
}

func (o *operation) emitSource() {
	source := o.session.next.Source
	o.sourceAt = o.session.emit(rpc.Event{Type: rpc.SourceEvent, Source: source, Hash: preview.Hash(source)})
}

func (o *operation) Remember(resume string) {
	o.whileRunning(func(s *session) {
		s.next.Resume, s.latest.Resume = resume, resume
		s.wake()
	})
}

func (o *operation) Approve(ctx context.Context, request provider.Approval) provider.Decision {
	waiting := waitingApproval{request, make(chan provider.Decision, 1)}
	o.whileRunning(func(s *session) {
		o.approvals = append(o.approvals, waiting)
		s.emit(rpc.Event{Type: rpc.ApprovalEvent, ID: request.ID, Title: request.Title, Detail: request.Detail})
	})
	select {
	case decision := <-waiting.answer:
		return decision
	case <-ctx.Done():
		o.whileRunning(func(*session) { o.settle(request.ID, provider.Cancel) })
		return provider.Cancel
	}
}

// settle expects the lock to be held.
func (o *operation) settle(id string, decision provider.Decision) (found bool) {
	at := slices.IndexFunc(o.approvals, func(waiting waitingApproval) bool { return waiting.ID == id })
	if at >= 0 {
		o.approvals[at].answer <- decision
		o.approvals = slices.Delete(o.approvals, at, at+1)
		o.session.wake()
	}
	return at >= 0
}
