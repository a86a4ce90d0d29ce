package publishing

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/piece"
)

const (
	grantLife = 5 * time.Minute
	// Each account keeps only its latest grants, so the table needs no sweeping.
	grantsKept = 200
)

var (
	hashForm     = regexp.MustCompile(`^[0-9a-f]{64}$`)
	notebookForm = regexp.MustCompile(`^[!-~]{0,128}$`)

	errBadSlug     = badRequest("A slug is 1 to 100 letters, digits, _ and -.")
	errBadNotebook = badRequest("notebook is at most 128 characters of plain ASCII.")
	errSlugTaken   = api.Refuse(http.StatusConflict, "slug_taken", "Another of your notebooks is published under that name.")
	errTakenDown   = api.Refuse(http.StatusForbidden, "taken_down", "The person who runs this server has taken that piece down.")
)

// grant is leave to upload one source to one slug.
type grant struct {
	account, slug, notebook string
	mayReplace              bool
	sourceSize              int64  // 0 for any
	sourceHash              string // empty for any
}

func (p *Pieces) serveGrant(w http.ResponseWriter, r *http.Request, caller api.Caller) error {
	asked, err := parseGrant(r, caller)
	if err != nil {
		return err
	}
	secret := rand.Text()
	err = p.DB.Write(r.Context(), func(ctx context.Context, tx *database.Tx) error {
		if err := p.checkAllowed(ctx, tx, asked); err != nil {
			return err
		}
		var sequence int64
		err := tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(sequence), 0) + 1 FROM piece_grants WHERE account = $1`, asked.account).Scan(&sequence)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO piece_grants
			(secret_hash, account, sequence, slug, notebook, may_replace, source_size, source_hash, superseded, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, FALSE, $9)`, api.Digest(secret), asked.account, sequence, asked.slug,
			asked.notebook, asked.mayReplace, asked.sourceSize, asked.sourceHash, p.Now().Add(grantLife).UnixMilli())
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM piece_grants WHERE account = $1 AND sequence <= $2`, asked.account, sequence-grantsKept)
		return err
	})
	if err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, map[string]string{"uploadURL": p.Site + "/api/uploads/" + secret})
	return nil
}

func parseGrant(r *http.Request, caller api.Caller) (grant, error) {
	query := r.URL.Query()
	asked := grant{account: caller.Account, notebook: query.Get("notebook"), sourceHash: strings.ToLower(query.Get("sha256"))}
	// AC's clients name no notebook, and expect to overwrite.
	asked.mayReplace = asked.notebook == "" || query.Get("replace") == "1"
	name, hasPrefix := strings.CutPrefix(r.PathValue("file"), "piece-")
	slug, hasSuffix := strings.CutSuffix(name, ".mjs")
	asked.slug = slug
	switch {
	case !hasPrefix || !hasSuffix:
		return grant{}, badRequest("The file must be named piece-SLUG.mjs.")
	case !piece.ValidSlug(slug):
		return grant{}, errBadSlug
	case !notebookForm.MatchString(asked.notebook):
		return grant{}, errBadNotebook
	case query.Has("sha256") && !hashForm.MatchString(asked.sourceHash):
		return grant{}, badRequest("sha256 must be 64 hexadecimal digits.")
	case !query.Has("size"):
		return asked, nil
	}
	size, err := strconv.ParseInt(query.Get("size"), 10, 64)
	if err != nil || size < 1 {
		return grant{}, badRequest("size must be a number of bytes, at least 1.")
	}
	if size > maxSourceBytes {
		return grant{}, errTooLong
	}
	asked.sourceSize = size
	return asked, nil
}

// MayShow refuses an account or a slug that is barred from making anything public.
func MayShow(ctx context.Context, tx *database.Tx, account, slug string) error {
	var suspended, takenDown bool
	err := tx.QueryRowContext(ctx, `SELECT suspended, EXISTS (SELECT 1 FROM piece_takedowns WHERE account = $1 AND slug = $2)
		FROM accounts WHERE subject = $1`, account, slug).Scan(&suspended, &takenDown)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return accounts.ErrNotFound
	case suspended:
		return accounts.ErrSuspended
	case takenDown:
		return errTakenDown
	}
	return err
}

// checkAllowed runs for the grant, to refuse early, and again for the upload, which is what counts.
func (p *Pieces) checkAllowed(ctx context.Context, tx *database.Tx, g grant) error {
	if err := MayShow(ctx, tx, g.account, g.slug); err != nil {
		return err
	}
	holder, err := holderOf(ctx, tx, g.account, g.slug)
	switch {
	case err == nil && holder != g.notebook && !g.mayReplace:
		return errSlugTaken
	case err != nil && !errors.Is(err, ErrNotFound):
		return err
	}
	return p.checkRoom(ctx, tx, g.account, g.slug, g.sourceSize)
}

// checkRoom says whether the account could hold size bytes at slug, in place of what is there.
func (p *Pieces) checkRoom(ctx context.Context, tx *database.Tx, account, slug string, size int64) error {
	var others, otherBytes int64
	err := tx.QueryRowContext(ctx, `SELECT COUNT(*), CAST(COALESCE(SUM(source_size + image_size), 0) AS BIGINT)
		FROM pieces WHERE account = $1 AND slug <> $2`, account, slug).Scan(&others, &otherBytes)
	if err == nil && (others >= p.MaxPieces || otherBytes+size > p.MaxBytes) {
		return api.Refuse(http.StatusForbidden, "storage_limit", fmt.Sprintf(
			"An account can publish %d pieces, of %d KB in all. Unpublish one to make room.", p.MaxPieces, p.MaxBytes>>10))
	}
	return err
}
