package server

import (
	"net/http"
	"strings"

	"github.com/rs/cors"

	"github.com/aesthetic-computer/aesel/server/api"
)

// Any origin may call, because only a bearer token gives any right; cookies are never allowed.
var anyOrigin = cors.New(cors.Options{
	AllowedOrigins: []string{"*"},
	AllowedMethods: []string{"GET", "HEAD", "POST", "PUT", "DELETE"},
	AllowedHeaders: []string{"*"},
	ExposedHeaders: []string{"Retry-After", "Content-Disposition"},
	MaxAge:         7200,
})

func (s *Server) router() http.Handler {
	measure := newMeasure(s.config.Metrics)
	mount := func(routes []api.Route) *http.ServeMux {
		mux := http.NewServeMux()
		for _, route := range routes {
			mux.Handle(route.Pattern, measure(route.Pattern, s.handler(route)))
		}
		return mux
	}
	routes, pages := mount(s.routes), mount(s.pageRoutes)
	return s.checkHost(anyOrigin.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer") // addresses may hold sign-in codes
		if s.site.Scheme == "https" {
			header.Set("Strict-Transport-Security", "max-age=31536000")
		}
		r = r.WithContext(api.WithAddress(r.Context(), s.guard.proxies.callerAddress(r)))
		if strings.HasPrefix(r.URL.Path, "/@") {
			pages.ServeHTTP(w, r)
		} else {
			routes.ServeHTTP(w, r)
		}
	})))
}

func (s *Server) handler(route api.Route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		caller, err := s.guard.admit(r, route.Access)
		if err == nil {
			err = route.Serve(w, r, caller)
		}
		if err != nil {
			api.WriteError(w, r, s.config.Log, route.Errors, err)
		}
	}
}
