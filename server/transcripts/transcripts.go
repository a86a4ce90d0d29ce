// Package transcripts keeps the conversations that terminals upload, until their owner deletes them.
package transcripts

import (
	"context"
	"net/http"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/session/transcript"
)

// Transcripts are every account's. Each query names the account, so none can see another's.
type Transcripts struct{ DB *database.DB }

// Routes upload, read and delete transcripts.
func (t Transcripts) Routes() []api.Route {
	return []api.Route{
		{Pattern: "POST /api/easel-transcripts", Serve: t.serveUpload},
		{Pattern: "GET /api/easel-transcripts", Serve: t.serveRead},
		{Pattern: "DELETE /api/easel-transcripts", Serve: t.serveDelete},
	}
}

// Data is an account's transcripts, for export and deletion.
func (t Transcripts) Data() accounts.Data {
	return accounts.Data{Name: "transcripts", Export: t.export, Erase: func(ctx context.Context, tx *database.Tx, account string) error {
		_, err := remove(ctx, tx, account, "")
		return err
	}}
}

func badRequest(message string) error {
	return api.Refuse(http.StatusBadRequest, "bad_request", message)
}

func (t Transcripts) serveDelete(w http.ResponseWriter, r *http.Request, caller api.Caller) error {
	var request struct {
		SessionID string
		All       bool
	}
	if err := api.ReadJSON(w, r, 1<<10, &request); err != nil {
		return err
	}
	if one, all := transcript.ValidID(request.SessionID) && !request.All, request.SessionID == "" && request.All; !one && !all {
		return badRequest(`Give either a sessionId or "all": true.`)
	}
	var deleted int64
	err := t.DB.Write(r.Context(), func(ctx context.Context, tx *database.Tx) (err error) {
		deleted, err = remove(ctx, tx, caller.Account, request.SessionID)
		return err
	})
	if err != nil {
		return err
	}
	api.WriteJSON(w, http.StatusOK, map[string]int64{"deleted": deleted})
	return nil
}

// remove deletes one transcript, or with no id all of the account's, and counts them.
func remove(ctx context.Context, tx *database.Tx, account, id string) (int64, error) {
	const which = ` WHERE account = $1 AND ($2 = '' OR session_id = $2)`
	if _, err := tx.ExecContext(ctx, `DELETE FROM transcript_records`+which, account, id); err != nil {
		return 0, err
	}
	result, err := tx.ExecContext(ctx, `DELETE FROM transcripts`+which, account, id)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
