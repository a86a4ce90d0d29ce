package helper

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/atomicfile"
	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
)

// ledger is a folder with a small file for each operation. Being on disk, it keeps an id from running
// twice across restarts, and memory does not grow with it.
type ledger string

type ledgerRecord struct {
	Schema int `json:"schema"`
	rpc.Operation
}

func (l ledger) path(sessionID, operationID string) string {
	return filepath.Join(string(l), fileName(sessionID), fileName(operationID)+".json")
}

func (l ledger) record(sessionID string, operation rpc.Operation) error {
	data, _ := json.Marshal(ledgerRecord{rpc.Schema, operation}) // strings and numbers always encode
	return atomicfile.Write(l.path(sessionID, operation.ID), data)
}

// find is for an operation that is not running now. It gives nil for one that never began.
func (l ledger) find(sessionID, operationID string) (*rpc.Operation, error) {
	data, err := os.ReadFile(l.path(sessionID, operationID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var record ledgerRecord
	// Even a damaged record shows that the operation began.
	if json.Unmarshal(data, &record) != nil || record.ID != operationID || record.Status == rpc.Running {
		return &rpc.Operation{
			ID: operationID, Status: rpc.Failed, StartedAt: record.StartedAt,
			Code: "helper_stopped", Error: "The helper stopped during this turn.",
		}, nil
	}
	return &record.Operation, nil
}
