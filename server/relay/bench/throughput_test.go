package bench

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
)

const (
	clients     = 64
	rounds      = 3
	roundLength = 1500 * time.Millisecond
	singleCalls = 100
)

func BenchmarkThroughput(b *testing.B) {
	b.Run("usual", func(b *testing.B) { compare(b, 20, 200) })
	b.Run("tenfold", func(b *testing.B) { compare(b, 200, 2000) })
}

// runner loads one side with one size of request and reply.
type runner struct {
	*side
	body    []byte
	deltas  int
	streams atomic.Int64

	perSecond, cpuMicroseconds, firstByteMilliseconds []float64
}

// compare lets the sides take turns, so that the machine's other work falls on all of them alike.
func compare(b *testing.B, requestKilobytes, events int) {
	deltas := slices.Repeat([]string{delta}, events-5)
	provider := startProvider(b, func(call *relaytest.Call) { call.Send(deltas...) })
	sides := []*side{direct(provider)}
	for _, engine := range engines {
		sides = append(sides, startAesel(b, engine, provider))
	}
	var runners []*runner
	for _, s := range append(sides, startBareProxy(b, provider), startPortkey(b, provider)) {
		runners = append(runners, &runner{side: s, body: requestOf(requestKilobytes), deltas: len(deltas)})
	}

	for range 1 + rounds { // the first warms up
		for _, r := range runners[1:] {
			r.load(b)
		}
	}
	for range singleCalls {
		for _, r := range runners {
			r.timeFirstByte(b)
		}
	}
	for _, r := range runners {
		if r.verify != nil {
			r.verify(r.streams.Load())
		}
		b.ReportMetric(median(r.firstByteMilliseconds), r.name+"-first-ms")
		if r.process != nil {
			b.ReportMetric(median(r.perSecond[1:]), r.name+"-per-s")
			b.ReportMetric(median(r.cpuMicroseconds[1:]), r.name+"-cpu-us")
		}
	}
}

func (r *runner) once(b *testing.B, client int, firstByte func()) error {
	deltas, err := r.stream(b.Context(), client, r.body, firstByte)
	if err == nil && deltas != r.deltas {
		return fmt.Errorf("%s relayed %d of %d deltas", r.name, deltas, r.deltas)
	}
	r.streams.Add(1)
	return err
}

func (r *runner) load(b *testing.B) {
	defer transport.CloseIdleConnections() // or Node's own time-out would race with the next round
	began, before, cpuBefore := time.Now(), r.streams.Load(), r.cpu(b)
	var all errgroup.Group
	for client := range clients {
		all.Go(func() (err error) {
			for err == nil && time.Since(began) < roundLength {
				err = r.once(b, client, nil)
			}
			return err
		})
	}
	if err := all.Wait(); err != nil {
		b.Fatal(err)
	}
	streams := float64(r.streams.Load() - before)
	r.perSecond = append(r.perSecond, streams/time.Since(began).Seconds())
	r.cpuMicroseconds = append(r.cpuMicroseconds, float64((r.cpu(b)-cpuBefore).Microseconds())/streams)
}

func (r *runner) timeFirstByte(b *testing.B) {
	began := time.Now()
	err := r.once(b, 0, func() { r.firstByteMilliseconds = append(r.firstByteMilliseconds, time.Since(began).Seconds()*1000) })
	if err != nil {
		b.Fatal(err)
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
