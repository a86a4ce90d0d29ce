package session_test

import (
	"context"
	"testing"

	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// askingVendor writes a piece if it is allowed to.
type askingVendor struct{ turns []provider.Turn }

func (*askingVendor) ID() string { return "vendor" }

func (v *askingVendor) Run(ctx context.Context, turn provider.Turn, sink provider.Sink) error {
	v.turns = append(v.turns, turn)
	sink.Remember("thread-1")
	sink.Text("May I?")
	if sink.Approve(ctx, provider.Approval{Title: "Write the piece"}) != provider.Accept {
		return ctx.Err()
	}
	return sink.Source(painting("vendor"))
}

func TestVendorWaitsForApprovalAndSharesTheConversation(t *testing.T) {
	vendor := &askingVendor{}
	inWindow(t, func(w *window) {
		answer := func(decision provider.Decision) {
			ended := w.begin("to the vendor")
			w.must(w.RespondToApproval(w.State().Approvals[0].ID, decision))
			w.must(<-ended)
		}
		w.refused(w.SetProvider("nonesuch"), "unknown_provider")
		w.must(w.SetProvider("vendor"))
		answer(provider.Decline)
		w.equal("the revision after declining", w.State().Notebook.Revision, 0)
		answer(provider.Accept)
		w.equal("after accepting", []any{w.source(), vendor.turns[1].Resume, len(w.site.inferences())}, []any{painting("vendor"), "thread-1", 0})

		w.must(w.SetProvider("aesel"))
		w.must(w.ask("to the host"))
		w.contains(w.lastSent(), "to the vendor", "May I?")

		w.must(w.SetProvider("vendor"))
		ended := w.begin("once more")
		w.Stop()
		w.must(<-ended)
		w.equal("after another provider spoke", []any{vendor.turns[2].Resume, len(w.State().Approvals)}, []any{"", 0})
	}, func(config *session.Config) { config.Providers = []provider.Provider{vendor} })
}

func TestPromptForAnAbsentVendorIsNotSentToHostedInferenceUnannounced(t *testing.T) {
	onDevice(t, func(d *device) {
		withVendor := d.open(func(config *session.Config) { config.Providers = []provider.Provider{&askingVendor{}} })
		d.must(withVendor.SetProvider("vendor"))
		w := d.open()
		d.refused(w.ask("go"), "provider_absent")
		d.equal("requests", len(d.site.inferences()), 0)
		d.must(w.ask("go"))
	})
}
