package outside_test

import (
	"crypto/ed25519"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/servertest"
)

const account = "/api/account"

func TestJWTChecks(t *testing.T) {
	p, s := start(t)
	good := p.know(p.sign(nil), true)
	if got := s.Want(200, "GET", account, good, ""); got.Get("sub") != "auth0|ada" || got.Get("emailVerified") != "true" {
		t.Errorf("account: %s", got.Body)
	}
	claims := jwt.MapClaims{}
	_, _, _ = jwt.NewParser().ParseUnverified(good, claims)
	forge := func(method jwt.SigningMethod, key any) string {
		token := jwt.NewWithClaims(method, claims)
		token.Header["kid"] = p.keyID
		signed, _ := token.SignedString(key)
		return signed
	}
	_, otherKey, _ := ed25519.GenerateKey(nil)
	for name, token := range map[string]string{
		"another issuer":   p.sign(jwt.MapClaims{"iss": "https://elsewhere.example/"}),
		"another audience": p.sign(jwt.MapClaims{"aud": "https://other.example/"}),
		"expired":          p.sign(jwt.MapClaims{"exp": p.clock.Now().Add(-time.Minute).Unix()}),
		"no expiry":        p.sign(jwt.MapClaims{"exp": nil}),
		"no subject":       p.sign(jwt.MapClaims{"sub": nil}),
		"another key":      forge(jwt.SigningMethodEdDSA, otherKey),
		"unsigned":         forge(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType),
		"HMAC":             forge(jwt.SigningMethodHS256, []byte(p.key.Public().(ed25519.PublicKey))),
	} {
		if got := s.Do("GET", account, p.know(token, true), "").Status; got != 401 {
			t.Errorf("%s: status %d", name, got)
		}
	}
	if keys, userinfo := p.callsTo("/keys"), p.callsTo("/userinfo"); keys != 1 || userinfo != 1 {
		t.Errorf("%d key fetches and %d userinfo calls", keys, userinfo)
	}
}

func TestIDTokenIsNotAnAccessToken(t *testing.T) {
	for _, configured := range []string{audience, clientID, ""} {
		p, s := start(t, func(c *server.Config) { c.Audience = configured })
		s.Want(401, "GET", account, p.know(p.sign(jwt.MapClaims{"aud": clientID, "scope": nil}), true), "")
		s.Want(401, "GET", account, p.know(p.sign(jwt.MapClaims{"aud": []string{"x", audience}, "scope": nil, "nonce": "n"}), true), "")
		s.Want(200, "GET", account, p.know(p.sign(jwt.MapClaims{"aud": []string{clientID, audience}}), true), "")
	}
}

func TestKeysRotate(t *testing.T) {
	p, s := start(t)
	first := p.sign(nil)
	s.Want(200, "GET", account, first, "")
	p.rotate()
	second := p.sign(nil)
	s.Want(200, "GET", account, second, "")
	s.Want(401, "GET", account, first, "")

	p.rotate() // with no token under the new key to give it away
	p.clock.Advance(11 * time.Minute)
	s.Want(401, "GET", account, second, "")
}

func TestOpaqueTokenStaysUnderTheRateLimit(t *testing.T) {
	for _, verified := range []bool{true, false} {
		p, s := start(t)
		token := p.know("opaque..in.five.parts", verified)
		for range 60 { // five minutes of calls
			var calls sync.WaitGroup
			for range 4 {
				calls.Go(func() {
					if got := s.Do("GET", account, token, "").Status; got != 200 {
						t.Errorf("status %d", got)
					}
				})
			}
			calls.Wait()
			p.clock.Advance(5 * time.Second)
		}
		if got := p.callsTo("/userinfo"); got < 2 || got > 15 {
			t.Errorf("verified %v: %d userinfo calls in five minutes", verified, got)
		}
	}
}

func TestMadeUpTokensDoNotFloodTheProvider(t *testing.T) {
	p, s := start(t)
	known := p.know("known", true)
	s.Want(200, "GET", account, known, "")
	for i := range 300 {
		s.Do("GET", account, fmt.Sprint("made-up-", i/2), "")
	}
	if got := p.callsTo("/userinfo"); got != 100 {
		t.Errorf("%d userinfo calls", got)
	}
	s.Want(200, "GET", account, known, "")
}

func TestOutageIsNeverSignedOut(t *testing.T) {
	for _, status := range []int{500, 429, 404, 200 /* with no body */} {
		p, s := start(t)
		s.Want(200, "GET", account, p.know(p.sign(nil), true), "")
		ownProfile := p.sign(jwt.MapClaims{"email": "ada@example.org", "email_verified": true})
		p.rotate()
		opaque, underNewKey := p.know("opaque", true), p.sign(nil)

		p.answerAllWith(status)
		startedMeanwhile := p.startServer(t)
		for _, each := range []*servertest.Server{s, startedMeanwhile} {
			each.Want(503, "GET", account, opaque, "")
			each.Want(503, "POST", "/handle", underNewKey, `{"handle":"ada"}`)
			each.Want(200, "GET", "/api/config", "", "")
		}
		startedMeanwhile.Want(503, "POST", "/oauth/token", "", "grant_type=refresh_token")
		s.Want(200, "GET", account, ownProfile, "")

		p.answerAllWith(0)
		p.clock.Advance(20 * time.Second)
		startedMeanwhile.Want(200, "GET", account, opaque, "")
	}
}

func TestUnverifiedEmailGetsNoHandle(t *testing.T) {
	p, s := start(t)
	token := p.know(p.sign(nil), false)
	if got := s.Want(401, "POST", "/handle", token, `{"handle":"ada"}`).Get("message"); got != "unverified" {
		t.Errorf("message %q", got)
	}
	s.Want(403, "POST", "/api/easel-inference", token, "{}")

	p.know(token, true)
	p.clock.Advance(20 * time.Second)
	s.Want(200, "POST", "/handle", token, `{"handle":"ada"}`)
	s.Publish(token, "a", "one")
}

func TestSignUpListAndEmbeddedIssuerOff(t *testing.T) {
	embedded := servertest.Start(t)
	token, link := embedded.Token("bob"), embedded.Link("bob")
	p, s := start(t, func(c *server.Config) { c.DB, c.AllowSignUp = embedded.Admin.DB, []string{"school.example"} })

	if got := s.Want(403, "GET", account, p.know("opaque", true), "").Get("error.code"); got != "not_invited" {
		t.Errorf("code %q", got)
	}
	s.Want(401, "GET", account, token, "")
	s.Want(404, "GET", link[len(embedded.URL):], "", "")
	if _, err := s.Admin.Token(t.Context(), "bob", time.Hour); err == nil {
		t.Error("the operator was given a token that cannot work")
	}
	if auth := s.Want(200, "GET", "/api/config", "", ""); auth.Get("auth.domain") != p.URL || auth.Get("auth.embedded") != "false" {
		t.Errorf("a provider with Auth0's paths needs no bridge: %s", auth.Body)
	}
}

func TestOutsideSubjectCannotNameAnAccountMadeByLink(t *testing.T) {
	embedded := servertest.Start(t)
	subject := embedded.Want(200, "GET", account, embedded.Token(""), "").Get("sub")
	p, s := start(t, func(c *server.Config) { c.DB = embedded.Admin.DB })
	s.Want(401, "GET", account, p.sign(jwt.MapClaims{"sub": subject, "email": "eve@example.org", "email_verified": true}), "")
}
