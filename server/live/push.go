package live

import (
	"context"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/piece"
)

const (
	maxPushBytes    = 8 * piece.MaxSourceLength // JSON may spend six bytes on a character
	maxNameLength   = 200
	channelsPerUser = 32 // a push to one more clears the one that has been quiet longest
)

// push is all of a request that reaches viewers.
type push struct {
	Piece       string `json:"piece"`
	Source      string `json:"source"`
	CodeChannel string `json:"codeChannel"`
}

func (c *Channels) servePush(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	if r.Header.Get("Authorization") == "" {
		return api.Refuse(http.StatusGone, "unauthorized", "A live channel takes pushes only from its signed-in owner.")
	}
	caller, err := c.Authenticate(r, api.WithHandle)
	if err != nil {
		return err
	}
	var pushed push
	if err := api.ReadJSON(w, r, maxPushBytes, &pushed); err != nil {
		return err
	}
	target, valid := parseChannel(pushed.CodeChannel)
	ownKey, _ := accounts.HandleKey(caller.Handle)
	switch {
	case !valid:
		return api.Refuse(http.StatusBadRequest, "bad_request", "codeChannel must be HANDLE/SLUG.")
	case target.handleKey != ownKey:
		return api.Refuse(http.StatusForbidden, "forbidden", "That channel belongs to another handle.")
	case pushed.Source == "" || len(pushed.Piece) > maxNameLength:
		return api.Refuse(http.StatusBadRequest, "bad_request", fmt.Sprintf("A push needs a source, and a piece name of at most %d bytes.", maxNameLength))
	case utf8.RuneCountInString(pushed.Source) > piece.MaxSourceLength:
		return api.Refuse(http.StatusRequestEntityTooLarge, "too_large", fmt.Sprintf("A piece is at most %d characters.", piece.MaxSourceLength))
	}
	if err := c.store(r.Context(), caller.Account, target.slug, pushed); err != nil {
		return err
	}
	select {
	case c.pushed <- struct{}{}:
	default:
	}
	api.WriteJSON(w, http.StatusOK, map[string]string{"result": "sent"})
	return nil
}

func (c *Channels) store(ctx context.Context, account, slug string, pushed push) error {
	hash, content := api.Digest(pushed.Source), encode(pushed)
	return c.DB.Write(ctx, func(ctx context.Context, tx *database.Tx) error {
		if err := c.MayPush(ctx, tx, account, slug); err != nil {
			return err
		}
		return tx.Pipeline([]database.Statement{
			{Query: `UPDATE live_version SET version = version + 1`},
			{
				Query: `INSERT INTO live_channels (account, slug, version, source_hash, content)
					VALUES ($1, $2, (SELECT version FROM live_version), $3, $4)
					ON CONFLICT (account, slug) DO UPDATE SET version = excluded.version, source_hash = $3, content = $4`,
				Args: []any{account, slug, hash, content},
			},
			{
				Query: `DELETE FROM live_channels WHERE account = $1 AND version <=
					(SELECT version FROM live_channels WHERE account = $1 ORDER BY version DESC LIMIT 1 OFFSET $2)`,
				Args: []any{account, channelsPerUser},
			},
		})
	})
}
