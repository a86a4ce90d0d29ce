package server

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// newMeasure returns a wrapper that counts and times one route. The label is the route's pattern,
// never the path, which may hold a handle or a secret.
func newMeasure(registry prometheus.Registerer) func(pattern string, next http.Handler) http.Handler {
	if registry == nil {
		return func(_ string, next http.Handler) http.Handler { return next }
	}
	seconds := promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
		Name:    "aesel_http_request_duration_seconds",
		Help:    "Requests by route and status, and how long they took.",
		Buckets: prometheus.ExponentialBuckets(0.001, 5, 9),
	}, []string{"route", "code"})
	return func(pattern string, next http.Handler) http.Handler {
		return promhttp.InstrumentHandlerDuration(seconds.MustCurryWith(prometheus.Labels{"route": pattern}), next)
	}
}
