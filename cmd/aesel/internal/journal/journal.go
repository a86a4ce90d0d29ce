// Package journal uploads a terminal's conversations. Each record is on disk before it is sent and
// leaves the disk only once the server has it, so an outage or a crash loses none; sending one twice
// changes nothing.
package journal

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/filelock"
	"github.com/aesthetic-computer/aesel/preview"
	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/transcript"
	"github.com/aesthetic-computer/aesel/storage/filestore"
)

// Disclosure is what a person accepts before anything is uploaded.
const Disclosure = `Aesel's terminal uploads a transcript to the server you are signed in to: your messages, the
assistant's replies, and the name and revision numbers of your piece. It is tied to your account,
the server's operator can read it, and it is kept until you delete it with /transcript delete.
Keys and tokens that are recognised are removed first; others are not. With --private no
transcript is uploaded, though prompts still go to the model's provider.`

// The "1" is the version of the stored format.
const (
	consentKey  = "1:consent"
	threadKeys  = "1:thread:"
	queuedKeys  = "1:queued:"
	refusedKeys = "1:refused:"
)

const queueLock, uploadLock = "queue", "upload"

var errNoConsent = errors.New("the transcript disclosure has not been accepted")

// Journal is one account's queue. Several terminals may share it.
type Journal struct {
	locks  filelock.Dir
	store  *filestore.Store
	user   *client.User
	queued chan struct{} // wakes Run

	mu   sync.Mutex
	open map[string]bool // the prompts and replies that began in this terminal and have not ended
}

// Open keeps the account's queue in a folder of its own inside dir, which must be the site's alone.
func Open(dir string, user *client.User) (*Journal, error) {
	dir = filepath.Join(dir, preview.Hash(user.Account().Subject)[:32])
	store, err := filestore.Open(filepath.Join(dir, "queue"))
	if err != nil {
		return nil, fmt.Errorf("opening the transcript queue: %w", err)
	}
	return &Journal{locks: filelock.Dir(dir), store: store, user: user, queued: make(chan struct{}, 1), open: map[string]bool{}}, nil
}

// Accepted reports whether this account has accepted the current disclosure.
func (j *Journal) Accepted() bool {
	_, err := j.consent()
	return err == nil
}

// Accept records the account's consent.
func (j *Journal) Accept() error {
	if j.Accepted() {
		return nil
	}
	return j.put(consentKey, transcript.Consent{
		Sharing: "company", ID: rand.Text(), AcceptedAt: transcript.Time{Time: time.Now()}, DisclosureVersion: transcript.DisclosureVersion,
	})
}

func (j *Journal) consent() (consent transcript.Consent, err error) {
	if _, err = j.get(consentKey, &consent); err == nil && consent.DisclosureVersion != transcript.DisclosureVersion {
		err = errNoConsent
	}
	return consent, err
}

func (j *Journal) get(key string, into any) (found bool, err error) {
	text, found, err := j.store.Get(key)
	if err != nil || !found {
		return false, err
	}
	return true, json.Unmarshal([]byte(text), into)
}

func (j *Journal) put(key string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return j.store.Set(key, string(text))
}
