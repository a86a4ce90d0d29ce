package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/aesthetic-computer/aesel/server/database"
)

// dataFlags say where the server's data is.
type dataFlags struct {
	Data string `placeholder:"DIR" help:"The folder of the SQLite database. The default is aesel in the user's data directory."`
	DB   string `placeholder:"postgres://…" help:"A PostgreSQL database to use in place of SQLite."`
}

// Whether a command may start a new database. An audit or a backup of a mistyped folder must not pass.
const mayCreate, mustExist = true, false

func (f dataFlags) open(ctx context.Context, create bool) (*database.DB, error) {
	config := database.Config{Dir: f.Data, URL: f.DB}
	if config.URL != "" {
		return database.Open(ctx, config)
	}
	if config.Dir == "" {
		dir, err := userDataDir()
		if err != nil {
			return nil, fmt.Errorf("there is no default data directory (%w): give --data", err)
		}
		config.Dir = filepath.Join(dir, "aesel")
	}
	if _, err := os.Stat(filepath.Join(config.Dir, database.FileName)); !create && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no database in %s: give the server's --data or --db", config.Dir)
	}
	return database.Open(ctx, config)
}

func userDataDir() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return os.UserConfigDir() // Application Support, or AppData
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}
