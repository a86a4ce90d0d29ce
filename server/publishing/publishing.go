// Package publishing puts pieces at their public addresses: an account takes a grant, uploads
// against it, and anyone may read the result.
package publishing

import (
	"context"
	"net/http"
	"time"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
)

// ErrNotFound means that no such piece is public.
var ErrNotFound = api.Refuse(http.StatusNotFound, "not_found", "There is no such piece.")

// Options configure Pieces.
type Options struct {
	DB   *database.DB
	Now  func() time.Time
	Site string // the server's origin
	// MaxPieces and MaxBytes bound one account's sources and pictures.
	MaxPieces, MaxBytes int64
	// Changed runs in the transaction that publishes a piece, or with no sourceHash removes it.
	Changed func(ctx context.Context, tx *database.Tx, account, slug, sourceHash string) error
	// IsLive says whether something unpublished is on show at the piece's address.
	IsLive func(ctx context.Context, tx *database.Tx, account, slug string) (bool, error)
}

// Pieces are the published pieces.
type Pieces struct{ Options }

// New opens the pieces in the database.
func New(options Options) *Pieces { return &Pieces{options} }

// Routes publish, unpublish and read pieces.
func (p *Pieces) Routes() []api.Route {
	return []api.Route{
		{Pattern: "GET /presigned-upload-url/mjs/{file}/user", Serve: p.serveGrant},
		{Pattern: "PUT /api/uploads/{grant}", Access: api.Public, Serve: p.serveUpload},
		{Pattern: "PUT /api/pieces/{slug}/image", Serve: p.serveSetImage},
		{Pattern: "DELETE /api/pieces/{slug}", Serve: p.serveUnpublish},
		{Pattern: "GET /api/pieces/{handle}", Access: api.Public, Serve: p.serveList},
		{Pattern: "GET /media/{handle}/piece/{file}", Access: api.Public, Serve: p.serveMedia},
	}
}

func badRequest(message string) error {
	return api.Refuse(http.StatusBadRequest, "bad_request", message)
}
