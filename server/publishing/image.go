package publishing

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"image/png"
	"net/http"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/piece"
)

const (
	maxImageBytes = 2 << 20
	maxImageSide  = 2048
)

// serveSetImage stores the picture that link previews show, if its source is still the public one.
func (p *Pieces) serveSetImage(w http.ResponseWriter, r *http.Request, caller api.Caller) error {
	slug := r.PathValue("slug")
	if !piece.ValidSlug(slug) {
		return errBadSlug
	}
	image, err := api.ReadBody(w, r, maxImageBytes)
	if err != nil {
		return err
	}
	if size, err := png.DecodeConfig(bytes.NewReader(image)); err != nil || max(size.Width, size.Height) > maxImageSide {
		return badRequest(fmt.Sprintf("The picture must be a PNG of at most %d pixels a side.", maxImageSide))
	}
	err = p.DB.Write(r.Context(), func(ctx context.Context, tx *database.Tx) error {
		var sourceHash string
		var sourceSize int64
		err := tx.QueryRowContext(ctx, `SELECT source_hash, source_size FROM pieces WHERE account = $1 AND slug = $2`, caller.Account, slug).
			Scan(&sourceHash, &sourceSize)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return ErrNotFound
		case err != nil:
			return err
		case sourceHash != r.URL.Query().Get("sha256"):
			return api.Refuse(http.StatusConflict, "superseded", "The picture is not of the source that is public.")
		}
		if err := p.checkRoom(ctx, tx, caller.Account, slug, sourceSize+int64(len(image))); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `UPDATE pieces SET image = $3, image_size = $4 WHERE account = $1 AND slug = $2`,
			caller.Account, slug, image, int64(len(image)))
		return err
	})
	if err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, struct{}{})
	return nil
}
