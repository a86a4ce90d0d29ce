//go:build js && wasm

package main

import (
	"encoding/base64"

	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session/examples"
	"github.com/aesthetic-computer/aesel/session/markdown"
	"github.com/aesthetic-computer/aesel/session/piece"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// reads answer at once.
var reads = map[string]handler{
	"state":          func(c call) (any, error) { return c.state(), nil },
	"entries":        func(c call) (any, error) { return c.Entries(), nil },
	"pieceAPI":       func(call) (any, error) { return piece.API(), nil },
	"starters":       starters,
	"renderMarkdown": taking(func(_ call, text string) (any, error) { return markdown.Render(text), nil }),
	"checkSource": taking(func(_ call, source string) (any, error) {
		return append([]piece.Diagnostic{}, piece.Check(source)...), nil
	}),
	"writeMarkdown": takingTexts(2, func(c call, id, text string) (any, error) { return c.outlet.patches(id, text), nil }),
	"closeMarkdown": taking(func(c call, id string) (any, error) { delete(c.outlet.replies, id); return nil, nil }),
}

// commands may wait, and settle a promise.
var commands = map[string]handler{
	"restore":       func(c call) (any, error) { return nil, c.Restore(c.ctx) },
	"adoptToken":    takingTexts(0, func(c call, token, _ string) (any, error) { return nil, c.AdoptToken(c.ctx, token) }),
	"claimHandle":   taking(func(c call, handle string) (any, error) { return nil, c.ClaimHandle(c.ctx, handle) }),
	"signOut":       func(c call) (any, error) { c.SignOut(); return nil, nil },
	"exportAccount": func(c call) (any, error) { return asText(c.ExportAccount(c.ctx)) },
	"deleteAccount": func(c call) (any, error) { return nil, c.DeleteAccount(c.ctx) },

	"ask":         taking(func(c call, text string) (any, error) { return nil, c.Ask(c.ctx, text) }),
	"stop":        func(c call) (any, error) { c.Stop(); return nil, nil },
	"setComposer": taking(func(c call, text string) (any, error) { return nil, c.SetComposer(text) }),
	"setModel":    taking(func(c call, id string) (any, error) { return nil, c.SetModel(id) }),
	"setProvider": taking(func(c call, id string) (any, error) { return nil, c.setProvider(id) }),
	"respondToApproval": takingTexts(2, func(c call, id, decision string) (any, error) {
		return nil, c.RespondToApproval(id, provider.Decision(decision))
	}),

	"editSource":      taking(func(c call, source string) (any, error) { return nil, c.EditSource(source) }),
	"typeSource":      taking(func(c call, source string) (any, error) { return nil, c.TypeSource(source) }),
	"revisions":       func(c call) (any, error) { return c.Revisions() },
	"revision":        taking(func(c call, version int) (any, error) { return c.Revision(version) }),
	"previewRevision": taking(func(c call, version int) (any, error) { return nil, c.PreviewRevision(version) }),
	"restoreRevision": taking(func(c call, version int) (any, error) { return nil, c.RestoreRevision(version) }),

	"restartPreview": func(c call) (any, error) { return nil, c.RestartPreview() },
	"setPaused":      taking(func(c call, paused bool) (any, error) { return nil, c.SetPaused(paused) }),
	"capture":        func(c call) (any, error) { return c.Capture(c.ctx) },

	"newPiece":          takingTexts(0, func(c call, starter, _ string) (any, error) { return nil, c.NewPiece(starter) }),
	"resumeSession":     taking(func(c call, id string) (any, error) { return nil, c.Resume(c.ctx, id) }),
	"searchNotebooks":   taking(func(c call, query string) (any, error) { return c.Search(query) }),
	"thumbnail":         taking(thumbnail),
	"renameNotebook":    takingTexts(2, func(c call, id, title string) (any, error) { return nil, c.Rename(id, title) }),
	"duplicateNotebook": taking(func(c call, id string) (any, error) { return nil, c.Duplicate(id) }),
	"deleteNotebook":    taking(func(c call, id string) (any, error) { return nil, c.Delete(id) }),
	"undeleteNotebook":  taking(func(c call, id string) (any, error) { return nil, c.Undelete(id) }),
	"exportNotebook":    func(c call) (any, error) { return asText(c.Export()) },
	"exportAll":         func(c call) (any, error) { return asText(c.ExportAll()) },
	"importNotebook":    takingTexts(1, func(c call, file, name string) (any, error) { return nil, c.Import([]byte(file), name) }),
	"remix":             taking(func(c call, name string) (any, error) { return nil, c.Remix(c.ctx, name) }),

	"publish":        func(c call) (any, error) { return nil, c.Publish(c.ctx, false) },
	"unpublish":      func(c call) (any, error) { return nil, c.Unpublish(c.ctx) },
	"setAutoPublish": taking(func(c call, on bool) (any, error) { return nil, c.SetAutoPublish(on) }),
	"setSlug":        taking(func(c call, slug string) (any, error) { return nil, c.SetSlug(c.ctx, slug) }),

	"refreshCredits": func(c call) (any, error) { return nil, c.RefreshCredits(c.ctx) },
	"setTurnBudget":  taking(func(c call, braincells int64) (any, error) { return nil, c.SetTurnBudget(c.ctx, braincells) }),
	"statement":      takingTexts(0, func(c call, before, _ string) (any, error) { return c.Statement(c.ctx, before) }),
	"statementCSV":   func(c call) (any, error) { return asText(c.StatementCSV(c.ctx)) },
	"checkout":       func(c call) (any, error) { return c.Checkout(c.ctx) },

	"save":             func(c call) (any, error) { return nil, c.Save() },
	"setStoreProblem":  takingTexts(0, func(c call, cause, _ string) (any, error) { c.setStoreProblem(cause); return nil, nil }),
	"refreshProviders": func(c call) (any, error) { return nil, c.refreshProviders() },

	// The rest are for web/src/core alone.
	"observe":        taking(func(c call, event preview.Event) (any, error) { c.Observe(event); return nil, nil }),
	"storageChanged": taking(func(c call, key string) (any, error) { c.StorageChanged(key); return nil, nil }),
	"dispose":        func(c call) (any, error) { c.dispose(); return nil, nil },
}

func starters(call) (any, error) {
	var list []map[string]string
	for _, example := range examples.All() {
		list = append(list, map[string]string{"name": example.Name, "title": example.Title, "prompt": example.Prompt})
	}
	return list, nil
}

func thumbnail(c call, id string) (any, error) {
	png, err := c.Thumbnail(id)
	if len(png) == 0 {
		return "", err
	}
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(png), nil
}
