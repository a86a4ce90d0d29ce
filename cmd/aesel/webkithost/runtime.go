//go:build webkitgtk

package main

import (
	"context"

	"github.com/aesthetic-computer/aesel/cmd/aesel/webkithost/window"
)

// acSEND appears some time after its page has loaded. Of the messages that wait for it, the newest counts.
const sendToRuntime = `
window.__aeselNext = argument;
while (!window.acSEND) await new Promise((resolve) => setTimeout(resolve, 50));
const next = window.__aeselNext;
window.__aeselNext = "";
if (next && next !== window.__aeselSent) window.acSEND(JSON.parse(window.__aeselSent = next));`

// runtimeView joins `aeselPreview` to the view that has Aesthetic Computer's runtime. Only GTK's thread uses it.
type runtimeView struct {
	present bool
	newest  string // the last message for acSEND
}

func (r *runtimeView) answer(ctx context.Context, call body, reply func(any)) {
	switch {
	case r.present && call.Method == "send":
		r.newest = string(call.Message)
		window.CallRuntime(`window.__aeselSent = "";`+sendToRuntime, r.newest)
		reply(nil)
	case r.present && call.Method == "mute":
		window.MuteRuntime(call.On)
		reply(nil)
	case r.present && call.Method == "snapshot":
		go func() {
			if png, err := window.SnapshotRuntime().Wait(ctx); err != nil {
				reply(refusal(err.Error()))
			} else {
				reply(map[string][]byte{"png": png})
			}
		}()
	default:
		reply(refusal("There is no such preview method."))
	}
}

// resend gives the piece to a page that has loaded since it was sent.
func (r *runtimeView) resend() { window.CallRuntime(sendToRuntime, r.newest) }

func passEvidence(detail string) {
	window.CallStudio(`dispatchEvent(new CustomEvent("aesel-preview", { detail: JSON.parse(argument) ?? {} }))`, detail)
}
