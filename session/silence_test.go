package session_test

import (
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/preview"
)

func TestASilentRuntimeIsReportedUntilItSpeaks(t *testing.T) {
	inWindow(t, func(w *window) {
		w.must(w.EditSource(painting("hidden")))
		wait(5 * time.Second)
		w.equal("silent after 5 s", w.State().Preview.Silent, false)
		wait(2 * time.Second)
		w.equal("silent after 7 s", w.State().Preview.Silent, true)
		w.equal("the status in a new window", w.open().State().Preview.Status, preview.Loading)

		load := w.preview.loaded()[len(w.preview.loaded())-1]
		id := preview.Identity{SessionID: load.SessionID, Revision: load.Revision, RequestID: load.RequestID, SourceHash: preview.Hash(load.Source)}
		w.Observe(preview.Event{Identity: id, Kind: preview.KindLoading})
		w.equal("silent after an event", w.State().Preview.Silent, false)
	})
}
