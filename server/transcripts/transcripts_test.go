package transcripts_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/servertest"
	"github.com/aesthetic-computer/aesel/session/transcript"
)

const route = "/api/easel-transcripts"

var noon = transcript.Time{Time: time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)}

func message(seq int, text string) transcript.Record {
	return transcript.Record{Type: "message", ID: fmt.Sprint("m", seq), Seq: int64(seq), At: noon, Role: "user", Text: text}
}

func upload(id string, records ...transcript.Record) string {
	consent := transcript.Consent{Sharing: "company", ID: "c", AcceptedAt: noon, DisclosureVersion: 5}
	body := transcript.Line(transcript.NewHeader(id, "title of "+id, "1", noon, consent))
	for _, record := range records {
		body = append(body, transcript.Line(record)...)
	}
	return string(body)
}

func onEachEngine(t *testing.T, test func(s *servertest.Server, expect func(token, query, path, want string))) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		s := servertest.Start(t, func(c *server.Config) { c.DB = db })
		test(s, func(token, target, path, want string) {
			t.Helper()
			if got := s.Want(200, "GET", target, token, "").Get(path); got != want {
				t.Errorf("%s of %s is %q, want %q", path, target, got, want)
			}
		})
	})
}

func TestUploadsAreIdempotentRedactedAndPrivate(t *testing.T) {
	onEachEngine(t, func(s *servertest.Server, expect func(token, target, path, want string)) {
		ana, ben := s.Token("ana"), s.Token("ben")
		first := message(0, "my key is sk-"+strings.Repeat("x", 30)+"\x00")
		s.Want(401, "POST", route, "", upload("one", first))
		s.Want(200, "POST", route, ana, upload("one", first))
		s.Want(200, "POST", route, ana, upload("one", first, message(1, "more")))
		s.Want(409, "POST", route, ana, upload("one", message(1, "changed"), message(2, "lost with it")))
		sameSeq := message(1, "more")
		sameSeq.ID = "another"
		s.Want(409, "POST", route, ana, upload("one", sameSeq))
		s.Want(400, "POST", route, ana, upload("one"))
		s.Want(413, "POST", route, ana, strings.Repeat(" ", transcript.MaxBytes+1))
		expect(ana, route+"?sessionId=one", "records.#.text", `["my key is [redacted]\u0000","more"]`)
		expect(ana, route+"?scope=mine", "threads.0.title", "title of one")
		expect(ana, "/api/account/export", "transcripts.0.records.#", "2")

		s.Want(403, "GET", route+"?scope=all", ben, "")
		expect(ben, route+"?sessionId=one", "records.#", "0")
		s.Want(200, "DELETE", route, ben, `{"all":true}`)
		s.Want(400, "DELETE", route, ana, `{}`)
		expect(ana, route+"?scope=mine", "threads.#", "1")

		s.Want(200, "POST", route, ana, upload("two", first))
		s.Want(200, "DELETE", route, ana, `{"sessionId":"one"}`)
		expect(ana, route+"?sessionId=one", "records.#", "0")
		expect(ana, route+"?scope=mine", "threads.#.id", `["two"]`)
	})
}

func TestListsArePaged(t *testing.T) {
	onEachEngine(t, func(s *servertest.Server, expect func(token, target, path, want string)) {
		token := s.Token("ana")
		for i := range 101 {
			s.Want(200, "POST", route, token, upload("long", message(i, "x")))
			s.Want(200, "POST", route, token, upload(fmt.Sprint("short", i), message(0, "x")))
		}
		expect(token, route+"?sessionId=long", "[records.#,nextAfterSeq]", "[100,99]")
		expect(token, route+"?sessionId=long&afterSeq=99", "[records.#.seq,nextAfterSeq]", "[[100],null]")
		next := s.Want(200, "GET", route+"?scope=mine", token, "").Get("nextBefore")
		expect(token, route+"?scope=mine&before="+next, "[threads.#.id,nextBefore]", `[["short0","long"],null]`)
	})
}
