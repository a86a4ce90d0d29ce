// Package credentials keeps the command line's sign-in to one site.
//
// Aesthetic Computer's sign-in is ~/.ac-token, shared with its other tools. That token goes only to
// AC's own site, or to one that the person has confirmed. Any other sign-in is kept apart, in the
// system keychain or in a file that only its owner can read.
package credentials

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"sync"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/filelock"
	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/client/nethttp"
	"github.com/aesthetic-computer/aesel/session/problem"
)

// Options say which site, and where sign-ins are kept.
type Options struct {
	Site     string
	Home     string   // where .ac-token is
	Dir      string   // has a folder for each site
	Token    string   // used in place of any saved sign-in
	Keychain Keychain // nil where there is none
	// CallbackPort is for an issuer that knows another than DefaultCallbackPort.
	CallbackPort int
	// ACSite and ACIssuer let tests stand in for Aesthetic Computer.
	ACSite, ACIssuer string
}

// Keeper is the client.TokenSource of one site. It is safe for concurrent use, and between processes.
type Keeper struct {
	options Options
	own     *siteVault
	shared  *acVault

	mu    sync.Mutex
	given string // the token that a caller had last, and that a forced renewal must replace
}

// Open checks the site's address. It reads nothing yet.
func Open(options Options) (*Keeper, error) {
	site, err := parseSite(options.Site)
	if err != nil {
		return nil, err
	}
	options.Site = site
	options.Token = strings.TrimSpace(options.Token)
	options.ACSite, options.ACIssuer = cmp.Or(options.ACSite, client.ACSite), cmp.Or(options.ACIssuer, client.ACIssuer)
	options.CallbackPort = cmp.Or(options.CallbackPort, DefaultCallbackPort)
	k := &Keeper{options: options}
	k.own = &siteVault{path: filepath.Join(k.Dir(), "sign-in.json"), site: site, keychain: options.Keychain}
	k.shared = &acVault{filepath.Join(options.Home, ".ac-token"), issuer{Domain: options.ACIssuer, ClientID: acClientID}}
	return k, nil
}

// Site is the site's origin.
func (k *Keeper) Site() string { return k.options.Site }

// Dir is the folder for all that belongs to the site.
func (k *Keeper) Dir() string { return filepath.Join(k.options.Dir, folderName(k.options.Site)) }

// Overridden reports whether a token was given, so that signing in or out would change nothing.
func (k *Keeper) Overridden() bool { return k.options.Token != "" }

func (k *Keeper) isAC() bool { return k.options.Site == k.options.ACSite }

// vault is the one place that decides whether a site may have AC's token.
func (k *Keeper) vault() (vault, error) {
	if k.isAC() {
		return k.shared, nil
	}
	saved, err := k.own.read()
	if saved.KeptIn == keptInACToken {
		return k.shared, err
	}
	return k.own, err
}

// ClientConfig is what a session or a client needs to call the site as the person.
func (k *Keeper) ClientConfig() client.Config {
	config := client.Config{
		Site: k.options.Site, Tokens: k, Transport: &nethttp.Transport{}, Locks: filelock.Dir(filepath.Join(k.Dir(), "locks")),
	}
	if kept, _ := k.vault(); kept == k.shared { // Token reports a vault that cannot be read
		config.Issuer = k.options.ACIssuer
	}
	return config
}

// ErrNoHandle means that the account is signed in, but cannot work yet.
var ErrNoHandle = problem.New("no_handle", "Pick a handle first. Your pieces are published under it.")

// Verify asks the site who is signed in. It fails unless the account is verified and has a handle.
func (k *Keeper) Verify(ctx context.Context) (client.Account, error) {
	account, err := client.New(k.ClientConfig()).Verify(ctx)
	switch {
	case err != nil:
		return account, err
	case !account.EmailVerified:
		return account, client.ErrUnverified
	case account.Handle == "":
		return account, ErrNoHandle
	}
	return account, nil
}
