package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/credentials"
)

// siteFlags say which server the terminal's commands talk to. They may come before or after a command,
// whose Run method takes them as *siteFlags.
type siteFlags struct {
	Site         string `default:"http://${addr}" placeholder:"URL" help:"The server to work with (${default}). AESEL_TOKEN overrides the sign-in that is saved for it."`
	NoKeychain   bool   `help:"Keep the sign-in in a private file, not in the system keychain."`
	CallbackPort int    `hidden:"" help:"The port of the sign-in's redirect address, for an issuer that knows another."`
}

func (f *siteFlags) credentials() (*credentials.Keeper, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("there is nowhere to keep a sign-in: %w", err)
	}
	data, err := userDataDir()
	if err != nil {
		return nil, err
	}
	options := credentials.Options{
		Site: f.Site, Home: home, Dir: filepath.Join(data, "aesel", "sites"), Token: os.Getenv("AESEL_TOKEN"), CallbackPort: f.CallbackPort,
	}
	if !f.NoKeychain {
		options.Keychain = credentials.SystemKeychain
	}
	return credentials.Open(options)
}
