package session_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/examples"
	"github.com/aesthetic-computer/aesel/session/piece"
	"github.com/aesthetic-computer/aesel/storage"
)

// monkey gives two tabs commands at random, without waiting for the last to end.
type monkey struct {
	*device
	random  *rand.Rand
	running sync.WaitGroup

	mu      sync.Mutex
	edits   map[string]string // each accepted edit's source, and the handle that it was made under
	deleted bool
	byHand  bool // Publish has been called, so a piece that fails may be public
}

func (m *monkey) note(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

// next picks a command. All that is random about it is settled before it runs.
func (m *monkey) next(w *window, step int, accounts bool) func() {
	ctx, state := context.Background(), w.State()
	source := painting(fmt.Sprint([]string{"fine", "fine", "throws", "hidden", "loops"}[m.random.IntN(5)], " ", step))
	id, version, flag := "", m.random.IntN(4), m.random.IntN(2) == 0
	if len(state.Notebooks) > 0 {
		id = state.Notebooks[m.random.IntN(len(state.Notebooks))].ID
	}
	edit := func() {
		if state.Handle != nil && w.EditSource(source) == nil {
			m.note(func() { m.edits[source] = *state.Handle })
		}
	}
	ask := func() { _ = w.ask(fmt.Sprint("prompt ", step), replyWith(say("Here."), write(source))) }
	commands := []func(){
		edit, edit, edit, ask, ask, w.Stop,
		func() { _ = w.TypeSource(source) },
		func() { _ = w.TypeSource(source + "(") },
		func() { _ = w.RestoreRevision(version) },
		func() { _ = w.PreviewRevision(version) },
		func() { _ = w.RestartPreview() },
		func() { _, _ = w.Capture(ctx) },
		func() { _ = w.NewPiece(map[bool]string{true: examples.All()[0].Name}[flag]) },
		func() { _ = w.Resume(ctx, id) },
		func() { _ = w.Rename(id, "Named") },
		func() { _ = w.SetAutoPublish(version > 0) },
		func() { _ = w.SetSlug(ctx, fmt.Sprint("slug", version)) },
		func() { _ = w.Unpublish(ctx) },
		func() { w.store.SetCapacity(map[bool]int{true: 1}[version == 0]) },
		func() {
			if file, err := w.Export(); err == nil {
				_ = w.Import(file, "")
			}
		},
	}
	if accounts {
		return m.among(append(commands, w.SignOut,
			func() { _ = w.AdoptToken(ctx, "token-a") },
			func() { _ = w.AdoptToken(ctx, "token-b") },
		))
	}
	if step > 40 { // the first part of a run keeps the stricter checks in force
		commands = append(commands,
			func() { m.note(func() { m.byHand = true }); _ = w.Publish(ctx, false) },
			func() { m.note(func() { m.deleted = true }); _ = w.Delete(id) },
			func() { _ = w.Undelete(id) },
		)
	}
	return m.among(commands)
}

func (m *monkey) among(commands []func()) func() { return commands[m.random.IntN(len(commands))] }

// history is every source that the store holds for a handle.
func (m *monkey) history(handle string) (sources []string) {
	library := storage.Open(m.store, "sub|"+handle, storage.Options{})
	list, err := library.List()
	m.must(err)
	for _, row := range list {
		notebook, err := library.Notebook(row.ID)
		m.must(err)
		for _, revision := range notebook.Revisions() {
			source, err := notebook.SourceAt(revision.Version)
			m.must(err)
			sources = append(sources, source)
		}
	}
	return sources
}

func (m *monkey) checkWork() {
	kept := map[string][]string{"a": m.history("a"), "b": m.history("b")}
	for source, handle := range m.edits {
		for owner, sources := range kept {
			if found := slices.Contains(sources, source); found != (owner == handle) && (found || !m.deleted) {
				m.t.Fatalf("@%s made this edit, and whether @%s has it is %v:\n%s", handle, owner, found, source)
			}
		}
	}
	for name, public := range m.site.pieces {
		if owner, _, _ := strings.Cut(name, "/"); !m.deleted && !slices.Contains(kept[owner], public.source) {
			m.t.Fatalf("%s is not @%s's work:\n%s", name, owner, public.source)
		}
	}
}

func (m *monkey) checkRequests() {
	for _, source := range m.site.uploaded() {
		if source == piece.Starter || source == examples.All()[0].Source || !m.byHand && !strings.HasPrefix(source, "// fine") {
			m.t.Fatalf("this went out:\n%s", source)
		}
	}
	prompts := map[string]bool{}
	for _, request := range m.site.inferences() {
		blocks := request.Messages[len(request.Messages)-1].Content
		if prompt := blocks[len(blocks)-1].Text; prompt != "" {
			m.equal("having sent "+prompt+" before", prompts[prompt], false)
			prompts[prompt] = true
		}
	}
	calls := m.site.count("")
	wait(time.Hour)
	m.equal("calls made while idle", m.site.count("")-calls, 0)
}

func (m *monkey) checkAtRest(w *window) {
	state := w.State()
	m.equal("busy, publishing and saved", []bool{state.Busy, state.Publishing, state.Saved}, []bool{false, false, true})
	m.equal("running entries", strings.Count(w.outline(), "running"), 0)
	if state.Preview.Showing == session.ShowingCurrent {
		m.equal("what runs", []any{state.Preview.Revision, state.Preview.SourceHash}, []any{state.Notebook.Revision, preview.Hash(state.Notebook.Source)})
	}
	if state.Publication != nil && state.Publication.Current {
		m.equal("the public piece", m.site.pieces[*state.Handle+"/"+state.Notebook.Slug].source, state.Notebook.Source)
	}
}

func TestRandomCommandsKeepThePromises(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			inTwoTabs(t, func(left, right *window) {
				m := &monkey{device: left.device, random: rand.New(rand.NewPCG(seed, 2)), edits: map[string]string{}}
				m.site.slow(50 * time.Millisecond)
				tabs := []*window{left, right}
				for step := range 30 + int(seed%2)*40 {
					m.running.Go(m.next(tabs[m.random.IntN(2)], step, seed%3 == 0))
					wait([]time.Duration{0, 20, 120, 700, 1600, 12000}[m.random.IntN(6)] * time.Millisecond)
				}
				m.running.Wait()
				m.store.SetCapacity(0)
				wait(time.Hour)
				for _, w := range tabs {
					if w.State().Account == session.Ready {
						m.must(w.Save())
					}
				}
				wait(time.Hour)
				for _, w := range tabs {
					if w.State().Account == session.Ready {
						m.checkAtRest(w)
					}
				}
				for _, token := range []string{"token-b", "token-a"} { // each account's unsaved work is written
					for _, w := range tabs {
						m.must(w.AdoptToken(context.Background(), token))
					}
					wait(time.Hour)
				}
				m.checkWork()
				m.checkRequests()
			})
		})
	}
}
