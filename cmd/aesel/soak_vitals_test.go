package main

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
)

// vitals are a process's gauges, by name.
type vitals map[string]float64

const (
	goroutines  = "go_goroutines"
	openFiles   = "process_open_fds"
	openStreams = "aesel_relay_open_streams"
	megabyte    = 1 << 20
)

// mayGrowBy is what pools and caches account for, however long the soak is.
var mayGrowBy = vitals{
	goroutines:                      40, // two for each kept connection to the provider, one for each from a caller
	openFiles:                       40,
	"go_memstats_next_gc_bytes":     6 * megabyte,  // twice the live heap, however much garbage there is
	"process_resident_memory_bytes": 32 * megabyte, // SQLite's page caches
}

func readVitals(t *testing.T, addr string) vitals {
	response, err := http.Get("http://" + addr + "/metrics")
	if err != nil {
		t.Error(err)
		return nil
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	if err != nil {
		t.Error(err)
	}
	read := vitals{}
	for name, family := range families {
		read[name] = family.GetMetric()[0].GetGauge().GetValue()
	}
	return read
}

func watchVitals(ctx context.Context, t *testing.T, addr string, every time.Duration) (samples []vitals) {
	for pause(ctx, every) || len(samples) < 4 {
		samples = append(samples, readVitals(t, addr))
	}
	return samples
}

// wantFlat compares the lowest reading in the second quarter of the soak with that in the last, as
// the first is warming up and the peaks are passing load. Then it waits for the process to come to rest.
func wantFlat(t *testing.T, idle vitals, samples []vitals, addr string) {
	for name, allowed := range mayGrowBy {
		var floors [4]float64
		for quarter := range floors {
			var readings []float64
			for _, sample := range samples[quarter*len(samples)/4 : (quarter+1)*len(samples)/4] {
				readings = append(readings, sample[name])
			}
			floors[quarter] = slices.Min(readings)
		}
		t.Logf("%s: %.0f idle, then by quarter %.0f", name, idle[name], floors)
		if floors[3] > floors[1]+allowed {
			t.Errorf("%s grew by more than %.0f", name, allowed)
		}
	}
	if idle[goroutines] == 0 {
		t.Fatal("the server reports no metrics")
	}
	var rest vitals
	defer func() { t.Logf("at rest: %.0f goroutines, %.0f open files", rest[goroutines], rest[openFiles]) }()
	relaytest.Eventually(t, "the server is at rest", func() bool {
		rest = readVitals(t, addr)
		return rest[openStreams] == 0 && rest[goroutines] <= idle[goroutines]+mayGrowBy[goroutines] &&
			rest[openFiles] <= idle[openFiles]+mayGrowBy[openFiles]
	})
}
