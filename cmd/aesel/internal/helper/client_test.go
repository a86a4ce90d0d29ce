package helper

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/claude"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/codex"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/vendortest"
	"github.com/aesthetic-computer/aesel/session/helperclient"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// These test session/helperclient, which cannot import the helper that it is for.

var aTurn = provider.Turn{ID: "o", NotebookID: "s", Text: "go", Source: "// piece"}

func TestClientRunsTheRealVendors(t *testing.T) {
	vendortest.Each(t, func(t *testing.T, rig *vendortest.Rig) {
		dir := vendortest.TempDir(t)
		paths := map[string]string{"claude": filepath.Join(dir, "absent"), "codex": filepath.Join(dir, "absent")}
		paths[rig.ID] = rig.Path
		h := serve(t, Config{Dir: dir, Verify: signedIn, Vendors: []Vendor{
			Bridged(claude.New, paths["claude"], rig.Env), Bridged(codex.New, paths["codex"], rig.Env),
		}})
		available, err := helperclient.New(h.call).Providers(t.Context())
		if err != nil || len(available) != 1 || available[0].ID() != rig.ID {
			t.Fatal(available, err)
		}
		command := vendortest.Step{Command: "echo 'export function paint() {}' >> piece.mjs"}
		rig.Model.Script(command, vendortest.Step{Say: "It paints now."})
		first := &vendortest.Sink{Decisions: []provider.Decision{provider.Accept}}
		turn := provider.Turn{ID: "one", NotebookID: "n", Text: "first-prompt", Source: "// a\n", Earlier: []provider.Line{{Role: "user", Text: "said-before"}}}
		if err := available[0].Run(t.Context(), turn, first); err != nil {
			t.Fatal(err)
		}
		if first.Reply() != "It paints now." || len(first.Approvals) != 1 || len(first.Activities) != 1 ||
			!slices.Equal(first.Sources, []string{"// a\nexport function paint() {}\n"}) || !strings.Contains(rig.Model.LastRequest(), "[user] said-before") {
			t.Errorf("%+v", first)
		}

		rig.Model.Script(vendortest.Step{Say: "Seen."})
		turn = provider.Turn{ID: "two", NotebookID: "n", Text: "more", Source: "// by-hand\n", Resume: first.Resume}
		if err := available[0].Run(t.Context(), turn, &vendortest.Sink{}); err != nil {
			t.Fatal(err)
		}
		if request := rig.Model.LastRequest(); !strings.Contains(request, "first-prompt") || !strings.Contains(request, "by-hand") {
			t.Error("the second turn did not resume the first with the person's edit")
		}
	})
}

func TestClientOutlastsLostAnswers(t *testing.T) {
	var runs atomic.Int32
	h := serve(t, offering(t, func(ctx context.Context, _ provider.Turn, sink provider.Sink) error {
		runs.Add(1)
		sink.Text("May I? ")
		sink.Text(string(sink.Approve(ctx, provider.Approval{ID: "a"})))
		return sink.Source("// new")
	}))
	var seen sync.Map
	lossy := func(ctx context.Context, method string, params any) (json.RawMessage, error) {
		result, err := h.call(ctx, method, params)
		if _, again := seen.LoadOrStore(method, true); !again {
			return nil, errors.New("the answer was lost")
		}
		return result, err
	}
	sink := &vendortest.Sink{Decisions: []provider.Decision{provider.Always}}
	if err := helperclient.New(lossy).Provider("fake").Run(t.Context(), aTurn, sink); err != nil {
		t.Fatal(err)
	}
	if runs.Load() != 1 || sink.Reply() != "May I? always" || !slices.Equal(sink.Sources, []string{"// new"}) {
		t.Errorf("%d runs: %+v", runs.Load(), sink)
	}
}

func TestClientStopsATurnAndKeepsItsLastChange(t *testing.T) {
	h := serve(t, offering(t, func(ctx context.Context, _ provider.Turn, sink provider.Sink) error {
		sink.Approve(ctx, provider.Approval{ID: "a"})
		return errors.Join(sink.Source("// last"), ctx.Err())
	}))
	ctx, stop := context.WithCancel(t.Context())
	sink := &vendortest.Sink{OnWait: stop}
	err := helperclient.New(h.call).Provider("fake").Run(ctx, aTurn, sink)
	if !errors.Is(err, context.Canceled) || !slices.Equal(sink.Sources, []string{"// last"}) {
		t.Errorf("%v: %+v", err, sink)
	}
}

func TestClientTakesOverFromAReloadedPage(t *testing.T) {
	h := serve(t, offering(t, func(ctx context.Context, turn provider.Turn, sink provider.Sink) error {
		sink.Text(turn.ID)
		if turn.ID == "abandoned" {
			<-ctx.Done()
		}
		return ctx.Err()
	}))
	h.must("configure", setup("s"))
	h.must("turn", prompt("s", "abandoned"))
	sink := &vendortest.Sink{}
	if err := helperclient.New(h.call).Provider("fake").Run(t.Context(), aTurn, sink); err != nil || sink.Reply() != "o" {
		t.Errorf("%v: %+v", err, sink)
	}
}

func TestClientThatFallsBehindMissesWordsButNotThePiece(t *testing.T) {
	h := serve(t, offering(t, func(_ context.Context, _ provider.Turn, sink provider.Sink) error {
		err := sink.Source("// early")
		for range 400 {
			sink.Text(strings.Repeat("<", 1000)) // six times as long in JSON
		}
		return err
	}))
	late := func(ctx context.Context, method string, params any) (json.RawMessage, error) {
		if method == "events" {
			h.until(done)
		}
		result, err := h.call(ctx, method, params)
		if len(result) > maxRequestBytes {
			t.Errorf("an answer of %d bytes", len(result))
		}
		return result, err
	}
	sink := &vendortest.Sink{}
	err := helperclient.New(late).Provider("fake").Run(t.Context(), aTurn, sink)
	if err != nil || !slices.Equal(sink.Sources, []string{"// early"}) || !slices.Equal(sink.Activities, []string{"Part of this reply was missed"}) {
		t.Errorf("%v: sources %q, activities %q", err, sink.Sources, sink.Activities)
	}
}

func TestClientPassesOnWhatWentWrong(t *testing.T) {
	conflict := errors.New("edited meanwhile")
	h := serve(t, offering(t, func(_ context.Context, turn provider.Turn, sink provider.Sink) error {
		if turn.ID == "fails" {
			return problem.New("vendor_signed_out", "Sign in to 100%% of it.")
		}
		return sink.Source("// new")
	}))
	client, failing := helperclient.New(h.call), aTurn
	failing.ID = "fails"
	if err := client.Provider("fake").Run(t.Context(), failing, &vendortest.Sink{}); !problem.Is(err, "vendor_signed_out") || err.Error() != "Sign in to 100% of it." {
		t.Error(err)
	}
	if err := client.Provider("fake").Run(t.Context(), aTurn, &vendortest.Sink{Refusal: conflict}); !errors.Is(err, conflict) {
		t.Error(err)
	}
	if err := client.Provider("other").Run(t.Context(), aTurn, &vendortest.Sink{}); !problem.Is(err, "unknown_provider") {
		t.Error(err)
	}
}
