package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/transcript"
)

const (
	route      = "/api/easel-transcripts"
	firstRetry = time.Second
	lastRetry  = time.Minute
)

// Run uploads what is queued, now and as it comes, until ctx ends. report hears the first failure of
// each outage.
func (j *Journal) Run(ctx context.Context, report func(error)) {
	for delay := time.Duration(0); ; {
		var retry <-chan time.Time
		queued := j.queued
		if err := j.Flush(ctx); err == nil {
			delay = 0
		} else {
			if delay == 0 && ctx.Err() == nil {
				report(err)
			}
			delay = min(max(2*delay, firstRetry), lastRetry)
			retry, queued = time.After(delay), nil
		}
		select {
		case <-ctx.Done():
			return
		case <-queued:
		case <-retry:
		}
	}
}

// Flush uploads all that is queued.
func (j *Journal) Flush(ctx context.Context) error {
	return j.whileHolding(ctx, uploadLock, func() error {
		keys, err := j.store.Keys(queuedKeys)
		if err != nil {
			return err
		}
		slices.Sort(keys)
		var refusals error
		for most := transcript.MaxRecords; len(keys) > 0; {
			sent, err := j.upload(ctx, keys[:min(most, len(keys))])
			refused := problem.Status(err) == 400 || problem.Status(err) == 409
			switch {
			case refused && sent > 1:
				most = 1 // to find the record at fault
				continue
			case refused:
				refusals = errors.Join(fmt.Errorf("a transcript record was refused, and set aside: %w", err), j.setAside(keys[0]))
			case err != nil:
				return err
			}
			keys = keys[sent:]
		}
		return refusals
	})
}

// upload sends as many of the first keys as belong together and fit, and gives their count.
func (j *Journal) upload(ctx context.Context, keys []string) (count int, err error) {
	prefix := keys[0][:strings.LastIndexByte(keys[0], ':')+1]
	var known thread
	if _, err := j.get(threadKeys+strings.TrimSuffix(strings.TrimPrefix(prefix, queuedKeys), ":"), &known); err != nil {
		return 0, err
	}
	body := transcript.Line(known.Header)
	for ; count < len(keys) && strings.HasPrefix(keys[count], prefix); count++ {
		line, _, err := j.store.Get(keys[count])
		if err != nil {
			return 0, err
		}
		if count > 0 && len(body)+len(line) > transcript.MaxBytes {
			break
		}
		body = append(body, line...)
	}
	request := client.Request{Method: "POST", URL: route, Header: map[string]string{"Content-Type": "application/x-ndjson"}, Body: body}
	if _, err := j.user.Fetch(ctx, request); err != nil {
		return count, err
	}
	return count, j.drop(keys[:count])
}

// setAside keeps a record that the server will never take from blocking the ones behind it.
func (j *Journal) setAside(key string) error {
	line, _, err := j.store.Get(key)
	if err == nil {
		err = j.store.Set(refusedKeys+strings.TrimPrefix(key, queuedKeys), line)
	}
	if err != nil {
		return err
	}
	return j.store.Delete(key)
}

func (j *Journal) drop(keys []string) (err error) {
	for _, key := range keys {
		err = errors.Join(err, j.store.Delete(key))
	}
	return err
}
