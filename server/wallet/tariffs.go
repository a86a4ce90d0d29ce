package wallet

import (
	"context"
	"encoding/json"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/tariff"
)

// Tariff is the version that new holds are made under.
func (w *Wallet) Tariff() *tariff.Tariff { return w.tariff.Load() }

// UseTariff records a version and makes new holds under it. Open holds keep their own.
func (w *Wallet) UseTariff(ctx context.Context, next *tariff.Tariff) error {
	models, err := json.Marshal(next.Models())
	if err != nil {
		return err
	}
	err = w.config.DB.Write(ctx, func(ctx context.Context, tx *database.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO tariffs (version, first_used, models) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			next.Version(), w.now(), string(models))
		return err
	})
	if err == nil {
		w.tariff.Store(next)
	}
	return err
}

// tariffAt reads any version that was ever used, or returns sql.ErrNoRows.
func (w *Wallet) tariffAt(ctx context.Context, version string) (*tariff.Tariff, error) {
	if current := w.Tariff(); current.Version() == version {
		return current, nil
	}
	var stored []byte
	if err := w.config.DB.QueryRowContext(ctx, `SELECT models FROM tariffs WHERE version = $1`, version).Scan(&stored); err != nil {
		return nil, err
	}
	var models []tariff.Model
	if err := json.Unmarshal(stored, &models); err != nil {
		return nil, err
	}
	return tariff.New(models...), nil
}

type tariffVersion struct {
	Version   string `json:"version"`
	FirstUsed string `json:"firstUsed"`
}

func (w *Wallet) tariffVersions(ctx context.Context) ([]tariffVersion, error) {
	var versions []tariffVersion
	err := database.ForEach(ctx, w.config.DB, `SELECT version, first_used FROM tariffs ORDER BY first_used DESC, version`, nil, func(row database.Scanner) error {
		var version string
		var firstUsed int64
		err := row.Scan(&version, &firstUsed)
		versions = append(versions, tariffVersion{version, timestamp(firstUsed)})
		return err
	})
	return versions, err
}
