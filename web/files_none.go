//go:build !studio

package web

import "io/fs"

// Files returns ErrNotBuilt.
func Files() (fs.FS, error) { return nil, ErrNotBuilt }
