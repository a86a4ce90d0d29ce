// Package limit bounds how fast each of many callers may go, in bounded memory.
package limit

import (
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/aesthetic-computer/aesel/server/api"
)

// Past this many callers the longest idle one is forgotten, and starts again with a full burst.
const maxCallers = 100_000

// ErrTooFast is the refusal of a caller who is over the rate.
var ErrTooFast = api.Refuse(http.StatusTooManyRequests, api.RateLimited, "Too many requests. Wait a moment, then try again.")

// Limiter keeps a token bucket for each caller.
type Limiter struct {
	perSecond rate.Limit
	burst     int
	now       func() time.Time
	buckets   *lru.Cache[string, *rate.Limiter]
}

// New makes a Limiter.
func New(perSecond float64, burst int, now func() time.Time) *Limiter {
	buckets, _ := lru.New[string, *rate.Limiter](maxCallers) // only a size below 1 fails
	return &Limiter{rate.Limit(perSecond), burst, now, buckets}
}

// Take counts one request, or returns ErrTooFast.
func (l *Limiter) Take(caller string) error {
	bucket, known := l.buckets.Get(caller)
	if !known {
		bucket = rate.NewLimiter(l.perSecond, l.burst)
		if earlier, raced, _ := l.buckets.PeekOrAdd(caller, bucket); raced {
			bucket = earlier
		}
	}
	if !bucket.AllowN(l.now(), 1) {
		return ErrTooFast
	}
	return nil
}
