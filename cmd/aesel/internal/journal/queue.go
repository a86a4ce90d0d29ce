package journal

import (
	"context"
	"crypto/rand"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/transcript"
	"github.com/aesthetic-computer/aesel/storage"
)

// thread is what is known of one notebook's transcript.
type thread struct {
	Header  transcript.Header
	LastSeq int64
}

// Observe queues what an entry event adds to the transcript. Only a message that began while this
// journal was watching is kept, so nothing from a private terminal is uploaded later.
func (j *Journal) Observe(notebook session.NotebookState, entry storage.Entry) error {
	consent, err := j.consent()
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	isRunning := entry.Status == session.Running
	began, ended := isRunning && !j.open[entry.ID], !isRunning && j.open[entry.ID]
	if delete(j.open, entry.ID); isRunning {
		j.open[entry.ID] = true
	}
	var records []transcript.Record
	switch {
	case entry.Role == "user" && began:
		records = append(messages(notebook, entry), transcript.Record{Type: "event", Name: "turn-start"})
	case entry.Role == "user" && ended && entry.Status == "":
		records = append(records, transcript.Record{Type: "event", Name: "turn-complete"})
	case entry.Role == "user" && ended:
		records = append(records, transcript.Record{Type: "event", Name: "turn-interrupted", Status: entry.Status})
	case entry.Role == "assistant" && ended:
		records = messages(notebook, entry)
	case entry.Revision != nil && *entry.Revision > 0:
		records = append(records, transcript.Record{Type: "artifact", ArtifactID: notebook.ID, Medium: "piece", Revision: *entry.Revision})
	default:
		return nil
	}
	return j.whileHolding(context.Background(), queueLock, func() error { return j.enqueue(notebook, consent, records) })
}

// messages splits a long text. JavaScript may count each character as two.
func messages(notebook session.NotebookState, entry storage.Entry) (records []transcript.Record) {
	for part := range slices.Chunk([]rune(transcript.Redact(entry.Text)), transcript.MaxTextLength/2) {
		records = append(records, transcript.Record{
			Type: "message", Role: entry.Role, Text: string(part), Model: notebook.Model, Backend: notebook.Provider,
		})
	}
	return records
}

func (j *Journal) enqueue(notebook session.NotebookState, consent transcript.Consent, records []transcript.Record) error {
	now := transcript.Time{Time: time.Now()}
	var known thread
	found, err := j.get(threadKeys+notebook.ID, &known)
	if err != nil {
		return err
	}
	if !found {
		// The slug, as the title may be the words of a private prompt.
		known.Header = transcript.NewHeader(notebook.ID, notebook.Slug, version(), now, consent)
	}
	// The numbers are taken first, so a crash leaves a gap and never a clash.
	seq := known.LastSeq
	known.LastSeq += int64(len(records))
	if err := j.put(threadKeys+notebook.ID, known); err != nil {
		return err
	}
	for _, record := range records {
		seq++
		record.ID, record.Seq, record.At = rand.Text(), seq, now
		if err := j.store.Set(fmt.Sprintf("%s%s:%012d", queuedKeys, notebook.ID, seq), string(transcript.Line(record))); err != nil {
			return err
		}
	}
	select {
	case j.queued <- struct{}{}:
	default:
	}
	return nil
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// whileHolding keeps other terminals out. The system lets go of the lock if this one dies.
func (j *Journal) whileHolding(ctx context.Context, name string, work func() error) error {
	release, err := j.locks.Acquire(ctx, name)
	if err != nil {
		return err
	}
	defer release()
	return work()
}
