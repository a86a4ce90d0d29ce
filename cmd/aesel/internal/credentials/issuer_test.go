package credentials

import (
	"fmt"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"

	"github.com/aesthetic-computer/aesel/server/api"
)

// standIn plays Auth0, with opaque tokens that rotate, and AC's site as well.
type standIn struct {
	*httptest.Server

	mu        sync.Mutex
	challenge string
	serial    int // of the tokens that are good now
	refreshes int
	revoked   string
	down      bool
	onRefresh func()
}

func startStandIn(t *testing.T) *standIn {
	s := &standIn{serial: 1}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *standIn) with(look func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	look()
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.down:
		w.WriteHeader(503)
	case r.URL.Path == "/.well-known/openid-configuration":
		api.WriteJSON(w, 200, map[string]string{
			"issuer": s.URL + "/", "jwks_uri": s.URL + "/keys", "userinfo_endpoint": s.URL + "/userinfo",
			"authorization_endpoint": s.URL + "/authorize", "token_endpoint": s.URL + "/oauth/token",
		})
	case r.URL.Path == "/authorize" && r.FormValue("code_challenge_method") == "S256" && strings.Contains(r.FormValue("scope"), "offline_access"):
		s.challenge = r.FormValue("code_challenge")
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+url.QueryEscape(r.FormValue("state")), http.StatusFound)
	case r.URL.Path == "/oauth/token":
		s.serveToken(w, r)
	case r.URL.Path == "/oauth/revoke":
		s.revoked = r.FormValue("token")
	case r.URL.Path == "/userinfo" && r.Header.Get("Authorization") == fmt.Sprint("Bearer access-", s.serial):
		api.WriteJSON(w, 200, map[string]any{"sub": "auth0|ana", "email": "ana@example.org", "email_verified": true})
	case r.URL.Path == "/userinfo":
		w.WriteHeader(401)
	case r.URL.Path == "/handle":
		api.WriteJSON(w, 200, map[string]string{"handle": "ana"})
	default:
		http.NotFound(w, r)
	}
}

func (s *standIn) serveToken(w http.ResponseWriter, r *http.Request) {
	good := oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == s.challenge
	if r.FormValue("grant_type") == "refresh_token" {
		s.refreshes++
		good = r.FormValue("refresh_token") == fmt.Sprint("refresh-", s.serial)
		if s.onRefresh != nil {
			s.onRefresh()
		}
	}
	if !good {
		api.WriteJSON(w, 403, map[string]string{"error": "invalid_grant"})
		return
	}
	s.serial++
	id, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": "auth0|ana", "email": "ana@example.org"}).SignedString([]byte("key"))
	api.WriteJSON(w, 200, map[string]any{
		"access_token": fmt.Sprint("access-", s.serial), "refresh_token": fmt.Sprint("refresh-", s.serial), "id_token": id, "expires_in": 3600,
	})
}

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// onComputer gives the options of a new computer, on which ac stands in for Aesthetic Computer.
func onComputer(t *testing.T, ac *standIn) Options {
	home := t.TempDir()
	return Options{Site: ac.URL, Home: home, Dir: filepath.Join(home, "sites"), ACSite: ac.URL, ACIssuer: ac.URL, CallbackPort: freePort(t)}
}

func openAt(t *testing.T, options Options, site string) *Keeper {
	t.Helper()
	options.Site = site
	k, err := Open(options)
	must(t, err)
	return k
}

// inBrowser visits each of first, and then the sign-in's short address.
func inBrowser(t *testing.T, first ...string) Login {
	return Login{Show: func(_, short string) {
		jar, _ := cookiejar.New(nil)
		for _, address := range append(first, short) {
			response, err := (&http.Client{Jar: jar}).Get(address)
			must(t, err)
			response.Body.Close()
		}
	}}
}

func acToken(expiresIn time.Duration) string {
	return fmt.Sprintf(`{"access_token":"access-1","refresh_token":"refresh-1","id_token":"id","expires_at":%d,
		"user":{"sub":"auth0|ana","handle":"ana","shoe":9},"other_tool":{"big":12345678901234567890}}`, time.Now().Add(expiresIn).UnixMilli())
}

func writeACToken(t *testing.T, options Options, text string) string {
	path := filepath.Join(options.Home, ".ac-token")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func readPrivate(t *testing.T, path string) string {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("%s has mode %v", path, info.Mode())
	}
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantToken(t *testing.T, k *Keeper, force bool, want string) {
	t.Helper()
	if token, err := k.Token(t.Context(), force); token != want || err != nil {
		t.Fatalf("got %q, %v; want %q", token, err, want)
	}
}
