package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aesthetic-computer/aesel/session/hosted"
	"github.com/aesthetic-computer/aesel/session/nonce"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
	"github.com/aesthetic-computer/aesel/storage"
)

// SetProviders replaces Config.Providers, for a host that has to ask which there are.
func (s *Session) SetProviders(vendors []provider.Provider) {
	s.locked(func() {
		s.config.Providers = vendors
		s.changed()
	})
}

func (s *Session) providerIDs() []string {
	ids := []string{hosted.ID}
	for _, vendor := range s.config.Providers {
		ids = append(ids, vendor.ID())
	}
	return ids
}

// vendor is nil for hosted inference, and for a provider that this host does not have.
func (s *Session) vendor(id string) provider.Provider {
	for _, vendor := range s.config.Providers {
		if vendor.ID() == id {
			return vendor
		}
	}
	return nil
}

func (s *Session) providerID(d *desk) string {
	if id := d.notebook.Settings().Provider; s.vendor(id) != nil {
		return id
	}
	return hosted.ID
}

// leaveAbsentProvider keeps a prompt meant for a vendor from going, unannounced, to one that charges.
func (s *Session) leaveAbsentProvider(d *desk) error {
	chosen := d.notebook.Settings().Provider
	if chosen == "" || chosen == s.providerID(d) {
		return nil
	}
	s.configure(d, func(settings *storage.Settings) { settings.Provider, settings.Model = hosted.ID, "" })
	return problem.New("provider_absent",
		"This notebook used %s, which cannot be reached now, so nothing was sent. Send it again to use hosted inference, which costs braincells.", chosen)
}

// modelID is the chosen model, or the server's default once the server no longer lists that one.
func (s *Session) modelID(d *desk) string {
	id, server := d.notebook.Settings().Model, s.client.Server()
	if s.providerID(d) == hosted.ID && (id == "" || !s.hostsModel(id)) {
		return server.DefaultModel
	}
	return id
}

// hostsModel trusts any name on a server that lists none.
func (s *Session) hostsModel(id string) bool {
	server := s.client.Server()
	_, listed := server.Model(id)
	return listed || len(server.Models) == 0
}

// SetProvider chooses who answers the next prompt. The conversation is kept.
func (s *Session) SetProvider(id string) error {
	return s.update(func(d *desk) error {
		if ids := s.providerIDs(); !slices.Contains(ids, id) {
			return problem.New("unknown_provider", "There is no provider %q here. Choose from: %s.", id, strings.Join(ids, ", "))
		}
		if s.turn != nil {
			return errBusy
		}
		if id != cmp.Or(d.notebook.Settings().Provider, hosted.ID) {
			s.configure(d, func(settings *storage.Settings) { settings.Provider, settings.Model = id, "" })
		}
		return nil
	})
}

// SetModel chooses the model of the next turns; "" is the provider's default.
func (s *Session) SetModel(id string) error {
	return s.update(func(d *desk) error {
		if s.providerID(d) == hosted.ID && id != "" && !s.hostsModel(id) {
			return problem.New("unknown_model", "This server does not list the model %q.", id)
		}
		s.configure(d, func(settings *storage.Settings) { settings.Model = id })
		return nil
	})
}

// pendingApproval is a question that a provider is waiting on.
type pendingApproval struct {
	provider.Approval
	answer chan provider.Decision
}

func (t *turn) Approve(ctx context.Context, request provider.Approval) provider.Decision {
	if request.ID == "" {
		request.ID = nonce.New()
	}
	pending := pendingApproval{request, make(chan provider.Decision, 1)}
	t.whileRunning(func() {
		t.approvals = append(t.approvals, pending)
		t.session.changed()
	})
	select {
	case decision := <-pending.answer:
		return decision
	case <-ctx.Done():
		t.whileRunning(func() { t.takeApproval(request.ID) })
		return provider.Cancel
	}
}

func (t *turn) takeApproval(id string) (pending pendingApproval, found bool) {
	at := slices.IndexFunc(t.approvals, func(each pendingApproval) bool { return each.ID == id })
	if at < 0 {
		return pending, false
	}
	pending = t.approvals[at]
	t.approvals = slices.Delete(t.approvals, at, at+1)
	t.session.changed()
	return pending, true
}

// RespondToApproval answers one of the approvals in State.
func (s *Session) RespondToApproval(id string, decision provider.Decision) error {
	if !slices.Contains([]provider.Decision{provider.Accept, provider.Always, provider.Decline, provider.Cancel}, decision) {
		return problem.New("bad_argument", "A decision is accept, always, decline or cancel.")
	}
	return s.update(func(*desk) error {
		if s.turn != nil {
			if pending, found := s.turn.takeApproval(id); found {
				pending.answer <- decision
				return nil
			}
		}
		return problem.New("not_found", "That approval is no longer waiting.")
	})
}
