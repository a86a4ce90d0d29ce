package database

import (
	"bytes"
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"testing/fstest"
	"text/template"

	"github.com/pressly/goose/v3"
)

// Each migration serves both engines. Use TEXT, BIGINT, BOOLEAN and BYTEA, and put the rare
// statement that must differ inside {{if .Postgres}} … {{else}} … {{end}}.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrate brings the schema up to date. The caller keeps other processes from doing so at once.
func migrate(ctx context.Context, dialect goose.Dialect, pool *sql.DB) error {
	files, err := migrationsFor(dialect)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, pool, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("a newer version of Aesel made it (schema %d, and this one knows %d): upgrade Aesel", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

func migrationsFor(dialect goose.Dialect) (fs.FS, error) {
	templates, err := template.ParseFS(migrationFiles, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for _, migration := range templates.Templates() {
		var text bytes.Buffer
		if err := migration.Execute(&text, map[string]bool{"Postgres": dialect == goose.DialectPostgres}); err != nil {
			return nil, err
		}
		files[migration.Name()] = &fstest.MapFile{Data: text.Bytes()}
	}
	return files, nil
}
