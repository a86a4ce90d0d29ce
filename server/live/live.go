// Package live sends each save of a piece to the people who are watching it.
//
// A push is a row in the database, and every process follows that table, so viewers and the author
// need not reach the same one.
package live

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/piece"
)

const socketPath = "/api/live"

// Options configure Channels.
type Options struct {
	DB           *database.DB
	Log          *slog.Logger
	Site         string
	Authenticate api.Authenticate
	// MayPush refuses a slug that the account may not make public.
	MayPush func(ctx context.Context, tx *database.Tx, account, slug string) error
}

// Channels are the live channels, and this process's viewers of them.
type Channels struct {
	Options
	audience audience
	pushed   chan struct{} // wakes Run
	stopped  chan struct{}
}

// New makes Channels. Nothing reaches an open viewer without Run.
func New(options Options) *Channels {
	return &Channels{Options: options, pushed: make(chan struct{}, 1), stopped: make(chan struct{})}
}

// Routes push to a channel and watch one.
func (c *Channels) Routes() []api.Route {
	return []api.Route{
		{Pattern: "POST /run", Access: api.Public, Serve: c.servePush},
		{Pattern: "GET /session/{slug}", Access: api.Public, Serve: c.serveAddress},
		{Pattern: "GET " + socketPath, Access: api.Public, Serve: c.serveViewer},
	}
}

func (c *Channels) serveAddress(w http.ResponseWriter, _ *http.Request, _ api.Caller) error {
	api.WriteJSON(w, http.StatusOK, map[string]string{"url": "ws" + strings.TrimPrefix(c.Site, "http") + socketPath})
	return nil
}

// channel names one piece.
type channel struct{ handleKey, slug string }

func parseChannel(name string) (named channel, valid bool) {
	handle, slug, _ := strings.Cut(name, "/")
	if piece.ValidateHandle(handle) != nil || !piece.ValidSlug(slug) {
		return named, false
	}
	handleKey, valid := accounts.HandleKey(handle)
	return channel{handleKey, slug}, valid
}

// Clear empties a channel, unless it holds the source with the hash keep. Without that, a late viewer
// would get an old draft in place of a newer published piece, or of an unpublished one.
func Clear(ctx context.Context, tx *database.Tx, account, slug, keep string) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM live_channels WHERE account = $1 AND slug = $2 AND source_hash <> $3`, account, slug, keep)
	return err
}

// HasPush says whether a channel has anything to show.
func HasPush(ctx context.Context, tx *database.Tx, account, slug string) (has bool, err error) {
	err = tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM live_channels WHERE account = $1 AND slug = $2)`, account, slug).Scan(&has)
	return has, err
}

// Data is an account's last pushes, for export and deletion.
func (c *Channels) Data() accounts.Data {
	return accounts.Data{
		Name: "live",
		Export: func(ctx context.Context, account string) (any, error) {
			return database.JSONColumn(ctx, c.DB, `SELECT content FROM live_channels WHERE account = $1 ORDER BY slug`, account)
		},
		Erase: func(ctx context.Context, tx *database.Tx, account string) error {
			_, err := tx.ExecContext(ctx, `DELETE FROM live_channels WHERE account = $1`, account)
			return err
		},
	}
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // only strings are given
	return text
}
