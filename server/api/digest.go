package api

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest is lower-case hex SHA-256. Secrets are kept only in this form, so a copy of the database
// holds none of them.
func Digest[T string | []byte](content T) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}
