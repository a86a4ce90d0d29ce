package issuer_test

import (
	"encoding/json"
	"maps"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/servertest"
)

const (
	terminal = "http://localhost:44233/callback"
	verifier = "a-verifier-of-at-least-forty-three-characters"
)

// client is an app that signs in, and the browser that it does so through.
type client struct {
	*servertest.Server
	t      *testing.T
	clock  *servertest.Clock
	cookie string
}

func onEachEngine(t *testing.T, test func(*testing.T, *client)) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		c := &client{t: t, clock: new(servertest.Clock)}
		c.Server = servertest.Start(t, func(config *server.Config) {
			config.DB, config.Now, config.RedirectURIs = db, c.clock.Now, []string{"app://signed-in?from=aesel"}
		})
		test(t, c)
	})
}

func (c *client) open(link string) (outcome string) {
	c.t.Helper()
	reply := c.Want(303, "GET", link, "", "", "Cookie", c.cookie)
	if cookie := reply.Header.Get("Set-Cookie"); cookie != "" {
		c.cookie, _, _ = strings.Cut(cookie, ";")
	}
	return strings.TrimPrefix(reply.Header.Get("Location"), "/?signin=")
}

func with(base, changes url.Values) string {
	maps.Copy(base, changes)
	return base.Encode()
}

func authorizePath(changes url.Values) string {
	return "/authorize?" + with(url.Values{
		"client_id": {"aesel"}, "redirect_uri": {terminal}, "response_type": {"code"}, "state": {"s&1"}, "nonce": {"n"},
		"scope": {"openid offline_access"}, "code_challenge_method": {"S256"}, "code_challenge": {oauth2.S256ChallengeFromVerifier(verifier)},
	}, changes)
}

func (c *client) authorize(changes url.Values) url.Values {
	c.t.Helper()
	target, err := url.Parse(c.Want(302, "GET", authorizePath(changes), "", "", "Cookie", c.cookie).Header.Get("Location"))
	if err != nil || target.Query().Get("state") != "s&1" {
		c.t.Fatalf("sent to %v (%v)", target, err)
	}
	return target.Query()
}

func (c *client) redeem(code string, changes url.Values) servertest.Reply {
	return c.Do("POST", "/oauth/token", "", with(url.Values{
		"grant_type": {"authorization_code"}, "client_id": {"aesel"}, "redirect_uri": {terminal}, "code": {code}, "code_verifier": {verifier},
	}, changes))
}

func (c *client) refresh(tokens servertest.Reply) servertest.Reply {
	body, _ := json.Marshal(map[string]string{"grant_type": "refresh_token", "client_id": "aesel", "refresh_token": tokens.Get("refresh_token")})
	return c.Do("POST", "/oauth/token", "", string(body), "Content-Type", "application/json")
}

func (c *client) signIn(handle string) servertest.Reply {
	c.t.Helper()
	c.open(c.Link(handle))
	return c.granted(c.redeem(c.authorize(nil).Get("code"), nil))
}

func (c *client) granted(reply servertest.Reply) servertest.Reply {
	c.t.Helper()
	if reply.Status != 200 {
		c.t.Fatalf("not granted: %d %s", reply.Status, reply.Body)
	}
	return reply
}

func (c *client) denied(reply servertest.Reply) {
	c.t.Helper()
	if reply.Status != 403 || reply.Get("error") != "invalid_grant" {
		c.t.Fatalf("not denied: %d %.100s", reply.Status, reply.Body)
	}
}

func (c *client) handleOf(tokens servertest.Reply) string {
	c.t.Helper()
	return c.Want(200, "GET", "/api/account", tokens.Get("access_token"), "").Get("handle")
}

func TestTokensCheckOutAgainstDiscovery(t *testing.T) {
	onEachEngine(t, func(t *testing.T, c *client) {
		tokens := c.signIn("ada")
		discovery := c.Want(200, "GET", "/.well-known/openid-configuration", "", "")
		keys, err := keyfunc.NewJWKSetJSON([]byte(c.Want(200, "GET", discovery.Get("jwks_uri"), "", "").Body))
		if err != nil {
			t.Fatal(err)
		}
		claims := jwt.MapClaims{}
		if _, err := jwt.ParseWithClaims(tokens.Get("id_token"), claims, keys.Keyfunc, jwt.WithIssuer(discovery.Get("issuer")), jwt.WithAudience("aesel")); err != nil {
			t.Fatal(err)
		}
		user := c.Want(200, "GET", discovery.Get("userinfo_endpoint"), tokens.Get("access_token"), "")
		if claims["nonce"] != "n" || claims["sub"] != user.Get("sub") || user.Get("email_verified") != "true" {
			t.Errorf("claims %v, userinfo %s", claims, user.Body)
		}
	})
}

func TestOnlyLiveAccessTokensOpenTheAPI(t *testing.T) {
	onEachEngine(t, func(t *testing.T, c *client) {
		tokens := c.signIn("ada")
		access := tokens.Get("access_token")
		claims := jwt.MapClaims{}
		_, _, _ = jwt.NewParser().ParseUnverified(access, claims)
		unsigned, _ := jwt.NewWithClaims(jwt.SigningMethodNone, claims).SignedString(jwt.UnsafeAllowNoneSignatureType)
		for _, token := range []string{"", "junk", unsigned, access[:len(access)-4], tokens.Get("id_token"), tokens.Get("refresh_token"), servertest.Start(t).Token("ada")} {
			c.Want(401, "GET", "/api/account", token, "")
		}
		// An access token must not lead to the sign-in's refresh token, even to revoke it.
		c.Do("POST", "/oauth/token", "", "grant_type=refresh_token&client_id=aesel&refresh_token="+claims["sid"].(string)+".x")
		c.handleOf(tokens)
		c.clock.Advance(time.Hour)
		c.Want(401, "GET", "/api/account", access, "")
		c.handleOf(c.granted(c.refresh(tokens)))
	})
}

func TestLinkWorksOnce(t *testing.T) {
	onEachEngine(t, func(t *testing.T, c *client) {
		link := c.Link("ada")
		c.Want(400, "HEAD", link, "", "")
		c.Want(400, "GET", link, "", "", "Sec-Purpose", "prefetch;prerender")
		var opened atomic.Int32
		var browsers sync.WaitGroup
		for range 8 {
			browsers.Go(func() {
				if c.Do("GET", link, "", "").Header.Get("Set-Cookie") != "" {
					opened.Add(1)
				}
			})
		}
		browsers.Wait()
		old := c.Link("ada")
		c.clock.Advance(24 * time.Hour)
		if opened.Load() != 1 || c.open(link) != "spent" || c.open(old) != "spent" || c.open("/link") != "spent" {
			t.Errorf("opened %d times", opened.Load())
		}
	})
}

func TestLinkSwitchesAccountAndLogoutEndsIt(t *testing.T) {
	onEachEngine(t, func(t *testing.T, c *client) {
		c.signIn("ada")
		adasCookie := c.cookie
		if got := c.handleOf(c.signIn("bob")); got != "bob" {
			t.Errorf("signed in as %q", got)
		}
		if to := c.Want(302, "GET", "/v2/logout?returnTo=https://elsewhere.example", "", "", "Cookie", c.cookie).Header.Get("Location"); to != "/" {
			t.Errorf("logout led to %q", to)
		}
		for _, c.cookie = range []string{c.cookie, adasCookie} {
			if got := c.authorize(url.Values{"prompt": {"none"}}); got.Get("error") != "login_required" {
				t.Errorf("an ended cookie got %v", got)
			}
		}
	})
}

func TestBrowserWithNoSignInCanPasteALink(t *testing.T) {
	onEachEngine(t, func(t *testing.T, c *client) {
		if page := c.Want(401, "GET", authorizePath(nil), "", "").Body; !strings.Contains(page, "aesel admin link") {
			t.Errorf("the page does not say how to get in: %s", page)
		}
		form := url.Values{"link": {" " + c.Link("ada") + "\n"}}.Encode()
		target, _ := url.Parse(c.Want(302, "POST", authorizePath(nil), "", form).Header.Get("Location"))
		c.granted(c.redeem(target.Query().Get("code"), nil))
		c.Want(401, "POST", authorizePath(nil), "", form)
	})
}

func TestOnlyRegisteredClientsAndRedirects(t *testing.T) {
	onEachEngine(t, func(t *testing.T, c *client) {
		c.open(c.Link("ada"))
		for _, address := range []string{"", "https://elsewhere.example/", terminal + "/x", terminal + "?x", "http://localhost:1/callback", c.URL + "/@ada/a", c.URL + "@elsewhere.example"} {
			c.Want(400, "GET", authorizePath(url.Values{"redirect_uri": {address}}), "", "", "Cookie", c.cookie)
		}
		c.Want(400, "GET", authorizePath(url.Values{"client_id": {"other"}}), "", "", "Cookie", c.cookie)
		if got := c.authorize(url.Values{"redirect_uri": {"app://signed-in?from=aesel"}}); got.Get("from") != "aesel" || !got.Has("code") {
			t.Errorf("the operator's address got %v", got)
		}
		native := url.Values{"client_id": {"LVdZaMbyXctkGfZDnpzDATB5nR0ZhmMt"}}
		c.granted(c.redeem(c.authorize(native).Get("code"), native))
		for _, fault := range []url.Values{{"code_challenge_method": {"plain"}}, {"code_challenge": nil}, {"response_type": {"token"}}, {"nonce": {"\x00"}}} {
			if got := c.authorize(fault); got.Has("code") || !got.Has("error") {
				t.Errorf("%v got %v", fault, got)
			}
		}
	})
}

func TestCodeIsBoundAndWorksOnce(t *testing.T) {
	onEachEngine(t, func(t *testing.T, c *client) {
		c.open(c.Link("ada"))
		code := c.authorize(nil).Get("code")
		c.denied(c.redeem(code, url.Values{"code_verifier": {verifier + "x"}}))
		c.denied(c.redeem(code, url.Values{"redirect_uri": {c.URL + "/"}}))
		c.denied(c.redeem(code, url.Values{"client_id": {"LVdZaMbyXctkGfZDnpzDATB5nR0ZhmMt"}}))
		c.denied(c.redeem("", url.Values{"grant_type": {"refresh_token"}, "refresh_token": {code}}))
		c.granted(c.redeem(code, nil))
		c.denied(c.redeem(code, nil))

		if c.granted(c.redeem(c.authorize(url.Values{"scope": {"openid"}}).Get("code"), nil)).Get("refresh_token") != "" {
			t.Error("a refresh token came unasked")
		}
		late := c.authorize(nil).Get("code")
		c.clock.Advance(2 * time.Minute)
		c.denied(c.redeem(late, nil))
	})
}

func TestReusedRefreshTokenEndsItsFamilyAlone(t *testing.T) {
	onEachEngine(t, func(_ *testing.T, c *client) {
		first, bystander := c.signIn("ada"), c.signIn("ada")
		latest := c.granted(c.refresh(c.granted(c.refresh(first))))
		c.denied(c.refresh(first))
		c.denied(c.refresh(latest))
		c.Want(401, "GET", "/api/account", latest.Get("access_token"), "")
		c.granted(c.refresh(bystander))
	})
}

func TestRefreshTokenLivesWhileUsed(t *testing.T) {
	onEachEngine(t, func(_ *testing.T, c *client) {
		tokens := c.signIn("ada")
		for range 2 {
			c.clock.Advance(89 * 24 * time.Hour)
			tokens = c.granted(c.refresh(tokens))
		}
		c.clock.Advance(90 * 24 * time.Hour)
		c.denied(c.refresh(tokens))
	})
}

func TestRevoke(t *testing.T) {
	onEachEngine(t, func(_ *testing.T, c *client) {
		for _, kind := range []string{"refresh_token", "access_token"} {
			tokens := c.signIn("ada")
			c.Want(200, "POST", "/oauth/revoke", "", "token="+tokens.Get(kind))
			c.denied(c.refresh(tokens))
			c.Want(401, "GET", "/api/account", tokens.Get("access_token"), "")
		}
	})
}

func TestSignInSurvivesARestartAtAnotherAddress(t *testing.T) {
	onEachEngine(t, func(t *testing.T, c *client) {
		tokens, operators := c.signIn("ada"), c.Token("ada")
		c.Stop()
		c.Server = servertest.Start(t, func(config *server.Config) { config.DB, config.Now = c.Admin.DB, c.clock.Now })
		c.Want(200, "GET", "/api/account", operators, "")
		c.handleOf(c.granted(c.refresh(tokens)))
		link, err := server.Admin{DB: c.Admin.DB, Now: c.clock.Now}.Link(t.Context(), "")
		if err != nil || !strings.HasPrefix(link, c.URL+"/") {
			t.Errorf("link %q (%v) does not name %s", link, err, c.URL)
		}
	})
}
