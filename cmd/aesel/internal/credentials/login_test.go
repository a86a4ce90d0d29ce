package credentials

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/zalando/go-keyring"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/servertest"
	"github.com/aesthetic-computer/aesel/session/client"
)

func startEmbedded(t *testing.T, options Options) *servertest.Server {
	return servertest.Start(t, func(c *server.Config) { c.RedirectURIs = []string{callbackOrigin(options.CallbackPort) + callbackPath} })
}

func startOutside(t *testing.T, issuer *standIn) *servertest.Server {
	return servertest.Start(t, func(c *server.Config) { c.Issuer, c.ClientID = issuer.URL, "terminal" })
}

func wantHandle(t *testing.T, k *Keeper, want string) {
	t.Helper()
	if account, err := k.Verify(t.Context()); err != nil || account.Handle != want {
		t.Fatalf("signed in as %+v, %v; want @%s", account, err, want)
	}
}

func TestEmbeddedIssuerSignsInRenewsAndSignsOut(t *testing.T) {
	options := onComputer(t, startStandIn(t))
	shared := acToken(time.Hour)
	sharedPath, site := writeACToken(t, options, shared), startEmbedded(t, options)
	k := openAt(t, options, site.URL)
	stranger := callbackOrigin(options.CallbackPort) + callbackPath + "?code=theirs&state=guessed"
	must(t, k.Login(t.Context(), inBrowser(t, stranger, site.Link("ben"))))
	wantHandle(t, openAt(t, options, strings.ToUpper(site.URL)+"/"), "ben")
	first := gjson.Get(readPrivate(t, k.own.path), "grant.access_token").Str
	renewed, err := k.Token(t.Context(), true)
	if err != nil || renewed == first {
		t.Fatalf("the token was not renewed: %v", err)
	}

	link := site.Link("cy")
	must(t, k.Login(t.Context(), Login{Link: link}))
	if err := k.Login(t.Context(), Login{Link: link}); err == nil || !strings.Contains(err.Error(), "has been used") {
		t.Errorf("a spent link gave %v", err)
	}
	if err := k.Login(t.Context(), Login{Link: "https://elsewhere.example/link?token=secret"}); err == nil || !strings.Contains(err.Error(), "--site") {
		t.Errorf("another site's link gave %v", err)
	}
	wantHandle(t, k, "cy")

	token, _ := k.Token(t.Context(), false)
	must(t, k.Logout(t.Context()))
	site.Want(http.StatusUnauthorized, "GET", "/api/account", token, "")
	if _, err := k.Verify(t.Context()); !errors.Is(err, client.ErrSignedOut) || readPrivate(t, sharedPath) != shared {
		t.Errorf("after signing out: %v; ~/.ac-token is %s", err, readPrivate(t, sharedPath))
	}
}

func TestOutsideIssuerSignsIn(t *testing.T) {
	options, issuer := onComputer(t, startStandIn(t)), startStandIn(t)
	k := openAt(t, options, startOutside(t, issuer).URL)
	must(t, k.Login(t.Context(), inBrowser(t)))
	if account, err := k.Verify(t.Context()); !errors.Is(err, ErrNoHandle) || account.Subject != "auth0|ana" {
		t.Fatalf("got %+v, %v", account, err)
	}
	wantToken(t, k, true, "access-3")
	if _, err := os.Stat(k.shared.path); err == nil {
		t.Error("~/.ac-token was written")
	}
}

func TestSignInAtACIsSharedWithItsTools(t *testing.T) {
	ac := startStandIn(t)
	options := onComputer(t, ac)
	path, k := writeACToken(t, options, acToken(time.Hour)), openAt(t, options, ac.URL)
	must(t, k.Login(t.Context(), inBrowser(t)))
	saved := readPrivate(t, path)
	got := gjson.Get(saved, "[access_token,refresh_token,user.email,user.handle,user.shoe,other_tool.big]").Raw
	if want := `["access-2","refresh-2","ana@example.org","ana",9,12345678901234567890]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if left := time.Until(time.UnixMilli(gjson.Get(saved, "expires_at").Int())); left < 50*time.Minute || left > time.Hour {
		t.Errorf("it expires in %v", left)
	}
	wantHandle(t, k, "ana")
	must(t, k.Logout(t.Context()))
	if _, err := os.Stat(path); err == nil || ac.revoked != "refresh-2" {
		t.Errorf("after signing out the file gives %v, and %q is revoked", err, ac.revoked)
	}
}

func TestACTokenGoesOnlyToAConfirmedSite(t *testing.T) {
	ac := startStandIn(t)
	options := onComputer(t, ac)
	shared := acToken(time.Hour)
	path := writeACToken(t, options, shared)
	sites := map[string]string{"with only AC's routes": startStandIn(t).URL, "that names AC's issuer": startOutside(t, ac).URL}
	for name, site := range sites {
		k := openAt(t, options, site)
		wantSignedOut := func() {
			if token, err := k.Token(t.Context(), false); !errors.Is(err, client.ErrSignedOut) {
				t.Errorf("a site %s got %q, %v", name, token, err)
			}
		}
		if err := k.Login(t.Context(), inBrowser(t)); !errors.Is(err, errUnconfirmed) {
			t.Errorf("signing in to a site %s gave %v", name, err)
		}
		wantSignedOut()
		must(t, k.Login(t.Context(), Login{UseACToken: true}))
		wantToken(t, k, false, "access-1")
		must(t, k.Logout(t.Context()))
		wantSignedOut()
	}
	if readPrivate(t, path) != shared || ac.revoked != "" {
		t.Error("signing out elsewhere touched AC's sign-in")
	}
}

type memoryKeychain struct {
	items  map[string]string
	locked error
}

func (m *memoryKeychain) Get(site string) (string, error) {
	if secret, found := m.items[site]; found || m.locked != nil {
		return secret, m.locked
	}
	return "", keyring.ErrNotFound
}

func (m *memoryKeychain) Set(site, secret string) error {
	if m.locked == nil {
		m.items[site] = secret
	}
	return m.locked
}

func (m *memoryKeychain) Delete(site string) error {
	delete(m.items, site)
	return nil
}

func TestKeychainHoldsTheSecretWhereThereIsOne(t *testing.T) {
	options, keychain := onComputer(t, startStandIn(t)), &memoryKeychain{items: map[string]string{}}
	options.Keychain = keychain
	site := startOutside(t, startStandIn(t)).URL
	k, other := openAt(t, options, site), openAt(t, options, site)
	must(t, k.Login(t.Context(), inBrowser(t)))
	if file := readPrivate(t, k.own.path); strings.Contains(file, "_token") || !strings.Contains(keychain.items[site], "refresh-2") {
		t.Fatalf("the file has %s, and the keychain %v", file, keychain.items)
	}
	wantToken(t, other, false, "access-2")
	wantToken(t, k, true, "access-3")
	wantToken(t, other, false, "access-3")

	keychain.locked = errors.New("locked")
	if _, err := openAt(t, options, site).Token(t.Context(), false); !errors.Is(err, keychain.locked) {
		t.Errorf("a locked keychain gave %v", err)
	}
	must(t, k.Logout(t.Context()))
	must(t, k.Login(t.Context(), inBrowser(t)))
	if file := readPrivate(t, k.own.path); len(keychain.items) != 0 || !strings.Contains(file, "refresh-4") {
		t.Errorf("with no keychain to use, the file has %s, and the keychain %v", file, keychain.items)
	}
}

func TestSiteHasOneSpellingAndOneFolder(t *testing.T) {
	for given, want := range map[string]string{
		"Aesthetic.Computer":              "https://aesthetic.computer",
		"https://example.org:443/":        "https://example.org",
		"localhost:8771":                  "http://localhost:8771",
		"http://[::1]:80":                 "http://[::1]",
		"http://example.org":              "",
		"https://example.org/studio":      "",
		"https://aesthetic.computer@x.io": "",
		"file:///tmp":                     "",
		"":                                "",
	} {
		got, err := parseSite(given)
		if got != want || (err == nil) != (want != "") || !filepath.IsLocal(folderName(got)+"x") {
			t.Errorf("%q gave %q, %v", given, got, err)
		}
	}
}

func TestCodeFromACsIssuerIsNotHandedToAnotherSite(t *testing.T) {
	ac, other := startStandIn(t), startStandIn(t)
	k := openAt(t, onComputer(t, ac), startOutside(t, other).URL)
	err := k.Login(t.Context(), Login{Show: func(address, _ string) {
		asked, _ := url.Parse(address)
		answer := url.Values{"code": {"c"}, "state": {asked.Query().Get("state")}, "iss": {ac.URL + "/"}}
		other.with(func() { other.challenge = asked.Query().Get("code_challenge") })
		response, err := http.Get(asked.Query().Get("redirect_uri") + "?" + answer.Encode())
		must(t, err)
		response.Body.Close()
	}})
	other.with(func() {
		if !errors.Is(err, errUnconfirmed) || other.serial != 1 {
			t.Errorf("got %v, after %d exchanges", err, other.serial-1)
		}
	})
}
