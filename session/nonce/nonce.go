// Package nonce names turns and requests. The names are unique, not secret, which spares the WASM core
// crypto/rand.
package nonce

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// New begins with the time, as names that sort by time are cheaper for the server's indexes.
func New() string {
	return fmt.Sprintf("%x-%016x%016x", time.Now().UnixMilli(), rand.Uint64(), rand.Uint64())
}
