//go:build studio

package web

import (
	"context"
	"embed"
	"io"
	"io/fs"
)

//go:embed dist
var dist embed.FS

// Files returns index.html, manifest.json and assets/.
func Files(context.Context, io.Writer) (fs.FS, error) { return fs.Sub(dist, "dist") }
