//go:build webkitgtk

// Command webkithost shows the studio in a WebKitGTK window. It keeps the sign-in and the notebooks
// itself, and carries the page's calls to the loopback helper.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/gofrs/flock"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/browser"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/credentials"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/webhost"
	"github.com/aesthetic-computer/aesel/cmd/aesel/webkithost/window"
	"github.com/aesthetic-computer/aesel/storage/filestore"
	"github.com/aesthetic-computer/aesel/web"
)

type flags struct {
	Site           string `default:"http://127.0.0.1:8771" placeholder:"URL" help:"The server to work with (${default})."`
	Studio         string `type:"existingdir" placeholder:"DIR" help:"A built studio to show in place of this program's own."`
	Runtime        string `placeholder:"URL" help:"A page with Aesthetic Computer's own runtime, to run pieces in."`
	ConnectionFile string `type:"path" placeholder:"FILE" help:"The helper's, if it is not in the usual place."`
	NoKeychain     bool   `help:"Keep the sign-in in a private file, not in the system keychain."`
	NoBrowser      bool   `help:"Print addresses without opening a browser."`
	CallbackPort   int    `hidden:"" help:"The port of the sign-in's redirect address, for an issuer that knows another."`
	Automation     bool   `hidden:"" env:"-" help:"Let WebDriver take control."`
}

func main() {
	var f flags
	command := kong.Parse(&f, kong.Name("aesel-webkit"), kong.Description("Aesel's studio in a window."), kong.DefaultEnvars("AESEL"))
	command.FatalIfErrorf(f.run(context.Background()))
}

func (f flags) run(ctx context.Context) error {
	data := filepath.Join(window.UserDataDir(), "aesel")
	keeper, err := f.credentials(data)
	if err != nil {
		return err
	}
	studio, err := f.studio(ctx)
	if err != nil {
		return err
	}
	dir := filepath.Join(keeper.Dir(), "webkit")
	store, err := filestore.Open(filepath.Join(dir, "notebooks"))
	if err != nil {
		return err
	}
	// A page reads from its seed, so it would never see what a second window wrote.
	lock := flock.New(filepath.Join(dir, "window.lock"))
	if ours, err := lock.TryLock(); !ours {
		return cmp.Or(err, errors.New("a window is open for this site already"))
	}
	defer lock.Close()

	b := &bridge{
		ctx: ctx, account: &webhost.Account{Keeper: keeper, Open: f.open},
		connectionFile: cmp.Or(f.ConnectionFile, filepath.Join(data, "helper", "connection.json")),
		runtime:        runtimeView{present: f.Runtime != ""},
	}
	if b.notebooks, err = webhost.OpenNotebooks(store, b.reportStoreProblem); err != nil {
		return fmt.Errorf("the notebooks cannot be read: %w", err)
	}
	go closeOnSignal(b)
	pages := webhost.Pages{Studio: studio, Site: keeper.Site(), Issuer: keeper.ClientConfig().Issuer, Seed: b.notebooks.Seed}
	err = window.Run(window.Options{
		Address: webhost.StudioAddress, DataDir: filepath.Join(dir, "view"), RuntimeAddress: f.Runtime, Automated: f.Automation,
		Serve:         func(address string) window.Response { return window.Response(pages.Serve(address)) },
		Message:       b.hear,
		Navigate:      func(address string) bool { return webhost.Navigate(address, f.open) },
		Download:      func(name string) string { return webhost.DownloadPath(window.UserDownloadsDir(), name) },
		Evidence:      passEvidence,
		RuntimeLoaded: b.runtime.resend,
		Close:         func() { go b.close() },
	})
	return cmp.Or(err, b.notebooks.Flush())
}

// credentials are the terminal's, so "aesel login" signs the window in too.
func (f flags) credentials(data string) (*credentials.Keeper, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	options := credentials.Options{Site: f.Site, Home: home, Dir: filepath.Join(data, "sites"), CallbackPort: f.CallbackPort}
	if !f.NoKeychain {
		options.Keychain = credentials.SystemKeychain
	}
	return credentials.Open(options)
}

func (f flags) studio(ctx context.Context) (fs.FS, error) {
	if f.Studio != "" {
		return os.DirFS(f.Studio), nil
	}
	return web.Files(ctx, os.Stderr)
}

func (f flags) open(address string) {
	fmt.Println("Open", plain.Line(address))
	if !f.NoBrowser {
		browser.Open(address)
	}
}

func closeOnSignal(b *bridge) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	for range signals {
		b.close()
	}
}
