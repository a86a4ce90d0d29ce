package main

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// serveMetrics has its own listener, so that the public proxy never reaches it.
func serveMetrics(address string) (registry *prometheus.Registry, stop func(), err error) {
	listener, err := listen("--metrics-addr", address)
	if err != nil {
		return nil, nil, err
	}
	registry = prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	web := &http.Server{Handler: mux, ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute}
	go web.Serve(listener) //nolint:errcheck // it returns only once closed
	return registry, func() { web.Close() }, nil
}
