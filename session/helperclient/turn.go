package helperclient

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

const (
	attempts  = 3
	retryWait = 200 * time.Millisecond
	pollWait  = 100 * time.Millisecond // between empty answers, from a helper that does not hold a call
	stopWait  = 8 * time.Second        // for the last events of a turn that was stopped
)

// operation follows one turn.
type operation struct {
	client *Client
	ids    rpc.Params
	sink   provider.Sink

	after   int64
	resume  string
	refusal error                         // of the newest source
	asking  map[string]context.CancelFunc // the approvals put to the person
}

func (v vendor) Run(ctx context.Context, turn provider.Turn, sink provider.Sink) error {
	o := &operation{
		client: v.client, ids: rpc.Params{SessionID: turn.NotebookID, OperationID: turn.ID}, sink: sink,
		asking: map[string]context.CancelFunc{},
	}
	if err := o.configure(ctx, v.id, turn); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	// The calls outlive ctx, because a turn that is being stopped can still change the piece.
	calls, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(stopWait, hangUp)
		o.interrupt(ctx)
	})()
	start := o.ids
	start.Text = turn.Text
	err := o.insist(calls, "turn", start, nil)
	var ended rpc.Operation
	if err == nil {
		ended, err = o.follow(calls)
	}
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case err != nil:
		o.interrupt(ctx) // only the answers may have been lost, and the turn must not run on unwatched
	case ended.Status == rpc.Completed:
		err = o.refusal
	case ended.Status == rpc.Failed:
		err = problem.New(cmp.Or(ended.Code, "vendor_failed"), "%s", cmp.Or(ended.Error, "The helper's turn failed."))
	default:
		err = context.Canceled
	}
	return err
}

func (o *operation) configure(ctx context.Context, id string, turn provider.Turn) error {
	params := rpc.Params{
		SessionID: turn.NotebookID, Provider: id, Model: turn.Model,
		Source: turn.Source, Context: provider.Recap(turn.Earlier), Resume: &turn.Resume,
	}
	var configured rpc.Configured
	err := o.client.call(ctx, "configure", params, &configured)
	if err != nil {
		o.stopAbandoned(ctx)
		err = o.client.call(ctx, "configure", params, &configured)
	}
	o.after = configured.Sequence
	return err
}

// stopAbandoned ends a turn that a reloaded page left running. A notebook has one turn at a time, so
// any other is abandoned.
func (o *operation) stopAbandoned(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, stopWait)
	defer cancel()
	poll := rpc.Params{SessionID: o.ids.SessionID}
	for {
		var news rpc.Events
		if o.client.call(ctx, "events", poll, &news) != nil || news.Operation == nil || news.Operation.Status != rpc.Running {
			return
		}
		poll.After = news.Sequence
		if o.client.call(ctx, "interrupt", rpc.Params{SessionID: poll.SessionID, OperationID: news.Operation.ID}, nil) != nil {
			return
		}
		pause(ctx, pollWait)
	}
}

func (o *operation) interrupt(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopWait)
	defer cancel()
	_ = o.insist(ctx, "interrupt", o.ids, nil) // failing that, the helper stops a turn that nobody follows
}

// insist repeats a call that failed. The operation's id makes that safe.
func (o *operation) insist(ctx context.Context, method string, params rpc.Params, result any) error {
	for attempt := 1; ; attempt++ {
		err := o.client.call(ctx, method, params, result)
		if err == nil || attempt == attempts || ctx.Err() != nil {
			return err
		}
		pause(ctx, retryWait)
	}
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

func (o *operation) follow(ctx context.Context) (rpc.Operation, error) {
	for ctx.Err() == nil {
		poll := o.ids
		poll.After, poll.Wait = o.after, true
		var news rpc.Events
		if err := o.insist(ctx, "events", poll, &news); err != nil {
			return rpc.Operation{}, err
		}
		if news.Operation == nil {
			return rpc.Operation{}, problem.New("vendor_failed", "The helper no longer knows this turn.")
		}
		o.deliver(news)
		o.ask(ctx, news.Approvals)
		if news.Operation.Status != rpc.Running {
			return *news.Operation, nil
		}
		if len(news.Events) == 0 {
			pause(ctx, pollWait)
		}
	}
	return rpc.Operation{}, ctx.Err()
}

func (o *operation) deliver(news rpc.Events) {
	if resume := news.Operation.Resume; resume != o.resume {
		o.resume = resume
		o.sink.Remember(resume)
	}
	if news.Oldest > o.after+1 {
		o.sink.Activity("Part of this reply was missed")
	}
	o.after = news.Sequence
	for _, event := range news.Events {
		switch {
		case event.Type == rpc.SourceEvent:
			o.refusal = o.sink.Source(event.Source)
		case event.Method == rpc.TextMethod:
			o.sink.Text(event.Params.Delta)
		case event.Method == rpc.ActivityMethod:
			o.sink.Activity(event.Params.Summary)
		}
	}
}

// ask puts each new approval to the person, and takes back those that no longer wait.
func (o *operation) ask(ctx context.Context, waiting []provider.Approval) {
	for id, withdraw := range o.asking {
		if !slices.ContainsFunc(waiting, func(approval provider.Approval) bool { return approval.ID == id }) {
			withdraw()
			delete(o.asking, id)
		}
	}
	for _, approval := range waiting {
		if o.asking[approval.ID] == nil {
			asked, withdraw := context.WithCancel(ctx)
			o.asking[approval.ID] = withdraw
			go o.answer(asked, approval)
		}
	}
}

// answer asks again if the decision could not be delivered, since the vendor still waits for it.
func (o *operation) answer(ctx context.Context, approval provider.Approval) {
	params := o.ids
	params.ID = approval.ID
	for ctx.Err() == nil {
		params.Decision = o.sink.Approve(ctx, approval)
		if ctx.Err() != nil || o.insist(ctx, "approval", params, nil) == nil {
			return
		}
	}
}
