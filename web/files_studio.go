//go:build studio

package web

import (
	"embed"
	"io/fs"
)

//go:embed dist
var dist embed.FS

// Files returns index.html, manifest.json and assets/.
func Files() (fs.FS, error) { return fs.Sub(dist, "dist") }
