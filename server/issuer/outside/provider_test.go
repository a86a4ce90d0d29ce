package outside_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/servertest"
)

const (
	clientID = "studio"
	audience = "https://api.example/"
)

// provider stands in for Auth0, for the faults that a real provider will not produce on demand.
type provider struct {
	*httptest.Server
	clock *servertest.Clock

	mu     sync.Mutex
	keyID  string
	key    ed25519.PrivateKey
	users  map[string]map[string]any // by token
	status int                       // of every answer, when it is not 0
	calls  map[string]int
}

func start(t *testing.T, options ...func(*server.Config)) (*provider, *servertest.Server) {
	p := &provider{clock: new(servertest.Clock), users: map[string]map[string]any{}, calls: map[string]int{}}
	p.rotate()
	p.Server = httptest.NewServer(p)
	t.Cleanup(p.Close)
	return p, p.startServer(t, options...)
}

func (p *provider) startServer(t *testing.T, options ...func(*server.Config)) *servertest.Server {
	return servertest.Start(t, func(c *server.Config) {
		c.Issuer, c.ClientID, c.Audience, c.Now = p.URL, clientID, audience, p.clock.Now
		for _, option := range options {
			option(c)
		}
	})
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls[r.URL.Path]++
	user := p.users[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	switch {
	case p.status != 0:
		w.WriteHeader(p.status)
	case r.URL.Path == "/.well-known/openid-configuration":
		api.WriteJSON(w, 200, map[string]string{
			"issuer": p.URL + "/", "jwks_uri": p.URL + "/keys", "userinfo_endpoint": p.URL + "/userinfo",
			"authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/oauth/token",
		})
	case r.URL.Path == "/keys":
		x := base64.RawURLEncoding.EncodeToString(p.key.Public().(ed25519.PublicKey))
		api.WriteJSON(w, 200, map[string]any{"keys": []any{map[string]string{"kty": "OKP", "crv": "Ed25519", "kid": p.keyID, "x": x}}})
	case r.URL.Path == "/userinfo" && user != nil:
		api.WriteJSON(w, 200, user)
	default:
		w.WriteHeader(401)
	}
}

func (p *provider) rotate() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.keyID = rand.Text()
	_, p.key, _ = ed25519.GenerateKey(nil)
}

func (p *provider) answerAllWith(status int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = status
}

func (p *provider) callsTo(path string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.calls[path]
}

// know makes userinfo answer for a token, and returns the token.
func (p *provider) know(token string, verified bool) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.users[token] = map[string]any{"sub": "auth0|ada", "email": "ada@example.org", "email_verified": verified}
	return token
}

// sign makes a good access token, apart from the changes. A nil value removes a claim.
func (p *provider) sign(changes jwt.MapClaims) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	claims := jwt.MapClaims{
		"iss": p.URL + "/", "sub": "auth0|ada", "aud": []string{audience, p.URL + "/userinfo"}, "scope": "openid email",
		"exp": p.clock.Now().Add(time.Hour).Unix(), "jti": rand.Text(),
	}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims)
	token.Header["kid"] = p.keyID
	signed, _ := token.SignedString(p.key)
	return signed
}
