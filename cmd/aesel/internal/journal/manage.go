package journal

import (
	"context"
	"fmt"
	"net/url"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/session/transcript"
)

// Delete removes a notebook's transcript, or with "" all of them, from the queue and from the server.
// Later messages upload again.
func (j *Journal) Delete(ctx context.Context, notebookID string) error {
	which, prefix := map[string]any{"all": true}, ""
	if notebookID != "" {
		which, prefix = map[string]any{"sessionId": notebookID}, notebookID+":"
	}
	// With the lock held no upload is on its way, to arrive after the deletion.
	return j.whileHolding(ctx, uploadLock, func() error {
		for _, kind := range []string{queuedKeys, refusedKeys} {
			keys, err := j.store.Keys(kind + prefix)
			if err == nil {
				err = j.drop(keys)
			}
			if err != nil {
				return err
			}
		}
		return j.user.Call(ctx, "DELETE", route, which, nil)
	})
}

// List gives the account's uploaded transcripts, newest first.
func (j *Journal) List(ctx context.Context) (threads []transcript.Thread, err error) {
	for query := ""; ; {
		var page transcript.ThreadPage
		if err := j.user.Call(ctx, "GET", route+"?scope=mine"+query, nil, &page); err != nil {
			return nil, err
		}
		threads = append(threads, page.Threads...)
		before := gjson.ParseBytes(page.NextBefore).String()
		if before == "" || len(page.Threads) == 0 {
			return threads, nil
		}
		query = "&before=" + url.QueryEscape(before)
	}
}

// Read gives an uploaded transcript's records, in order.
func (j *Journal) Read(ctx context.Context, id string) (records []transcript.Record, err error) {
	for query := ""; ; {
		var page struct {
			Records      []transcript.Record
			NextAfterSeq *int64
		}
		if err := j.user.Call(ctx, "GET", route+"?scope=mine&sessionId="+url.QueryEscape(id)+query, nil, &page); err != nil {
			return nil, err
		}
		records = append(records, page.Records...)
		if page.NextAfterSeq == nil || len(page.Records) == 0 {
			return records, nil
		}
		query = fmt.Sprint("&afterSeq=", *page.NextAfterSeq)
	}
}
