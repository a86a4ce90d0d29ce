package relay

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/aesthetic-computer/aesel/server/wallet"
	"github.com/aesthetic-computer/aesel/session/messages"
)

const maxTrailerBytes = 64 << 10

// exchange is one request, from its hold to its settlement.
type exchange struct {
	*Relay
	hold  *wallet.Hold
	meter meter
	down  *downstream

	ctx      context.Context // of the upstream call
	cancel   context.CancelCauseFunc
	answered chan struct{} // closed once the upstream has sent its headers, or never will

	stage stage
	last  string // the closing events, kept back until the charge is settled
}

// stream relays one reply and ends its hold. It returns an error only if no status has gone out.
func (r *Relay) stream(ctx, caller context.Context, w http.ResponseWriter, request *request, hold *wallet.Hold) (err error) {
	x := &exchange{Relay: r, hold: hold, answered: make(chan struct{})}
	x.ctx, x.cancel = context.WithCancelCause(ctx)
	x.down = newDownstream(w, connectionOf(caller), r.timing, x.callerLost)
	began := r.now()
	r.metrics.open.Inc()
	stopWatching := context.AfterFunc(caller, x.callerLost)

	err = errPanicked // unless forward returns
	defer func() {
		stopWatching()
		x.cancel(nil)
		x.bill()
		r.metrics.open.Dec()
		r.metrics.duration.Observe(r.now().Sub(began).Seconds())
		if x.down.stalled() {
			err = errStalled
		}
		if x.last == "" {
			x.last = asEvent(err)
		}
		if err = r.counted(err); x.down.close(x.last) {
			x.logLateFailure(err)
			err = nil
		}
	}()
	if caller.Err() != nil {
		return context.Canceled
	}
	return x.forward(request)
}

// callerLost cancels the upstream call, but first gives its headers a moment to come: some providers
// bill a cancelled reply in full, and only the headers say how to ask what it cost.
func (x *exchange) callerLost() {
	select {
	case <-x.answered:
	case <-time.After(x.timing.grace):
	}
	x.cancel(context.Canceled)
}

func (x *exchange) forward(request *request) error {
	began := x.now()
	response, err := x.upstream.send(x.ctx, request, x.hold)
	close(x.answered)
	if err != nil {
		return x.ownCauseOr(unreachable(err))
	}
	defer response.Body.Close()
	x.metrics.firstByte.Observe(x.now().Sub(began).Seconds())
	if kind := response.Header.Get("Content-Type"); response.StatusCode != http.StatusOK ||
		strings.Contains(kind, "json") || strings.Contains(kind, "html") {
		if wait := response.Header.Get("Retry-After"); wait != "" {
			x.down.setHeader("Retry-After", wait)
		}
		return x.upstream.refusal(response)
	}
	x.stage, x.meter.generation = streaming, response.Header.Get("X-Generation-Id")
	x.down.send("")
	return x.forwardEvents(messages.NewSplitter(response.Body))
}

func (x *exchange) forwardEvents(splitter *messages.Splitter) error {
	for {
		batch, err := splitter.Next()
		if err != nil {
			return x.endWithoutStop(err)
		}
		batch = x.upstream.redactReply(batch)
		for event := range messages.Events(batch) {
			switch x.meter.observe(event) {
			case "error":
				x.stage = undelivered
				x.last = batch[:event.Start] + x.upstream.forCaller(event)
				return errProviderFailed
			case "message_stop":
				x.down.send(batch[:event.Start])
				x.stage, x.last = ended, batch[event.Start:]
				x.readToEnd(splitter)
				return nil
			}
		}
		x.down.send(batch)
	}
}

// endWithoutStop judges a stream that ends with no message_stop, which some providers leave out.
func (x *exchange) endWithoutStop(readErr error) error {
	if x.ctx.Err() == nil {
		x.stage = ended
	}
	if x.meter.finished || (x.meter.final && errors.Is(readErr, io.EOF)) {
		return nil
	}
	return x.ownCauseOr(cutOff(readErr))
}

// readToEnd takes what follows message_stop, which also lets the connection be used again.
func (x *exchange) readToEnd(splitter *messages.Splitter) {
	defer time.AfterFunc(x.timing.grace, func() { x.cancel(nil) }).Stop()
	for len(x.last) < maxTrailerBytes {
		batch, err := splitter.Next()
		if err != nil {
			return
		}
		x.last += x.upstream.redactReply(batch)
	}
}

// ownCauseOr blames the upstream only for a failure that the relay did not bring about.
func (x *exchange) ownCauseOr(err error) error {
	if cause := context.Cause(x.ctx); cause != nil {
		return cause
	}
	return err
}

func (x *exchange) logLateFailure(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		x.log.Warn("a stream ended early", "hold", x.hold.ID, "model", x.hold.Model.ID, "reason", err, "cause", errors.Unwrap(err))
	}
}
