package publishing

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/piece"
)

// Piece describes a public piece.
type Piece struct {
	Slug       string  `json:"slug"`
	URL        string  `json:"url"`
	SourceHash string  `json:"sourceHash"`
	UpdatedAt  int64   `json:"updatedAt"` // epoch milliseconds
	Image      *string `json:"image"`     // the URL of its picture
}

// Author is an account whose pieces are on show.
type Author struct {
	Handle  string
	account string
}

// FindAuthor returns ErrNotFound for a handle that is unknown or suspended.
func (p *Pieces) FindAuthor(ctx context.Context, handle string) (Author, error) {
	account, err := accounts.New(p.DB, p.Now).FindByHandle(ctx, handle)
	if errors.Is(err, accounts.ErrNotFound) || account.Suspended {
		return Author{}, ErrNotFound
	}
	return Author{account.Handle, account.Subject}, err
}

const selectPieces = `SELECT slug, source_hash, updated_at, image_size > 0 FROM pieces WHERE account = $1 `

// List returns an author's pieces, most recently published first.
func (p *Pieces) List(ctx context.Context, author Author) ([]Piece, error) {
	return p.query(ctx, author, selectPieces+`ORDER BY updated_at DESC, slug`, author.account)
}

// Find returns one piece, or ErrNotFound.
func (p *Pieces) Find(ctx context.Context, author Author, slug string) (Piece, error) {
	if !piece.ValidSlug(slug) {
		return Piece{}, ErrNotFound
	}
	found, err := p.query(ctx, author, selectPieces+`AND slug = $2`, author.account, slug)
	if err != nil {
		return Piece{}, err
	}
	if len(found) == 0 {
		return Piece{}, ErrNotFound
	}
	return found[0], nil
}

func (p *Pieces) query(ctx context.Context, author Author, query string, args ...any) ([]Piece, error) {
	found := []Piece{}
	err := database.ForEach(ctx, p.DB, query, args, func(row database.Scanner) error {
		var one Piece
		var hasImage bool
		if err := row.Scan(&one.Slug, &one.SourceHash, &one.UpdatedAt, &hasImage); err != nil {
			return err
		}
		one.URL = p.Site + "/@" + author.Handle + "/" + one.Slug
		if hasImage { // the query string makes sites that cache previews by URL fetch a new one
			one.Image = new(p.Site + "/media/@" + author.Handle + "/piece/" + one.Slug + ".png?v=" + one.SourceHash[:12])
		}
		found = append(found, one)
		return nil
	})
	return found, err
}

func (p *Pieces) serveList(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	author, err := p.FindAuthor(r.Context(), r.PathValue("handle"))
	if err != nil {
		return err
	}
	list, err := p.List(r.Context(), author)
	if err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, map[string]any{"pieces": list})
	return nil
}

// Source goes out as plain text. With nosniff no browser will run it as a script, a module or a
// worker, and with the sandbox policy it has no origin even when opened as a page.
var media = map[string]struct{ contentType, query string }{
	".mjs": {"text/plain; charset=utf-8", `SELECT source FROM pieces WHERE account = $1 AND slug = $2`},
	".png": {"image/png", `SELECT image FROM pieces WHERE account = $1 AND slug = $2 AND image_size > 0`},
}

func (p *Pieces) serveMedia(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	extension := path.Ext(r.PathValue("file"))
	slug := strings.TrimSuffix(r.PathValue("file"), extension)
	kind, known := media[extension]
	if !known || !piece.ValidSlug(slug) {
		return ErrNotFound
	}
	author, err := p.FindAuthor(r.Context(), r.PathValue("handle"))
	if err != nil {
		return err
	}
	var content []byte
	err = p.DB.QueryRowContext(r.Context(), kind.query, author.account, slug).Scan(&content)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	if err != nil {
		return err
	}
	header := w.Header()
	header.Set("Content-Type", kind.contentType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", `"`+api.Digest(content)+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	return nil
}
