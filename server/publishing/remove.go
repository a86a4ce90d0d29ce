package publishing

import (
	"context"
	"database/sql"
	"errors"
	"net/http"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/piece"
)

// serveUnpublish succeeds when there is no piece, as an upload may still be on its way.
func (p *Pieces) serveUnpublish(w http.ResponseWriter, r *http.Request, caller api.Caller) error {
	slug, notebook := r.PathValue("slug"), r.URL.Query().Get("notebook")
	if !piece.ValidSlug(slug) {
		return errBadSlug
	}
	var existed bool
	err := p.DB.Write(r.Context(), func(ctx context.Context, tx *database.Tx) error {
		holder, err := holderOf(ctx, tx, caller.Account, slug)
		if existed = err == nil; !existed && !errors.Is(err, ErrNotFound) {
			return err
		}
		if existed && notebook != "" && notebook != holder {
			return errSlugTaken
		}
		return p.remove(ctx, tx, caller.Account, slug)
	})
	if err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, map[string]bool{"deleted": existed})
	return nil
}

func holderOf(ctx context.Context, tx *database.Tx, account, slug string) (notebook string, err error) {
	err = tx.QueryRowContext(ctx, `SELECT notebook FROM pieces WHERE account = $1 AND slug = $2`, account, slug).Scan(&notebook)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return notebook, err
}

func (p *Pieces) remove(ctx context.Context, tx *database.Tx, account, slug string) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM pieces WHERE account = $1 AND slug = $2`, account, slug); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `UPDATE piece_grants SET superseded = TRUE WHERE account = $1 AND slug = $2`, account, slug)
	if err != nil {
		return err
	}
	return p.Changed(ctx, tx, account, slug, "")
}

// TakeDown removes a piece, published or only live, and bars its slug, or auto-publish would put it straight back.
func (p *Pieces) TakeDown(ctx context.Context, account, slug string) error {
	return p.DB.Write(ctx, func(ctx context.Context, tx *database.Tx) error {
		live, err := p.IsLive(ctx, tx, account, slug)
		if err == nil && !live {
			_, err = holderOf(ctx, tx, account, slug)
		}
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO piece_takedowns (account, slug) VALUES ($1, $2)`, account, slug); err != nil {
			return err
		}
		return p.remove(ctx, tx, account, slug)
	})
}

// LiftTakeDown lets the owner publish at the slug again.
func (p *Pieces) LiftTakeDown(ctx context.Context, account, slug string) error {
	return p.DB.Write(ctx, func(ctx context.Context, tx *database.Tx) error {
		err := tx.QueryRowContext(ctx, `DELETE FROM piece_takedowns WHERE account = $1 AND slug = $2 RETURNING slug`, account, slug).Scan(&slug)
		if errors.Is(err, sql.ErrNoRows) {
			return errors.New("that piece has not been taken down")
		}
		return err
	})
}
