package credentials

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/atomicfile"
)

const (
	renewWithin  = time.Minute
	maxFileBytes = 1 << 20
)

// grant is what an issuer gave, under the names that ~/.ac-token has for it.
type grant struct {
	AccessToken  string  `json:"access_token"`
	RefreshToken string  `json:"refresh_token,omitempty"`
	IDToken      string  `json:"id_token,omitempty"`
	ExpiresAt    float64 `json:"expires_at,omitempty"` // epoch milliseconds; 0 when it is not known
}

func (g grant) expiresWithin(margin time.Duration) bool {
	return g.ExpiresAt != 0 && time.Until(time.UnixMilli(int64(g.ExpiresAt))) < margin
}

// signIn is a grant, and who can renew it. The zero value is signed out.
type signIn struct {
	grant
	issuer issuer
}

// vault holds one sign-in. Whoever changes it holds its lock.
type vault interface {
	lock(ctx context.Context) (unlock func(), err error)
	load() (signIn, error)
	save(signIn) error
	remove() error
}

// readJSON fills target from a file. A file that is absent or empty leaves it as it is.
func readJSON(path string, target any) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes))
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return err
	}
	if err := json.Unmarshal(text, target); err != nil {
		return fmt.Errorf("%s is damaged (%w); signing in again replaces it", path, err)
	}
	return nil
}

func writeJSON(path string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(text, '\n'))
}
