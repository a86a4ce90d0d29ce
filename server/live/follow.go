package live

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/aesthetic-computer/aesel/server/database"
)

// pollEvery bounds how late a push to another process is seen here.
const pollEvery = 50 * time.Millisecond

// Run passes pushes to this process's viewers until ctx ends, and then hangs up on them.
func (c *Channels) Run(ctx context.Context) {
	defer close(c.stopped)
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	var seen int64
	var failing bool
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-c.pushed:
		}
		if c.audience.empty() {
			continue
		}
		var err error
		if seen, err = c.deliverSince(ctx, seen); err != nil && !failing && ctx.Err() == nil {
			c.Log.Warn("live viewers are waiting for the database", "cause", err)
		}
		failing = err != nil
	}
}

// deliverSince gives the version that it has caught up to. Writes commit in the order of their versions.
func (c *Channels) deliverSince(ctx context.Context, seen int64) (int64, error) {
	const query = `SELECT handle_key, slug, version FROM live_channels JOIN accounts ON subject = account WHERE version > $1`
	newest := seen
	var changed []channel
	err := database.ForEach(ctx, c.DB, query, []any{seen}, func(row database.Scanner) error {
		var each channel
		var version int64
		err := row.Scan(&each.handleKey, &each.slug, &version)
		changed, newest = append(changed, each), max(newest, version)
		return err
	})
	if err != nil {
		return seen, err
	}
	for _, each := range changed {
		if err := c.deliver(ctx, each, c.audience.of(each)...); err != nil {
			return seen, err
		}
	}
	return newest, nil
}

// deliver offers a channel's last push to viewers, who share the one copy.
func (c *Channels) deliver(ctx context.Context, from channel, viewers ...*viewer) error {
	if len(viewers) == 0 {
		return nil
	}
	var version int64
	var content []byte
	err := c.DB.QueryRowContext(ctx, `SELECT version, content FROM live_channels JOIN accounts ON subject = account
		WHERE handle_key = $1 AND slug = $2 AND NOT suspended`, from.handleKey, from.slug).Scan(&version, &content)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	message := encode(envelope{Type: "code", Content: string(content)})
	for _, each := range viewers {
		each.offer(from, version, message)
	}
	return nil
}
