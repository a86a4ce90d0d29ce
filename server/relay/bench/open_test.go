package bench

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
)

const (
	openStreams = 5000
	pace        = time.Second
	heldOpen    = 10 * time.Second
)

func BenchmarkOpenStreams(b *testing.B) {
	for _, engine := range engines {
		b.Run(engine, func(b *testing.B) { holdOpen(b, engine, 20) })
	}
	b.Run("tenfold", func(b *testing.B) { holdOpen(b, engines[0], 200) })
}

func holdOpen(b *testing.B, engine string, requestKilobytes int) {
	var finish atomic.Bool
	var sent, received, whole, ended atomic.Int64
	defer finish.Store(true)
	aesel := startAesel(b, engine, startProvider(b, func(call *relaytest.Call) {
		for ; !finish.Load(); time.Sleep(pace) {
			call.Send(delta)
			sent.Add(1)
		}
	}))
	idleKB, body := aesel.memoryKB(b, "VmRSS"), requestOf(requestKilobytes)

	var all, begun sync.WaitGroup
	connecting := make(chan struct{}, clients)
	for client := range openStreams {
		connecting <- struct{}{}
		begun.Add(1)
		all.Go(func() {
			connected := sync.OnceFunc(func() {
				<-connecting
				begun.Done()
			})
			defer connected()
			deltas, err := aesel.stream(b.Context(), client, body, connected)
			received.Add(int64(deltas))
			ended.Add(1)
			if err == nil {
				whole.Add(1)
			}
		})
	}
	begun.Wait()
	time.Sleep(heldOpen)
	atOnce := openStreams - ended.Load()
	finish.Store(true)
	all.Wait()

	b.ReportMetric(float64(atOnce), "open")
	b.ReportMetric(float64(openStreams-whole.Load()), "cut")
	b.ReportMetric(float64(sent.Load()-received.Load()), "lost-events")
	b.ReportMetric((aesel.memoryKB(b, "VmHWM")-idleKB)/openStreams, "kb-each")
	if whole.Load() == openStreams {
		aesel.verify(openStreams)
	}
}
