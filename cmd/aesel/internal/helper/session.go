package helper

import (
	"os"
	"path/filepath"
	"time"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/atomicfile"
	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// session is one of the host's notebooks.
type session struct {
	id        string
	pieceFile string
	used      time.Time
	providers map[string]provider.Provider // kept across turns, since they hold what was allowed "always"
	provider  provider.Provider
	next      provider.Turn // all of the next turn but its id and text

	log     eventLog
	changed chan struct{} // closed and replaced at each change
	latest  rpc.Operation
	running *operation
}

func (h *Helper) openSession(id string) *session {
	s := h.sessions[id]
	if s == nil {
		h.makeRoom()
		s = &session{
			// The folder must not change, as Claude files its conversations by folder.
			id: id, pieceFile: filepath.Join(h.config.Dir, "pieces", fileName(id), "piece.mjs"),
			providers: map[string]provider.Provider{}, changed: make(chan struct{}),
		}
		h.sessions[id] = s
	}
	s.used = time.Now()
	return s
}

// fileName is safe whatever the host chose for an id.
func fileName(id string) string { return preview.Hash(id)[:32] }

func (h *Helper) makeRoom() {
	if len(h.sessions) < maxSessions {
		return
	}
	var idlest *session // there is one, because few of them can be running
	for _, s := range h.sessions {
		if s.running == nil && (idlest == nil || s.used.Before(idlest.used)) {
			idlest = s
		}
	}
	delete(h.sessions, idlest.id)
}

func (h *Helper) runningTurns() (count int) {
	for _, s := range h.sessions {
		if s.running != nil {
			count++
		}
	}
	return count
}

func (s *session) configure(vendor Vendor, params rpc.Params) error {
	// The vendor may have left anything under this name.
	if err := os.RemoveAll(s.pieceFile); err != nil {
		return err
	}
	if err := atomicfile.Write(s.pieceFile, []byte(params.Source)); err != nil {
		return err
	}
	if s.providers[params.Provider] == nil {
		s.providers[params.Provider] = vendor.New(s.pieceFile)
	}
	next := provider.Turn{NotebookID: s.id, Model: params.Model, Source: params.Source}
	if params.Context != "" {
		next.Earlier = []provider.Line{{Role: provider.StudioRole, Text: params.Context}}
	}
	if params.Resume != nil {
		next.Resume = *params.Resume
	} else if s.provider != nil && s.provider.ID() == params.Provider {
		next.Resume = s.next.Resume
	}
	s.provider, s.next = s.providers[params.Provider], next
	return nil
}

func (s *session) emit(event rpc.Event) (sequence int64) {
	event.OperationID = s.latest.ID
	s.log.add(event)
	s.wake()
	return s.log.sequence
}

func (s *session) wake() {
	s.used = time.Now()
	close(s.changed)
	s.changed = make(chan struct{})
}
