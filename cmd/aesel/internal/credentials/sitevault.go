package credentials

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/zalando/go-keyring"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/atomicfile"
)

const (
	recordVersion   = 1
	keychainService = "aesel"

	keptInFile     = "file"
	keptInKeychain = "keychain"
	keptInACToken  = "ac-token" // the person has confirmed that this site may have it
)

// Keychain holds secrets by site. Get fails with keyring.ErrNotFound.
type Keychain interface {
	Get(site string) (string, error)
	Set(site, secret string) error
	Delete(site string) error
}

// SystemKeychain is the macOS Keychain, Windows Credential Manager or the Secret Service.
var SystemKeychain Keychain = systemKeychain{}

type systemKeychain struct{}

func (systemKeychain) Get(site string) (string, error) { return keyring.Get(keychainService, site) }
func (systemKeychain) Set(site, secret string) error {
	return keyring.Set(keychainService, site, secret)
}
func (systemKeychain) Delete(site string) error { return keyring.Delete(keychainService, site) }

// record says where a site's sign-in is. So a keychain that is locked is a passing failure, and is not
// taken for a sign-out.
type record struct {
	Version int    `json:"version"`
	KeptIn  string `json:"keptIn"`
	Issuer  issuer `json:"issuer,omitzero"`
	Grant   grant  `json:"grant,omitzero"`
	// Edition changes with the keychain's item, which is slow to read.
	Edition string `json:"edition,omitempty"`
}

// siteVault is the sign-in of a site other than AC's.
type siteVault struct {
	path, site string
	keychain   Keychain
	lastRead   atomic.Pointer[record]
}

func (v *siteVault) lock(ctx context.Context) (func(), error) { return lockFile(ctx, v.path) }

func (v *siteVault) read() (saved record, err error) {
	if err := readJSON(v.path, &saved); err != nil {
		return record{}, err
	}
	if saved.Version > recordVersion {
		return record{}, fmt.Errorf("%s was written by a newer aesel", v.path)
	}
	return saved, nil
}

func (v *siteVault) load() (signIn, error) {
	saved, err := v.read()
	if err == nil && saved.KeptIn == keptInKeychain {
		saved.Grant, err = v.readKeychain(saved.Edition)
	}
	return signIn{saved.Grant, saved.Issuer}, err
}

func (v *siteVault) readKeychain(edition string) (granted grant, err error) {
	if last := v.lastRead.Load(); last != nil && last.Edition == edition {
		return last.Grant, nil
	}
	if v.keychain == nil {
		return grant{}, errors.New("it is in the keychain, which is turned off")
	}
	secret, err := v.keychain.Get(v.site)
	if errors.Is(err, keyring.ErrNotFound) {
		return grant{}, nil
	}
	if err == nil {
		err = json.Unmarshal([]byte(secret), &granted)
	}
	if err != nil {
		return grant{}, fmt.Errorf("the keychain: %w", err)
	}
	v.lastRead.Store(&record{Edition: edition, Grant: granted})
	return granted, nil
}

func (v *siteVault) save(in signIn) error {
	in.IDToken = "" // nothing reads it, and keychain items are small
	secret, err := json.Marshal(in.grant)
	if err != nil {
		return err
	}
	if v.keychain != nil && v.keychain.Set(v.site, string(secret)) == nil {
		return writeJSON(v.path, record{Version: recordVersion, KeptIn: keptInKeychain, Issuer: in.issuer, Edition: rand.Text()})
	}
	return writeJSON(v.path, record{Version: recordVersion, KeptIn: keptInFile, Issuer: in.issuer, Grant: in.grant})
}

func (v *siteVault) confirmACToken() error {
	if err := v.remove(); err != nil {
		return err
	}
	return writeJSON(v.path, record{Version: recordVersion, KeptIn: keptInACToken})
}

func (v *siteVault) remove() error {
	if saved, _ := v.read(); saved.KeptIn == keptInKeychain && v.keychain != nil { // a damaged record goes too
		if err := v.keychain.Delete(v.site); err != nil && !errors.Is(err, keyring.ErrNotFound) {
			return fmt.Errorf("the keychain: %w", err)
		}
	}
	return atomicfile.Remove(v.path)
}
