package transcripts

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/transcript"
)

// What one account may keep.
const (
	maxTranscripts = 5000
	maxBytes       = 64 << 20
)

var errFull = api.Refuse(http.StatusForbidden, "storage_limit",
	fmt.Sprintf("An account keeps %d transcripts, of %d MB in all. Delete some to make room.", maxTranscripts, maxBytes>>20))

func (t Transcripts) serveUpload(w http.ResponseWriter, r *http.Request, caller api.Caller) error {
	body, err := api.ReadBody(w, r, transcript.MaxBytes)
	if err != nil {
		return err
	}
	header, records, err := transcript.Parse(body)
	if err != nil {
		return badRequest("The transcript was refused: " + err.Error() + ".")
	}
	err = t.DB.Write(r.Context(), func(ctx context.Context, tx *database.Tx) error {
		return store(ctx, tx, caller.Account, header, records)
	})
	if err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, map[string]any{"accepted": len(records), "sessionId": header.ID})
	return nil
}

func store(ctx context.Context, tx *database.Tx, account string, header transcript.Header, records []transcript.Record) error {
	if err := accounts.MustExist(ctx, tx, account); err != nil {
		return err
	}
	added := 0
	for _, record := range records {
		size, err := storeRecord(ctx, tx, account, header.ID, record)
		if err != nil {
			return err
		}
		added += size
	}
	if added == 0 {
		return nil
	}
	line := transcript.Line(header)
	var count, size int64
	err := tx.Pipeline([]database.Statement{
		{
			Query: `INSERT INTO transcripts (account, session_id, position, size, header)
				VALUES ($1, $2, (SELECT COALESCE(MAX(position), 0) + 1 FROM transcripts WHERE account = $1), $3, $4)
				ON CONFLICT (account, session_id) DO UPDATE SET size = transcripts.size + $5`,
			Args: []any{account, header.ID, added + len(line), line, added},
		},
		{
			Query: `SELECT COUNT(*), CAST(SUM(size) AS BIGINT) FROM transcripts WHERE account = $1`,
			Args:  []any{account}, Into: []any{&count, &size},
		},
	})
	if err == nil && (count > maxTranscripts || size > maxBytes) {
		return errFull
	}
	return err
}

// storeRecord gives the bytes that it added, which are none for a record that is sent again.
func storeRecord(ctx context.Context, tx *database.Tx, account, sessionID string, record transcript.Record) (int, error) {
	line := transcript.Line(record)
	var stored []byte
	err := tx.QueryRowContext(ctx, `SELECT content FROM transcript_records WHERE account = $1 AND session_id = $2 AND id = $3`,
		account, sessionID, record.ID).Scan(&stored)
	if errors.Is(err, sql.ErrNoRows) {
		_, err = tx.ExecContext(ctx, `INSERT INTO transcript_records (account, session_id, id, seq, content) VALUES ($1, $2, $3, $4, $5)`,
			account, sessionID, record.ID, record.Seq, line)
		if err == nil {
			return len(line), nil
		}
	}
	if database.IsUnique(err) || err == nil && !bytes.Equal(stored, line) {
		return 0, api.Refuse(http.StatusConflict, "conflict", fmt.Sprintf("Another record is stored with the id %s or the seq %d.", record.ID, record.Seq))
	}
	return 0, err
}
