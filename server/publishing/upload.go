package publishing

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/piece"
)

const maxSourceBytes = piece.MaxSourceLength * utf8.UTFMax

var (
	errTooLong = api.Refuse(http.StatusRequestEntityTooLarge, "too_large",
		fmt.Sprintf("A piece is at most %d characters.", piece.MaxSourceLength))
	errBadGrant    = api.Refuse(http.StatusForbidden, "grant_expired", "The upload address has expired or is not valid. Publish again.")
	errOtherSource = api.Refuse(http.StatusBadRequest, "grant_mismatch", "The upload is not the source that the grant was for.")
	errSuperseded  = api.Refuse(http.StatusConflict, "superseded", "The piece has been published or unpublished since this upload began.")
)

func (p *Pieces) serveUpload(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	secretHash := api.Digest(r.PathValue("grant"))
	// Anyone can call this route, so a stranger is turned away before costing a body or a write.
	if _, _, err := p.findGrant(r.Context(), p.DB, secretHash); err != nil {
		return err
	}
	source, err := api.ReadBody(w, r, maxSourceBytes)
	switch {
	case err != nil:
		return err
	case len(source) == 0 || !utf8.Valid(source):
		return badRequest("A piece is UTF-8 text, and not empty.")
	case utf8.RuneCount(source) > piece.MaxSourceLength:
		return errTooLong
	}
	sourceHash := api.Digest(source)
	err = p.DB.Write(r.Context(), func(ctx context.Context, tx *database.Tx) error {
		return p.store(ctx, tx, secretHash, source, sourceHash)
	})
	if err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, map[string]string{"sourceHash": sourceHash})
	return nil
}

func (p *Pieces) findGrant(ctx context.Context, q database.Querier, secretHash string) (g grant, sequence int64, err error) {
	var superseded bool
	err = q.QueryRowContext(ctx, `SELECT account, slug, notebook, may_replace, source_size, source_hash, sequence, superseded
		FROM piece_grants WHERE secret_hash = $1 AND expires_at > $2`, secretHash, p.Now().UnixMilli()).
		Scan(&g.account, &g.slug, &g.notebook, &g.mayReplace, &g.sourceSize, &g.sourceHash, &sequence, &superseded)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		err = errBadGrant
	case superseded:
		err = errSuperseded
	}
	return g, sequence, err
}

func (p *Pieces) store(ctx context.Context, tx *database.Tx, secretHash string, source []byte, sourceHash string) error {
	g, sequence, err := p.findGrant(ctx, tx, secretHash)
	if err != nil {
		return err
	}
	size := int64(len(source))
	if g.sourceSize != 0 && g.sourceSize != size || g.sourceHash != "" && g.sourceHash != sourceHash {
		return errOtherSource
	}
	g.sourceSize = size
	if err := p.checkAllowed(ctx, tx, g); err != nil {
		return err
	}
	// A picture shows one source, so it goes when the source changes.
	_, err = tx.ExecContext(ctx, `INSERT INTO pieces (account, slug, notebook, source_hash, source_size, image_size, updated_at, source)
		VALUES ($1, $2, $3, $4, $5, 0, $6, $7)
		ON CONFLICT (account, slug) DO UPDATE SET notebook = $3, source_hash = $4, source_size = $5, updated_at = $6, source = $7,
			image = CASE WHEN pieces.source_hash = $4 THEN pieces.image END,
			image_size = CASE WHEN pieces.source_hash = $4 THEN pieces.image_size ELSE 0 END`,
		g.account, g.slug, g.notebook, sourceHash, size, p.Now().UnixMilli(), source)
	if err != nil {
		return err
	}
	// Older grants are void, and this one is now good only for sending the same bytes again.
	_, err = tx.ExecContext(ctx, `UPDATE piece_grants SET superseded = sequence < $3, source_hash = $4
		WHERE account = $1 AND slug = $2 AND sequence <= $3`, g.account, g.slug, sequence, sourceHash)
	if err != nil {
		return err
	}
	return p.Changed(ctx, tx, g.account, g.slug, sourceHash)
}
