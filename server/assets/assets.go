// Package assets serves the built studio: its page, and the hashed files that pages load.
package assets

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/aesthetic-computer/aesel/server/api"
)

// The system's own table is not used, as on some machines it calls scripts plain text.
var contentTypes = map[string]string{
	".css":   "text/css; charset=utf-8",
	".html":  "text/html; charset=utf-8",
	".js":    "text/javascript; charset=utf-8",
	".png":   "image/png",
	".svg":   "image/svg+xml",
	".wasm":  "application/wasm",
	".woff2": "font/woff2",
}

var errNotFound = api.Refuse(http.StatusNotFound, "not_found", "There is no such file. Reload the page.")

// Bundle is what one page loads. Its paths have no leading slash.
type Bundle struct {
	Script  string
	Imports []string
	Style   string
}

// Assets is one build of the studio.
type Assets struct {
	Viewer    Bundle
	files     fs.FS
	indexHash string
	policy    string
}

// New reads a build. Without one, files is nil and the studio's page says so.
func New(files fs.FS, studio Policy) (*Assets, error) {
	a := &Assets{files: files, policy: studio.String()}
	if files == nil {
		return a, nil
	}
	index, err := fs.ReadFile(files, "index.html")
	if err != nil {
		return nil, fmt.Errorf("the built studio is incomplete: %w", err)
	}
	text, err := fs.ReadFile(files, "manifest.json")
	if err != nil {
		return nil, fmt.Errorf("the built studio is incomplete: %w", err)
	}
	var manifest struct{ Viewer Bundle }
	if err := json.Unmarshal(text, &manifest); err != nil {
		return nil, fmt.Errorf("the built studio's manifest is damaged: %w", err)
	}
	// The policy is part of the tag, so that a changed one reaches browsers that hold the page.
	a.Viewer, a.indexHash = manifest.Viewer, api.Digest(string(index) + a.policy)[:16]
	return a, nil
}

// Routes serve the studio's page and the assets.
func (a *Assets) Routes() []api.Route {
	return []api.Route{
		{Pattern: "GET /{$}", Access: api.Public, Serve: a.serveStudio},
		{Pattern: "GET /assets/{name}", Access: api.Public, Serve: a.serveAsset},
	}
}

func (a *Assets) serveStudio(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	if a.files == nil {
		http.Error(w, "The studio is not built into this server. Build it with ./build.sh.", http.StatusServiceUnavailable)
		return nil
	}
	w.Header().Set("Content-Security-Policy", a.policy)
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", `W/"`+a.indexHash+`"`)
	return a.send(w, r, "index.html")
}

func (a *Assets) serveAsset(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	name := r.PathValue("name")
	if a.files == nil || contentTypes[path.Ext(name)] == "" {
		return errNotFound
	}
	if path.Ext(name) == ".html" {
		w.Header().Set("Content-Security-Policy", framePolicy)
	}
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	return a.send(w, r, "assets/"+name)
}

// send answers with the smallest form of the file that the caller accepts.
func (a *Assets) send(w http.ResponseWriter, r *http.Request, name string) error {
	for _, form := range []struct{ coding, suffix string }{{"br", ".br"}, {"gzip", ".gz"}, {}} {
		if form.coding != "" && !accepts(r, form.coding) {
			continue
		}
		file, err := a.files.Open(name + form.suffix)
		if err != nil {
			continue
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		if form.coding != "" {
			w.Header().Set("Content-Encoding", form.coding)
			w.Header().Set("Content-Length", strconv.FormatInt(info.Size(), 10)) // ServeContent omits it for a coding
		}
		w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
		w.Header().Add("Vary", "Accept-Encoding")
		http.ServeContent(w, r, "", time.Time{}, file.(io.ReadSeeker))
		return nil
	}
	return errNotFound
}

func accepts(r *http.Request, coding string) bool {
	for offer := range strings.SplitSeq(strings.ToLower(r.Header.Get("Accept-Encoding")), ",") {
		name, weight, weighted := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q=")
		if name == coding {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}
