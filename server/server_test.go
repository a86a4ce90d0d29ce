package server_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/servertest"
)

func withStudio(c *server.Config) {
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"index.html": "studio", "assets/a-1.js": "plain", "assets/a-1.js.br": "brotli", "assets/a-1.js.gz": "gzip", "assets/frame-1.html": "frame",
		"manifest.json": `{"viewer":{"script":"assets/v.js","imports":["assets/c.js"],"style":"assets/v.css"}}`,
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	c.Studio = files
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %s", part, text)
		}
	}
}

func TestEveryRouteHasCORSAndItsAccessCheck(t *testing.T) {
	s := servertest.Start(t)
	noHandle := s.Token("")
	for _, route := range s.Routes() {
		method, path, _ := strings.Cut(route.Pattern, " ")
		path = regexp.MustCompile(`\{.*?\}`).ReplaceAllString(strings.TrimSuffix(path, "{$}"), "@x")
		preflight := s.Want(204, "OPTIONS", path, "", "", "Origin", "app://aesel",
			"Access-Control-Request-Method", method, "Access-Control-Request-Headers", "authorization,x-amz-acl")
		reply := s.Do(method, path, "", "", "Origin", "app://aesel")
		if preflight.Header.Get("Access-Control-Allow-Headers") != "authorization,x-amz-acl" ||
			reply.Header.Get("Access-Control-Allow-Origin") != "*" || reply.Header.Get("Access-Control-Allow-Credentials") != "" {
			t.Errorf("%s: preflight %v, reply %v", route.Pattern, preflight.Header, reply.Header)
		}
		if route.Access != api.Public && reply.Status != 401 || reply.Status == 500 {
			t.Errorf("%s with no token: status %d", route.Pattern, reply.Status)
		}
		if route.Access == api.WithHandle {
			s.Want(403, method, path, noHandle, "")
		}
	}
}

func TestHostCheck(t *testing.T) {
	s := servertest.Start(t, withStudio)
	port := s.URL[strings.LastIndex(s.URL, ":"):]
	for _, host := range []string{"elsewhere.example", "elsewhere.example" + port, "localhost.elsewhere.example" + port, "localhost:1", "127.0.0.1"} {
		s.Want(421, "GET", "/api/health", "", "", "Host", host, "X-Forwarded-Host", s.URL[len("http://"):])
	}
	for _, host := range []string{"localhost" + port, "LOCALHOST" + port, "[::1]" + port} {
		s.Want(200, "GET", "/api/health", "", "", "Host", host)
		for _, page := range []string{"/?remix=a/b", "/@ada/a", "/link?token=x", "/authorize?state=1"} {
			if to := s.Want(307, "GET", page, "", "", "Host", host).Header.Get("Location"); to != s.URL+page {
				t.Errorf("%s%s led to %q", host, page, to)
			}
		}
	}
}

func behindProxy(c *server.Config) { c.PublicURL = "https://Studio.example:443/" }

func TestBehindAProxy(t *testing.T) {
	s := servertest.Start(t, withStudio, behindProxy)
	s.Want(200, "GET", "/", "", "", "Host", "studio.example")
	s.Want(200, "GET", "/", "", "") // from a proxy that does not pass the Host on
	s.Want(421, "GET", "/", "", "", "Host", "studio.example:8443")
	grant := s.Want(200, "GET", "/presigned-upload-url/mjs/piece-a.mjs/user", s.Token("ada"), "")
	wantAll(t, grant.Get("uploadURL"), "https://studio.example/api/")
	wantAll(t, s.Want(303, "GET", s.Link("ada"), "", "").Header.Get("Set-Cookie"), "Secure", "HttpOnly", "SameSite=Lax")
}

func slowly(clock *servertest.Clock) func(*server.Config) {
	return func(c *server.Config) { c.MaxRate, c.Now = 2, clock.Now }
}

func countAllowed(tries int, call func(try int) servertest.Reply) (allowed int) {
	for try := range tries {
		if call(try).Status != 429 {
			allowed++
		}
	}
	return allowed
}

func TestRateIsPerAccountAcrossRoutesAndTokens(t *testing.T) {
	clock := new(servertest.Clock)
	s := servertest.Start(t, slowly(clock))
	tokens, paths := []string{s.Token("ada"), s.Token("ada")}, []string{"/api/account", "/api/easel-credits", "/userinfo"}
	call := func(try int) servertest.Reply { return s.Do("GET", paths[try%3], tokens[try%2], "") }
	if got := countAllowed(20, call); got != 10 || call(0).Header.Get("Retry-After") == "" {
		t.Errorf("a burst of %d", got)
	}
	s.Want(200, "GET", "/api/account", s.Token("bob"), "")
	clock.Advance(time.Second)
	if got := countAllowed(20, call); got != 2 {
		t.Errorf("%d in a second", got)
	}
}

func TestRateOfStrangersIsPerAddress(t *testing.T) {
	for name, c := range map[string]struct {
		proxied   bool
		forwarded string // %d is the try
		want      int
	}{
		"with no proxy, the header is ignored": {false, "192.0.2.%d", 50},
		"visitors behind a proxy are apart":    {true, "192.0.2.%d", 60},
		"behind two proxies too":               {true, "192.0.2.%d:4000, 127.0.0.2", 60},
		"what a visitor writes is ignored":     {true, "192.0.2.%d, 198.51.100.1", 50},
		"an IPv6 network is one visitor":       {true, "2001:db8::%d", 50},
	} {
		t.Run(name, func(t *testing.T) {
			s := servertest.Start(t, slowly(new(servertest.Clock)), func(config *server.Config) {
				if c.proxied {
					behindProxy(config)
				}
			})
			paths := []string{"/api/health", "/api/account", "/@ada"}
			got := countAllowed(60, func(try int) servertest.Reply {
				return s.Do("GET", paths[try%3], "bad", "", "X-Forwarded-For", fmt.Sprintf(c.forwarded, try))
			})
			if got != c.want {
				t.Errorf("%d allowed, want %d", got, c.want)
			}
			s.Want(200, "GET", "/api/account", s.Token("ada"), "")
		})
	}
}

func TestAssets(t *testing.T) {
	s := servertest.Start(t, withStudio)
	for accepted, want := range map[string]string{"gzip, deflate, br": "brotli", "GZIP, br;q=0": "gzip", "gzip; q=0.0": "plain", "br;q=0.5": "brotli", "identity": "plain"} {
		reply := s.Want(200, "GET", "/assets/a-1.js", "", "", "Accept-Encoding", accepted)
		if reply.Body != want || reply.Header.Get("Content-Encoding") != map[string]string{"brotli": "br", "gzip": "gzip"}[want] {
			t.Errorf("%s: got %s as %q", accepted, reply.Body, reply.Header.Get("Content-Encoding"))
		}
		wantAll(t, fmt.Sprint(reply.Header), "immutable", "Accept-Encoding", "text/javascript")
	}
	for _, path := range []string{"/assets/gone.js", "/assets/a-1.js.br", "/assets/..%2Findex.html", "/manifest.json"} {
		if cache := s.Want(404, "GET", path, "", "").Header.Get("Cache-Control"); strings.Contains(cache, "immutable") {
			t.Errorf("%s is missing for ever", path)
		}
	}
	s.Want(304, "GET", "/", "", "", "If-None-Match", s.Want(200, "GET", "/", "", "").Header.Get("ETag"))
	wantAll(t, servertest.Start(t).Want(503, "GET", "/", "", "").Body, "not built", "build.sh")
}

func TestWhoMayFrameWhat(t *testing.T) {
	s := servertest.Start(t, withStudio, func(c *server.Config) { c.FrameOrigins = []string{"https://Friend.example/"} })
	s.Publish(s.Token("ada"), "a", "one")
	policy := func(path string) string {
		return s.Want(200, "GET", path, "", "").Header.Get("Content-Security-Policy")
	}
	for _, path := range []string{"/", "/?embed", "/@ada/a"} {
		wantAll(t, policy(path)+";", "frame-ancestors 'self' https://friend.example;", "script-src 'self' 'wasm-unsafe-eval';")
	}
	for _, path := range []string{"/@ada/a?embed", "/assets/frame-1.html"} {
		if strings.Contains(policy(path), "frame-ancestors") {
			t.Errorf("%s cannot be embedded", path)
		}
	}
	wantAll(t, policy("/assets/frame-1.html"), "sandbox allow-scripts; default-src 'none';")
}

func TestPublicPages(t *testing.T) {
	s := servertest.Start(t, withStudio)
	s.Publish(s.Token("Ada"), "sky", "one")
	wantAll(t, s.Want(200, "GET", "/@ada/sky/", "", "").Body, "<title>sky by @Ada", `og:url" content="`+s.URL+`/@Ada/sky"`,
		`data-page="piece" data-handle="Ada" data-slug="sky" data-source-hash="`+api.Digest("one"), `src="/assets/v.js"`, `href="/assets/v.css"`, `href="/assets/c.js"`)
	wantAll(t, s.Want(200, "GET", "/%40ada", "", "").Body, `data-page="profile" data-handle="Ada"`)
	for _, path := range []string{"/@", "/@nobody", "/@ada/none", "/@ada/sky/more", "/@%22%3E%3Cmark%3E/x", "/@ada/%3Cmark%3E"} {
		page := s.Want(404, "GET", path, "", "").Body
		if !strings.Contains(page, `data-page="missing"`) || strings.Contains(page, "mark") {
			t.Errorf("%s: %s", path, page)
		}
	}
}

func TestAbsentDatabaseIsUnavailableNotSignedOut(t *testing.T) {
	s := servertest.Start(t)
	token := s.Token("ada")
	s.Admin.DB.Close()
	for _, path := range []string{"/api/health", "/api/account", "/api/easel-credits", "/media/@ada/piece/a.mjs"} {
		s.Want(503, "GET", path, token, "")
	}
}

func TestMetricsNameRoutesNotPaths(t *testing.T) {
	registry := prometheus.NewRegistry()
	s := servertest.Start(t, func(c *server.Config) { c.Metrics = registry })
	s.Want(403, "PUT", "/api/uploads/hidden", "", "")
	stream := s.Want(200, "POST", "/api/easel-inference", s.Token("ada"), `{"messages":[{"role":"user","content":"hello"}]}`)
	wantAll(t, stream.Body, "message_stop")
	s.Want(404, "GET", "/metrics", "", "")
	s.Stop()
	families, err := registry.Gather()
	if text := fmt.Sprint(families); err != nil || !strings.Contains(text, "PUT /api/uploads/{grant}") || strings.Contains(text, "hidden") {
		t.Errorf("metrics: %s (%v)", text, err)
	}
}
