package relay

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// metrics are labelled only with our own words and the tariff's models, so their number is bounded.
type metrics struct {
	requests  *prometheus.CounterVec
	open      prometheus.Gauge
	firstByte prometheus.Histogram
	duration  prometheus.Histogram
	charged   *prometheus.CounterVec
	lookups   *prometheus.CounterVec
}

func newMetrics(registry prometheus.Registerer) metrics {
	factory := promauto.With(registry)
	seconds := prometheus.ExponentialBuckets(0.01, 2, 16)
	return metrics{
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "aesel_relay_requests_total", Help: "Inference requests, by how they ended."}, []string{"outcome"}),
		open: factory.NewGauge(prometheus.GaugeOpts{
			Name: "aesel_relay_open_streams", Help: "Requests that have a hold and have not ended."}),
		firstByte: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "aesel_relay_upstream_wait_seconds", Help: "Time until the upstream answers.", Buckets: seconds}),
		duration: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "aesel_relay_stream_seconds", Help: "Time from a hold to the end of its stream.", Buckets: seconds}),
		charged: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "aesel_relay_charged_braincells_total", Help: "Braincells charged, apart from expired holds."}, []string{"model"}),
		lookups: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "aesel_relay_cost_lookups_total", Help: "Questions to the provider about a generation's cost."}, []string{"result"}),
	}
}
