package helper

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
	"github.com/aesthetic-computer/aesel/session/piece"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

const maxNameBytes = 256

var (
	errBusy         = problem.New("busy", "This session is in the middle of a turn. Interrupt it, or wait.")
	errUnconfigured = problem.New("not_configured", "The helper does not know this session. Call configure first.")
)

func badCall(format string, args ...any) error { return problem.New("bad_call", format, args...) }

func (h *Helper) dispatch(ctx context.Context, method string, params rpc.Params) (any, error) {
	if err := checkNames(method, params); err != nil {
		return nil, err
	}
	switch method {
	case "capabilities":
		return h.capabilities(), nil
	case "configure":
		return h.configure(params)
	case "turn":
		return h.turn(ctx, params)
	case "events":
		return h.events(ctx, params)
	case "interrupt":
		return h.interrupt(params)
	case "approval":
		return h.approval(params)
	}
	return nil, badCall("The helper has no method %.40q.", method)
}

func checkNames(method string, params rpc.Params) error {
	needsOperation := slices.Contains([]string{"turn", "interrupt", "approval"}, method)
	switch {
	case params.SessionID == "" && (needsOperation || method == "configure" || method == "events"):
		return badCall("%s needs a sessionID.", method)
	case params.OperationID == "" && needsOperation:
		return badCall("%s needs an operationID.", method)
	case max(len(params.SessionID), len(params.OperationID), len(params.Model)) > maxNameBytes,
		params.Resume != nil && len(*params.Resume) > maxNameBytes:
		return badCall("An id or a model's name is at most %d bytes.", maxNameBytes)
	}
	return nil
}

func (h *Helper) capabilities() rpc.Capabilities {
	offered := []rpc.Provider{}
	for _, vendor := range h.config.Vendors {
		offered = append(offered, vendor.Describe())
	}
	return rpc.Capabilities{Schema: rpc.Schema, Providers: offered, Features: []string{"approvals", "interrupt", "resume", "wait"}}
}

func (h *Helper) vendor(id string) (Vendor, error) {
	for _, vendor := range h.config.Vendors {
		if described := vendor.Describe(); described.ID == id {
			if !described.Available {
				return vendor, problem.New("vendor_missing", "%s", described.Notice)
			}
			return vendor, nil
		}
	}
	return Vendor{}, problem.New("unknown_provider", "The helper has no provider %.40q.", id)
}

func (h *Helper) configure(params rpc.Params) (any, error) {
	vendor, err := h.vendor(params.Provider)
	if err != nil {
		return nil, err
	}
	if utf8.RuneCountInString(params.Source) > piece.MaxSourceLength {
		return nil, problem.New("too_long", "A piece has at most %d characters.", piece.MaxSourceLength)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.openSession(params.SessionID)
	if s.running != nil {
		return nil, errBusy
	}
	if err := s.configure(vendor, params); err != nil {
		return nil, err
	}
	return rpc.Configured{SessionID: s.id, Sequence: s.log.sequence, Provider: params.Provider, Model: params.Model}, nil
}

func (h *Helper) turn(ctx context.Context, params rpc.Params) (any, error) {
	if strings.TrimSpace(params.Text) == "" {
		return nil, badCall("turn needs text.")
	}
	// The check uses the network, so it is made outside the lock, and it does not stand in a repeat's way.
	refusal := h.config.Verify(ctx)
	h.mu.Lock()
	defer h.mu.Unlock()
	if known, err := h.operation(params); known != nil || err != nil {
		return known, err
	}
	s := h.sessions[params.SessionID]
	switch {
	case refusal != nil:
		return nil, refusal
	case s == nil || s.provider == nil:
		return nil, errUnconfigured
	case s.running != nil:
		return nil, errBusy
	case h.runningTurns() >= maxRunning:
		return nil, problem.New("busy", "The helper runs at most %d turns at once.", maxRunning)
	case h.ctx.Err() != nil:
		return nil, problem.New("unavailable", "The helper is shutting down.")
	}
	return h.start(s, params)
}

// operation is the one that params name, or else the session's latest. It is nil for an unknown one.
func (h *Helper) operation(params rpc.Params) (*rpc.Operation, error) {
	if s := h.sessions[params.SessionID]; s != nil && s.latest.ID != "" && (params.OperationID == "" || params.OperationID == s.latest.ID) {
		return new(s.latest), nil
	}
	if params.OperationID == "" {
		return nil, nil
	}
	return h.ledger.find(params.SessionID, params.OperationID)
}

func (h *Helper) runningOperation(params rpc.Params) *operation {
	if s := h.sessions[params.SessionID]; s != nil && s.latest.ID == params.OperationID {
		return s.running
	}
	return nil
}

func (h *Helper) events(ctx context.Context, params rpc.Params) (any, error) {
	news, changed, err := h.news(params)
	if err != nil || !params.Wait || changed == nil {
		return news, err
	}
	select {
	case <-changed:
	case <-ctx.Done():
	case <-time.After(longPoll):
	}
	news, _, err = h.news(params)
	return news, err
}

// news gives a channel to wait on when there is none yet but more is to come.
func (h *Helper) news(params rpc.Params) (news rpc.Events, changed <-chan struct{}, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	news = rpc.Events{Events: []rpc.Event{}, Oldest: 1, Approvals: []provider.Approval{}}
	news.Operation, err = h.operation(params)
	s := h.sessions[params.SessionID]
	if s == nil || err != nil {
		return news, nil, err
	}
	news.Events, news.Sequence, news.Oldest = s.log.after(params.After, params.OperationID), s.log.sequence, s.log.oldest()
	if o := s.running; o != nil && news.Operation != nil && news.Operation.Status == rpc.Running {
		o.unwatched.Reset(h.config.Patience)
		for _, waiting := range o.approvals {
			news.Approvals = append(news.Approvals, waiting.Approval)
		}
		if len(news.Events) == 0 {
			changed = s.changed
		}
	}
	return news, changed, nil
}

func (h *Helper) interrupt(params rpc.Params) (any, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if o := h.runningOperation(params); o != nil {
		o.interrupt()
	}
	if known, err := h.operation(params); known != nil || err != nil {
		return known, err
	}
	// The interrupt has overtaken its turn, which must now never run.
	cancelled := rpc.Operation{ID: params.OperationID, Status: rpc.Interrupted, StartedAt: time.Now().UnixMilli()}
	return cancelled, h.ledger.record(params.SessionID, cancelled)
}

func (h *Helper) approval(params rpc.Params) (any, error) {
	if !slices.Contains([]provider.Decision{provider.Accept, provider.Always, provider.Decline, provider.Cancel}, params.Decision) {
		return nil, badCall("A decision is accept, always, decline or cancel.")
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if o := h.runningOperation(params); o != nil && o.settle(params.ID, params.Decision) {
		return map[string]any{"id": params.ID, "decision": params.Decision}, nil
	}
	return nil, problem.New("not_found", "That approval is no longer waiting.")
}
