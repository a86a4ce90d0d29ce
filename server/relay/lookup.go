package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/aesthetic-computer/aesel/server/tariff"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

const (
	lookupsAtOnce = 8
	lookupTimeout = 10 * time.Second
	longestPause  = 30 // in lookup intervals
)

var errNotCosted = errors.New("the provider has no cost for it yet")

// backoff spaces out the questions about one generation. Both fields count lookup intervals.
type backoff struct{ pause, left int }

// Run asks the provider what interrupted replies cost, until ctx ends. The list of them is in the
// database, so any process can finish what another began.
func (r *Relay) Run(ctx context.Context) {
	if r.upstream.scripted {
		return
	}
	ticker := time.NewTicker(r.timing.lookupInterval)
	defer ticker.Stop()
	var waiting map[int64]backoff
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		// The wallet's reconciler logs an absent database.
		if awaiting, err := r.wallet.Awaiting(ctx); err == nil {
			waiting = r.lookUpDue(ctx, awaiting, waiting)
		}
	}
}

func (r *Relay) lookUpDue(ctx context.Context, awaiting []wallet.Deferred, before map[int64]backoff) map[int64]backoff {
	var lookups errgroup.Group
	lookups.SetLimit(lookupsAtOnce)
	after := make(map[int64]backoff, len(awaiting))
	for _, deferred := range awaiting {
		b := before[deferred.Hold.ID]
		if b.left--; b.left <= 0 {
			b.pause = min(max(2*b.pause, 1), longestPause)
			b.left = b.pause
			lookups.Go(func() error {
				if usage, found := r.lookUp(ctx, deferred.Hold, deferred.Generation, deferred.Known); found {
					r.settle(deferred.Hold, usage)
				}
				return nil
			})
		}
		after[deferred.Hold.ID] = b
	}
	_ = lookups.Wait() // each has dealt with its own failure
	return after
}

// lookUp asks once what a generation cost. With no answer, it gives back the known usage.
func (r *Relay) lookUp(ctx context.Context, hold *wallet.Hold, generation string, known tariff.Usage) (usage tariff.Usage, found bool) {
	usage, err := r.upstream.generationUsage(ctx, generation, known)
	switch {
	case err == nil:
		r.metrics.lookups.WithLabelValues("found").Inc()
		return usage, true
	case errors.Is(err, errNotCosted):
		r.metrics.lookups.WithLabelValues("not_yet").Inc()
	case !errors.Is(ctx.Err(), context.Canceled):
		r.metrics.lookups.WithLabelValues("failed").Inc()
		r.log.Warn("cost lookup failed", "hold", hold.ID, "cause", err)
	}
	return known, false
}

// generationUsage completes the known usage from OpenRouter's record of a generation.
func (u *upstream) generationUsage(ctx context.Context, generation string, usage tariff.Usage) (tariff.Usage, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	address := u.base.JoinPath("v1/generation")
	address.RawQuery = "id=" + url.QueryEscape(generation)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return usage, err
	}
	response, err := u.roundTrip(request)
	if err != nil {
		return usage, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	switch {
	case err != nil:
		return usage, err
	case response.StatusCode == http.StatusNotFound:
		return usage, errNotCosted
	case response.StatusCode != http.StatusOK:
		return usage, fmt.Errorf("the upstream answered with status %d", response.StatusCode)
	}

	record := gjson.GetBytes(body, "data")
	cost := dollars(record.Get("total_cost"))
	if cost == nil {
		return usage, errNotCosted
	}
	if !record.Get("is_byok").Bool() {
		usage.CostUSD = cost
	}
	usage.Input = max(usage.Input, tokenCount(record.Get("native_tokens_prompt")))
	usage.CacheRead = min(usage.Input, tokenCount(record.Get("native_tokens_cached")))
	usage.Input -= usage.CacheRead
	usage.Output = cmp.Or(tokenCount(record.Get("native_tokens_completion")), usage.Output)
	return usage, nil
}
