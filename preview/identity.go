// Package preview decides what counts as proof that a revision of a piece ran, and describes
// the frames that it drew.
package preview

import (
	"crypto/sha256"
	"encoding/hex"
)

// Identity names one load of one revision.
type Identity struct {
	SessionID string `json:"sessionID"`
	Revision  int    `json:"revision"`
	// RequestID rises with every load, so that a restart is told from the run before it.
	RequestID  int    `json:"requestID"`
	SourceHash string `json:"sourceHash"`
}

// Hash returns the SHA-256 of source in lower-case hex.
func Hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return hex.EncodeToString(sum[:])
}
