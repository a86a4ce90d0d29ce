// Package pages renders the public pages of people and pieces: the title and link preview that
// other sites read, around the element in which the viewer draws.
package pages

import (
	"context"
	_ "embed" // for the template
	"encoding/json"
	"errors"
	"html/template"
	"net/http"
	"strings"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/assets"
	"github.com/aesthetic-computer/aesel/server/publishing"
	"github.com/aesthetic-computer/aesel/session/piece"
)

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New("page").Parse(pageSource))

// Pages serves the paths that begin with "/@".
type Pages struct {
	Pieces  *publishing.Pieces
	Viewer  assets.Bundle
	Site    string
	Framers []string
}

type page struct {
	Kind                     string // piece, profile or missing
	Title, Description, URL  string
	Image                    *string
	Handle, Slug, SourceHash string
	Arguments                string // JSON
	Viewer                   assets.Bundle
}

// Routes match any path, as a pattern cannot ask for the "@". Mount them apart from the rest.
func (p *Pages) Routes() []api.Route {
	return []api.Route{
		{Pattern: "GET /{handle}", Access: api.Public, Serve: p.serve},
		{Pattern: "GET /{handle}/{slug...}", Access: api.Public, Serve: p.serve},
	}
}

func (p *Pages) serve(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	status := http.StatusOK
	slug, arguments := cutArguments(strings.TrimSuffix(r.PathValue("slug"), "/"))
	content, err := p.describe(r.Context(), r.PathValue("handle"), slug)
	if errors.Is(err, publishing.ErrNotFound) {
		status = http.StatusNotFound
		content = page{Kind: "missing", Title: "Not found", Description: "Nothing is published at this address.", Handle: content.Handle}
		if piece.ValidSlug(slug) {
			content.Slug = slug // its live channel may be open all the same
		}
	} else if err != nil {
		return err
	}
	content.Viewer, content.Arguments = p.Viewer, arguments
	policy := assets.Policy{
		Connect:   []string{"ws" + strings.TrimPrefix(p.Site, "http")}, // older Safari leaves sockets out of 'self'
		Framers:   p.Framers,
		AnyFramer: r.URL.Query().Has("embed"),
	}
	w.Header().Set("Content-Security-Policy", policy.String())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	w.WriteHeader(status)
	_ = pageTemplate.Execute(w, content) // it fails only when the caller has gone
	return nil
}

// cutArguments reads "slug:a:b~c~d", which gives the piece the colon a, b and the params c, d.
func cutArguments(path string) (slug, arguments string) {
	params := strings.Split(path, "~")
	colon := strings.Split(params[0], ":")
	encoded, _ := json.Marshal(map[string][]string{"colon": colon[1:], "params": params[1:]}) // strings always encode
	return colon[0], string(encoded)
}

func (p *Pages) describe(ctx context.Context, handle, slug string) (page, error) {
	author, err := p.Pieces.FindAuthor(ctx, handle)
	if err != nil {
		return page{}, err
	}
	name := "@" + author.Handle
	if slug == "" {
		return page{Kind: "profile", Title: name, Description: "Pieces by " + name + ".", URL: p.Site + "/" + name, Handle: author.Handle}, nil
	}
	found, err := p.Pieces.Find(ctx, author, slug)
	return page{
		Kind: "piece", Title: slug + " by " + name, Description: "A piece made in Aesel. Open it to play, read its source or remix it.",
		URL: found.URL, Image: found.Image, Handle: author.Handle, Slug: slug, SourceHash: found.SourceHash,
	}, err
}
