package issuer

import (
	"context"
	"time"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/database"
)

// Data lists an account's sign-ins, without their secrets, and ends them all.
func Data(db *database.DB) accounts.Data {
	type entry struct {
		Kind      string    `json:"kind"`
		CreatedAt time.Time `json:"createdAt"`
		ExpiresAt time.Time `json:"expiresAt"`
	}
	return accounts.Data{
		Name: "signIns",
		Export: func(ctx context.Context, account string) (any, error) {
			entries := []entry{}
			const query = `SELECT kind, created_at, expires_at FROM sign_ins WHERE account = $1 ORDER BY created_at`
			err := database.ForEach(ctx, db, query, []any{account}, func(row database.Scanner) error {
				var kind string
				var createdAt, expiresAt int64
				err := row.Scan(&kind, &createdAt, &expiresAt)
				entries = append(entries, entry{kind, time.UnixMilli(createdAt).UTC(), time.UnixMilli(expiresAt).UTC()})
				return err
			})
			return entries, err
		},
		Erase: func(ctx context.Context, tx *database.Tx, account string) error {
			_, err := tx.ExecContext(ctx, `DELETE FROM sign_ins WHERE account = $1`, account)
			return err
		},
	}
}
