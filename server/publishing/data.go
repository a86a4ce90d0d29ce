package publishing

import (
	"context"
	"time"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/database"
)

// Data is an account's pieces, for export and deletion.
func (p *Pieces) Data() accounts.Data {
	return accounts.Data{Name: "pieces", Export: p.export, Erase: erase}
}

func (p *Pieces) export(ctx context.Context, account string) (any, error) {
	type exported struct {
		Slug      string    `json:"slug"`
		Notebook  string    `json:"notebook,omitempty"`
		Source    string    `json:"source"`
		PNG       []byte    `json:"png,omitempty"`
		UpdatedAt time.Time `json:"updatedAt"`
	}
	all := []exported{}
	const query = `SELECT slug, notebook, source, image, updated_at FROM pieces WHERE account = $1 ORDER BY slug`
	err := database.ForEach(ctx, p.DB, query, []any{account}, func(row database.Scanner) error {
		var one exported
		var updatedAt int64
		err := row.Scan(&one.Slug, &one.Notebook, &one.Source, &one.PNG, &updatedAt)
		one.UpdatedAt = time.UnixMilli(updatedAt).UTC()
		all = append(all, one)
		return err
	})
	return all, err
}

func erase(ctx context.Context, tx *database.Tx, account string) error {
	for _, table := range []string{"pieces", "piece_grants", "piece_takedowns"} {
		if _, err := tx.ExecContext(ctx, `DELETE FROM `+table+` WHERE account = $1`, account); err != nil {
			return err
		}
	}
	return nil
}
