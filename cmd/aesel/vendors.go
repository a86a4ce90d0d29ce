package main

import (
	"os"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/bridge"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/claude"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/codex"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/workspace"
	"github.com/aesthetic-computer/aesel/session/provider"
)

type vendorFlags struct {
	Claude string `placeholder:"PATH" help:"Claude Code's program, if it is not on PATH."`
	Codex  string `placeholder:"PATH" help:"Codex's program, if it is not on PATH."`
}

// vendors work in the piece's folder, or in pro mode where the terminal was started.
func (f vendorFlags) vendors(pro bool) []workspace.Vendor {
	var dir string
	if pro {
		dir, _ = os.Getwd() // if it has gone, the piece's folder will do
	}
	vendor := func(start func(bridge.Options) *bridge.Provider, path string) workspace.Vendor {
		return func(pieceFile string) provider.Provider {
			return start(bridge.Options{Path: path, Dir: dir, PieceFile: pieceFile, Pro: pro})
		}
	}
	return []workspace.Vendor{vendor(claude.New, f.Claude), vendor(codex.New, f.Codex)}
}
