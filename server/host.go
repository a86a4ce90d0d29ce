package server

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/aesthetic-computer/aesel/server/api"
)

// checkHost refuses a request made to any name but the server's own, which is how a page elsewhere
// would reach a server on loopback (DNS rebinding).
func (s *Server) checkHost(next http.Handler) http.Handler {
	wrongHost := api.Refuse(http.StatusMisdirectedRequest, "wrong_host",
		"This server answers only at "+s.site.String()+". To use another address, start it with --public-url.")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := url.URL{Host: strings.TrimSuffix(strings.ToLower(r.Host), defaultPorts[s.site.Scheme])}
		switch {
		case host.Host == s.site.Host:
			next.ServeHTTP(w, r)
		case isLoopback(host.Hostname()) && isLoopback(s.site.Hostname()) && host.Port() == s.site.Port():
			// Browsers keep notebooks and cookies by origin, so pages must all open on the same one.
			if isPage(r) {
				http.Redirect(w, r, s.site.String()+r.URL.RequestURI(), http.StatusTemporaryRedirect)
				return
			}
			next.ServeHTTP(w, r)
		case namesListener(r, host):
			next.ServeHTTP(w, r)
		default:
			api.WriteError(w, r, s.config.Log, api.NestedError, wrongHost)
		}
	})
}

func isPage(r *http.Request) bool {
	path := r.URL.Path
	return r.Method == http.MethodGet &&
		(path == "/" || path == "/link" || path == "/authorize" || path == "/v2/logout" || strings.HasPrefix(path, "/@"))
}

// namesListener is true of health checks, and of proxies that do not pass the Host on.
func namesListener(r *http.Request, host url.URL) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && host.Port() == fmt.Sprint(local.Port) &&
		(local.IP.Equal(net.ParseIP(host.Hostname())) || local.IP.IsLoopback() && isLoopback(host.Hostname()))
}
