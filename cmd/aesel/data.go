package main

import (
	"context"
	"fmt"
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

// Whether a command may start a new database.
const mayCreate, mustExist = true, false

func (f dataFlags) open(ctx context.Context, create bool) (*database.DB, error) {
	config := database.Config{Dir: f.Data, URL: f.DB, MustExist: !create}
	if config.URL == "" && config.Dir == "" {
		dir, err := userDataDir()
		if err != nil {
			return nil, fmt.Errorf("there is no default data directory (%w): give --data", err)
		}
		config.Dir = filepath.Join(dir, "aesel")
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
