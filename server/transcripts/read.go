package transcripts

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/transcript"
)

const pageLength = 100

func (t Transcripts) serveRead(w http.ResponseWriter, r *http.Request, caller api.Caller) error {
	query := r.URL.Query()
	if scope := query.Get("scope"); scope != "" && scope != "mine" {
		return api.Refuse(http.StatusForbidden, "forbidden", "An account reads only its own transcripts.")
	}
	page, cursorName, cursor := t.threads, "before", int64(math.MaxInt64)
	if id := query.Get("sessionId"); id != "" {
		if !transcript.ValidID(id) {
			return badRequest("That is not a sessionId.")
		}
		cursorName, cursor = "afterSeq", -1
		page = func(ctx context.Context, account string, after int64) (any, error) {
			return t.records(ctx, account, id, after)
		}
	}
	var err error
	if given := query.Get(cursorName); given != "" {
		if cursor, err = strconv.ParseInt(given, 10, 64); err != nil {
			return badRequest(cursorName + " must be a whole number.")
		}
	}
	answer, err := page(r.Context(), caller.Account, cursor)
	if err == nil {
		api.WriteJSON(w, http.StatusOK, answer)
	}
	return err
}

func (t Transcripts) threads(ctx context.Context, account string, before int64) (any, error) {
	const query = `SELECT position, header FROM transcripts WHERE account = $1 AND position < $2 ORDER BY position DESC LIMIT $3`
	page := transcript.ThreadPage{Threads: []transcript.Thread{}}
	var last int64
	err := database.ForEach(ctx, t.DB, query, []any{account, before, pageLength + 1}, func(row database.Scanner) error {
		if len(page.Threads) == pageLength {
			page.NextBefore = json.RawMessage(strconv.FormatInt(last, 10))
			return nil
		}
		var line []byte
		var header transcript.Header
		if err := row.Scan(&last, &line); err != nil {
			return err
		}
		err := json.Unmarshal(line, &header)
		page.Threads = append(page.Threads, transcript.Thread{
			ID: header.ID, Title: header.Metadata.Title, Medium: header.Metadata.Medium, CreatedAt: header.CreatedAt,
		})
		return err
	})
	return page, err
}

const selectRecords = `SELECT content FROM transcript_records WHERE account = $1 AND session_id = $2 AND seq > $3 ORDER BY seq LIMIT $4`

func (t Transcripts) records(ctx context.Context, account, id string, afterSeq int64) (any, error) {
	records, err := database.JSONColumn(ctx, t.DB, selectRecords, account, id, afterSeq, pageLength+1)
	var next *int64
	if len(records) > pageLength {
		records = records[:pageLength]
		next = new(gjson.GetBytes(records[pageLength-1], "seq").Int())
	}
	return map[string]any{"records": records, "nextAfterSeq": next}, err
}

func (t Transcripts) export(ctx context.Context, account string) (any, error) {
	headers, err := database.JSONColumn(ctx, t.DB, `SELECT header FROM transcripts WHERE account = $1 ORDER BY position`, account)
	all := make([]map[string]any, len(headers))
	for i := 0; i < len(headers) && err == nil; i++ {
		all[i] = map[string]any{"header": headers[i]}
		all[i]["records"], err = database.JSONColumn(ctx, t.DB, selectRecords, account, gjson.GetBytes(headers[i], "id").Str, -1, math.MaxInt32)
	}
	return all, err
}
