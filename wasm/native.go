//go:build js && wasm

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/hack-pad/safejs"

	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/helperclient"
	"github.com/aesthetic-computer/aesel/session/problem"
)

const capabilitiesTimeout = 20 * time.Second

// nativeHost is what an app around the page adds: a way to the helper, and a store that writes later.
type nativeHost struct {
	helper       *helperclient.Client
	storeProblem *problem.Problem
}

// jsHelper sends calls through an async JavaScript function of JSON text.
type jsHelper struct{ send safejs.Value }

func (h jsHelper) call(ctx context.Context, method string, params any) (json.RawMessage, error) {
	reply, err := awaitCall(ctx, h.send, "call", nil, encode(map[string]any{"method": method, "params": params}))
	if err != nil {
		return nil, err
	}
	var answer struct {
		Result      json.RawMessage
		Error, Code string
	}
	if err := json.Unmarshal([]byte(text(reply)), &answer); err != nil {
		return nil, problem.New("bad_answer", "The helper's answer to %q could not be read.", method)
	}
	if answer.Error != "" {
		return nil, problem.New(cmp.Or(answer.Code, "vendor_failed"), "%s", answer.Error)
	}
	return answer.Result, nil
}

// refreshProviders keeps the list when the helper is away, so that a prompt meant for a vendor fails,
// and is not charged for by hosted inference.
func (b *binding) refreshProviders() error {
	if b.native.helper == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(b.ctx, capabilitiesTimeout)
	defer cancel()
	vendors, err := b.native.helper.Providers(ctx)
	if err == nil {
		b.SetProviders(vendors)
	}
	return err
}

// setProvider asks about a name that it does not know, as the helper may have started since.
func (b *binding) setProvider(id string) error {
	if !slices.Contains(b.State().Providers, id) {
		if err := b.refreshProviders(); err != nil {
			return err
		}
	}
	return b.SetProvider(id)
}

func (b *binding) setStoreProblem(cause string) {
	b.native.storeProblem = nil
	if cause != "" {
		b.native.storeProblem = problem.New("storage_failed", "The app could not save your latest work (%s). Export it before you leave.", cause)
	}
	b.outlet.send(session.Event{Type: session.StateEvent})
}

// state counts work as unsaved while the host cannot write it, although the session's store took it.
func (b *binding) state() session.State {
	state := b.State()
	if b.native.storeProblem != nil {
		state.Saved, state.Storage.Problem = false, b.native.storeProblem
	}
	return state
}
