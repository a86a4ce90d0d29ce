package workspace

import (
	"context"

	"github.com/aesthetic-computer/aesel/session/provider"
)

// Vendor makes a provider that edits the piece file itself. Making one starts nothing.
type Vendor func(pieceFile string) provider.Provider

// fileVendor follows the open piece. A session runs one turn at a time.
type fileVendor struct {
	vendor    Vendor
	workspace *Workspace
	byFile    map[string]provider.Provider // each remembers what its conversation has approved
}

func (w *Workspace) providers() (providers []provider.Provider) {
	for _, vendor := range w.config.Vendors {
		providers = append(providers, &fileVendor{vendor, w, map[string]provider.Provider{}})
	}
	return providers
}

func (v *fileVendor) ID() string { return v.vendor("").ID() }

// Run leaves the file to the vendor, which offers each version of it to the session.
func (v *fileVendor) Run(ctx context.Context, turn provider.Turn, sink provider.Sink) error {
	open, _ := v.workspace.current()
	if open == nil {
		return ErrNotReady
	}
	if v.byFile[open.path] == nil {
		v.byFile[open.path] = v.vendor(open.path)
	}
	v.workspace.lendFile(open, true)
	defer v.workspace.lendFile(open, false)
	return v.byFile[open.path].Run(ctx, turn, sink)
}

func (w *Workspace) lendFile(open *openPiece, lent bool) {
	w.fileMu.Lock()
	defer w.fileMu.Unlock()
	open.vendorHasIt = lent
}
