package preview

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func line(level, message string) *ConsoleEvent {
	return &ConsoleEvent{Level: level, Message: message, At: 1}
}

func TestHash(t *testing.T) {
	// The first example of FIPS 180-2.
	if got := Hash("abc"); got != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Errorf("Hash = %s", got)
	}
}

func TestZeroVerifierCertifiesNothing(t *testing.T) {
	var v Verifier
	if v.Observe(Event{Kind: KindPainted}) || v.Certifies(Identity{}) {
		t.Error("an empty identity counted as evidence")
	}
}

func TestOnlyAMatchOfAllFourFieldsCounts(t *testing.T) {
	var v Verifier
	earlier := v.Expect("notebook", 3, "source")
	id := v.Expect("notebook", 3, "source")
	others := []Identity{earlier, id, id, id}
	others[1].SessionID, others[2].Revision, others[3].SourceHash = "another", 4, Hash("other source")

	for _, other := range others {
		for _, kind := range []Kind{KindPainted, KindFailed, KindConsole} {
			if v.Observe(Event{Identity: other, Kind: kind, Event: line("error", "late")}) {
				t.Errorf("%s from %+v counted", kind, other)
			}
		}
	}
	if v.Certifies(id) {
		t.Error("certified before its own frame")
	}
	v.Observe(Event{Identity: id, Kind: KindPainted})
	if !v.Certifies(id) || slices.ContainsFunc(others, v.Certifies) {
		t.Error("want the expected load certified, and no other")
	}
}

func TestStatus(t *testing.T) {
	painted, paused, resumed := Event{Kind: KindPainted}, Event{Kind: KindPaused}, Event{Kind: KindResumed}
	threw := Event{Kind: KindFailed, Event: line("error", "threw")}
	tests := []struct {
		name      string
		events    []Event
		status    Status
		certified bool
		cause     string
	}{
		{name: "loaded is not painted", events: []Event{{Kind: KindLoading}, {Kind: KindLoaded}}, status: Loading},
		{name: "unknown kind", events: []Event{{Kind: "rendered"}, {Kind: KindConsole}}, status: Loading},
		{name: "painted", events: []Event{painted, painted, {Kind: KindLoading}}, status: Rendered, certified: true},
		{name: "paused frame", events: []Event{painted, paused}, status: Paused, certified: true},
		{name: "paused unpainted", events: []Event{paused}, status: Paused},
		{name: "resumed", events: []Event{painted, paused, resumed}, status: Rendered, certified: true},
		{name: "failure is final", events: []Event{painted, threw, painted, paused, resumed}, status: Failed, cause: "threw"},
		{name: "first cause stays", events: []Event{threw, {Kind: KindStalled}, {Kind: KindConsole, Event: line("error", "next")}}, status: Failed, cause: "threw"},
		{name: "stalled", events: []Event{painted, {Kind: KindStalled}, painted}, status: Stalled, cause: "stopped answering"},
		{name: "invalidated", events: []Event{painted, {Kind: KindInvalidated}, painted}, status: Failed, cause: "no longer"},
		{name: "console.error", events: []Event{{Kind: KindConsole, Event: line("error", "hm"), Printed: true}, painted}, status: Rendered, certified: true},
		{name: "AC's exception", events: []Event{painted, {Kind: KindConsole, Event: line("error", "boom")}}, status: Failed, cause: "boom"},
		{name: "AC's warning", events: []Event{painted, {Kind: KindConsole, Event: line("warn", "hm")}}, status: Rendered, certified: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var v Verifier
			id := v.Expect("notebook", 0, "source")
			for _, e := range test.events {
				e.Identity = id
				before := asJSON(t, v.Evidence())
				if changed := v.Observe(e); changed != (asJSON(t, v.Evidence()) != before) {
					t.Errorf("Observe(%s) = %v", e.Kind, changed)
				}
			}
			got := v.Evidence()
			if got.Status != test.status || v.Certifies(id) != test.certified {
				t.Errorf("status %s, certified %v", got.Status, v.Certifies(id))
			}
			if (got.Error != nil) != (test.cause != "") || got.Error != nil && !strings.Contains(got.Error.Message, test.cause) {
				t.Errorf("error %+v, want %q", got.Error, test.cause)
			}
			next := v.Expect("notebook", 1, "repaired")
			if fresh := v.Evidence(); asJSON(t, fresh) != asJSON(t, Evidence{Identity: next, Status: Loading, Console: []ConsoleEvent{}}) {
				t.Errorf("the next load began as %+v", fresh)
			}
		})
	}
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestConsoleKeepsTheLatestAndBoundsThem(t *testing.T) {
	var v Verifier
	id := v.Expect("notebook", 0, "source")
	for i := range 250 {
		v.Observe(Event{Identity: id, Kind: KindConsole, Event: line("debug", strconv.Itoa(i))})
	}
	v.Observe(Event{Identity: id, Kind: KindConsole, Event: line("warn", strings.Repeat("é", 2001))})

	console := v.Evidence().Console
	if len(console) != 100 || console[0] != *line("log", "151") || console[98].Message != "249" {
		t.Errorf("kept %d events, from %+v", len(console), console[0])
	}
	if last := console[len(console)-1]; last != *line("warn", strings.Repeat("é", 2000)) {
		t.Errorf("the long message has %d bytes", len(last.Message))
	}
}

func TestEventReadsTheFramesJSON(t *testing.T) {
	var got Event
	text := `{"sessionID":"n","revision":2,"requestID":3,"sourceHash":"h","kind":"console",` +
		`"event":{"level":"error","message":"m","at":1700000000000,"line":7,"column":4},"printed":true}`
	if err := json.Unmarshal([]byte(text), &got); err != nil || asJSON(t, got) != text {
		t.Errorf("read %+v, %v", got, err)
	}
}
