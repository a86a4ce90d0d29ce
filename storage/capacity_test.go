package storage_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/aesthetic-computer/aesel/storage"
)

// An editor makes up the history of a piece. New lines are real code, taken in order from the page's
// own source, so that they compress as code does and no two edits add the same lines.
type editor struct {
	random *rand.Rand
	supply []string
}

func readAll(pattern string) (texts []string) {
	for _, path := range must(filepath.Glob(pattern)) {
		texts = append(texts, string(must(os.ReadFile(path))))
	}
	return texts
}

func (e *editor) fresh(lines int) []string {
	taken := e.supply[:lines:lines]
	e.supply = e.supply[lines:]
	return taken
}

var number = regexp.MustCompile(`\d+`)

// edit changes one to three places: new numbers on a line, or up to four lines for up to four others.
func (e *editor) edit(lines []string) []string {
	for range 1 + e.random.IntN(3) {
		at := e.random.IntN(len(lines))
		if number.MatchString(lines[at]) {
			lines[at] = number.ReplaceAllStringFunc(lines[at], func(string) string { return strconv.Itoa(e.random.IntN(256)) })
		} else {
			lines = slices.Replace(lines, at, min(at+e.random.IntN(5), len(lines)), e.fresh(1+e.random.IntN(4))...)
		}
	}
	return lines
}

func (e *editor) rewriteAThird(lines []string) []string {
	for i := range lines {
		if e.random.IntN(3) == 0 {
			lines[i] = e.fresh(1)[0]
		}
	}
	return lines
}

func (e *editor) rewriteAll(lines []string) []string { return e.fresh(len(lines)) }

// BenchmarkCapacity is half of speed row 7: the characters that a revision takes, keys and all, with
// a save after each, beside the JSON of a full copy. Both sides leave the conversation out.
func BenchmarkCapacity(b *testing.B) {
	pieces := readAll("../session/examples/pieces/*.mjs")
	supply := slices.Collect(strings.Lines(strings.Join(readAll("../web/src/*/*.ts"), "")))
	for _, history := range []struct {
		name      string
		revisions int
		change    func(*editor, []string) []string
	}{
		{"edits", 50, (*editor).edit},
		{"few-edits", 10, (*editor).edit},
		{"a-third-rewritten", 50, (*editor).rewriteAThird},
		{"all-rewritten", 20, (*editor).rewriteAll},
	} {
		b.Run(history.name, func(b *testing.B) {
			for b.Loop() {
				now, copies := noon, 0
				lib := storage.Open(storage.NewMemory(), "account", storage.Options{Now: func() time.Time { return now }})
				for i, piece := range pieces {
					e := &editor{rand.New(rand.NewPCG(uint64(i), 0)), slices.Clone(supply)}
					nb, lines := lib.Create(storage.Seed{Source: piece}), slices.Collect(strings.Lines(piece))
					for {
						check(b, nb.Save())
						copies += fullCopyLength(nb)
						if nb.Head().Version+1 == history.revisions {
							break
						}
						now, lines = now.Add(time.Duration(e.random.Int64N(int64(time.Minute)))), history.change(e, lines)
						nb.AddRevision(strings.Join(lines, ""), "model", strings.TrimSpace(e.fresh(1)[0]))
					}
				}
				revisions := float64(len(pieces) * history.revisions)
				b.ReportMetric(float64(lib.Usage().Used)/revisions, "chars/revision")
				b.ReportMetric(float64(copies)/revisions, "chars/copy")
			}
		})
	}
}

// fullCopyLength escapes no more than JSON.stringify would.
func fullCopyLength(nb *storage.Notebook) int {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	must(0, encoder.Encode(struct {
		storage.Revision
		Source string `json:"source"`
	}{nb.Head(), nb.Source()}))
	return utf8.RuneCountInString(text.String())
}
