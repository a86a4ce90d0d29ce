package publishing_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/servertest"
)

type site struct {
	*servertest.Server
	t     *testing.T
	clock *servertest.Clock
	ada   string
}

func onEachEngine(t *testing.T, test func(*testing.T, site), options ...func(*server.Config)) {
	databasetest.Each(t, func(t *testing.T, db *database.DB) {
		clock := new(servertest.Clock)
		s := servertest.Start(t, append(options, func(c *server.Config) { c.DB, c.Now = db, clock.Now })...)
		test(t, site{s, t, clock, s.Token("Ada")})
	})
}

func grantPath(slug, query string) string {
	return "/presigned-upload-url/mjs/piece-" + slug + ".mjs/user?" + query
}

// grant is for the slug "a".
func (s site) grant(query string) string {
	s.t.Helper()
	return s.Want(200, "GET", grantPath("a", query), s.ada, "").Get("uploadURL")
}

func (s site) refused(status int, code, method, target, token, body string) {
	s.t.Helper()
	if got := s.Want(status, method, target, token, body).Get("error.code"); got != code {
		s.t.Fatalf("%s %s: code %q, want %q", method, target, got, code)
	}
}

func (s site) wantPublic(slug, source string) {
	s.t.Helper()
	if got := s.Want(200, "GET", "/media/@ada/piece/"+slug+".mjs", "", "").Body; got != source {
		s.t.Fatalf("public source is %.80q, want %.80q", got, source)
	}
}

func picture(width int) string {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 2)))
	return encoded.String()
}

func TestExactBytesComeBackAsText(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s site) {
		for _, source := range []string{"\ufeff// é\r\n\x00<script>alert(1)</script>", strings.Repeat("漢", 100_000)} {
			s.Publish(s.ada, "Sky-1", source)
			s.wantPublic("Sky-1", source)
		}
		header := s.Want(200, "GET", "/media/@ADA/piece/Sky-1.mjs", "", "").Header
		if header.Get("Content-Type") != "text/plain; charset=utf-8" || header.Get("X-Content-Type-Options") != "nosniff" ||
			!strings.HasPrefix(header.Get("Content-Security-Policy"), "sandbox;") {
			t.Errorf("source could run: %v", header)
		}
		s.Want(304, "GET", "/media/@ada/piece/Sky-1.mjs", "", "", "If-None-Match", header.Get("ETag"))
		for _, path := range []string{"@ada/piece/none.mjs", "@nobody/piece/Sky-1.mjs", "@ada/piece/Sky-1.html", "@a%00/piece/%ff.mjs"} {
			s.Want(404, "GET", "/media/"+path, "", "")
		}
	})
}

func TestGrantIsBound(t *testing.T) {
	onEachEngine(t, func(_ *testing.T, s site) {
		s.refused(400, "grant_mismatch", "PUT", s.grant("size=3"), "", "four")
		s.refused(400, "grant_mismatch", "PUT", s.grant("size=3&sha256="+api.Digest("one")), "", "two")

		open := s.grant("")
		s.Want(200, "PUT", open, "", "one")
		s.Want(200, "PUT", open, "", "one")
		s.refused(400, "grant_mismatch", "PUT", open, "", "two")

		late := s.grant("")
		s.clock.Advance(5 * time.Minute)
		s.refused(403, "grant_expired", "PUT", late, "", "two")
		s.refused(403, "grant_expired", "PUT", "/api/uploads/made-up", "", "two")

		s.Publish(s.Token("bob"), "a", "bob's")
		s.wantPublic("a", "one")
	})
}

func TestBadRequests(t *testing.T) {
	onEachEngine(t, func(_ *testing.T, s site) {
		s.refused(401, "unauthorized", "GET", grantPath("a", ""), "", "")
		s.refused(403, "no_handle", "GET", grantPath("a", ""), s.Token(""), "")
		for _, path := range []string{
			grantPath("", ""), grantPath("a.b", ""), grantPath("..%2Fx", ""), grantPath(strings.Repeat("a", 101), ""),
			grantPath("a", "size=-1"), grantPath("a", "size=x"), grantPath("a", "sha256=abc"), grantPath("a", "notebook=%00"),
			"/presigned-upload-url/mjs/other.mjs/user",
		} {
			s.refused(400, "bad_request", "GET", path, s.ada, "")
		}
		s.refused(413, "too_large", "GET", grantPath("a", "size=400001"), s.ada, "")
		s.refused(413, "too_large", "PUT", s.grant(""), "", strings.Repeat("x", 100_001))
		s.refused(400, "bad_request", "PUT", s.grant(""), "", "\xff")
		s.refused(400, "bad_request", "PUT", s.grant(""), "", "")
		s.Want(404, "GET", "/media/@ada/piece/a.mjs", "", "")
	})
}

func TestNewestGrantWinsHoweverUploadsRace(t *testing.T) {
	onEachEngine(t, func(_ *testing.T, s site) {
		var grants []string
		for range 12 {
			grants = append(grants, s.grant("notebook=n"))
		}
		var uploads sync.WaitGroup
		for i, grant := range grants {
			uploads.Go(func() { s.Do("PUT", grant, "", fmt.Sprint("version ", i)) })
		}
		uploads.Wait()
		s.wantPublic("a", "version 11")
		s.refused(409, "superseded", "PUT", grants[3], "", "version 3")
	})
}

func TestSlugBelongsToOneNotebook(t *testing.T) {
	onEachEngine(t, func(_ *testing.T, s site) {
		first, second := s.grant("notebook=one"), s.grant("notebook=two")
		s.Want(200, "PUT", first, "", "from one")
		s.refused(409, "slug_taken", "PUT", second, "", "from two")
		s.refused(409, "slug_taken", "GET", grantPath("a", "notebook=two"), s.ada, "")
		s.refused(409, "slug_taken", "DELETE", "/api/pieces/a?notebook=two", s.ada, "")
		s.wantPublic("a", "from one")

		s.Want(200, "PUT", s.grant("notebook=two&replace=1"), "", "from two")
		s.refused(409, "slug_taken", "GET", grantPath("a", "notebook=one"), s.ada, "")
		s.Publish(s.ada, "a", "from no notebook")
		s.wantPublic("a", "from no notebook")
	})
}

func TestLateUploadDoesNotUndoUnpublish(t *testing.T) {
	onEachEngine(t, func(_ *testing.T, s site) {
		s.Want(200, "PUT", s.grant("notebook=n"), "", "one")
		s.Want(200, "DELETE", "/api/pieces/a", s.Token("bob"), "")
		s.wantPublic("a", "one")
		for range 2 { // with a piece there, then with none
			late := s.grant("notebook=n")
			s.Want(200, "DELETE", "/api/pieces/a?notebook=n", s.ada, "")
			s.refused(409, "superseded", "PUT", late, "", "two")
			s.Want(404, "GET", "/media/@ada/piece/a.mjs", "", "")
		}
		s.Want(200, "PUT", s.grant("notebook=n"), "", "three")
	})
}

func TestPictureFollowsItsSource(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s site) {
		s.Publish(s.ada, "older", "zero")
		s.clock.Advance(time.Second)
		s.Publish(s.ada, "a", "one")
		path := "/api/pieces/a/image?sha256=" + api.Digest("one")
		s.Want(400, "PUT", path, s.ada, "<svg/>")
		s.Want(400, "PUT", path, s.ada, picture(2049))
		s.Want(404, "PUT", path, s.Token("bob"), picture(2))
		s.Want(200, "PUT", path, s.ada, picture(2))
		s.Publish(s.ada, "a", "one")

		list := s.Want(200, "GET", "/api/pieces/@ada", "", "")
		if list.Get("pieces.#.slug") != `["a","older"]` || list.Get("pieces.0.url") != s.URL+"/@Ada/a" || list.Get("pieces.0.sourceHash") != api.Digest("one") {
			t.Errorf("list: %s", list.Body)
		}
		if s.Want(200, "GET", list.Get("pieces.0.image"), "", "").Body != picture(2) {
			t.Error("the picture changed")
		}
		if page := s.Want(200, "GET", "/@ada/a", "", "").Body; !strings.Contains(page, `og:image" content="`+list.Get("pieces.0.image")) {
			t.Errorf("no link preview: %s", page)
		}

		s.Publish(s.ada, "a", "two")
		s.Want(404, "GET", list.Get("pieces.0.image"), "", "")
		s.refused(409, "superseded", "PUT", path, s.ada, picture(2))
	})
}

func TestStorageIsBounded(t *testing.T) {
	onEachEngine(t, func(_ *testing.T, s site) {
		s.Publish(s.ada, "a", strings.Repeat("漢", 100_000))
		s.Publish(s.ada, "b", "two")
		s.refused(403, "storage_limit", "GET", grantPath("c", ""), s.ada, "")
		s.Publish(s.ada, "b", "replacing needs no room")
		s.refused(403, "storage_limit", "PUT", "/api/pieces/a/image?sha256="+api.Digest(strings.Repeat("漢", 100_000)),
			s.ada, picture(2)+strings.Repeat("\x00", 800_000))
		s.Publish(s.Token("bob"), "c", "has his own")
		s.Want(200, "DELETE", "/api/pieces/b", s.ada, "")
		s.Publish(s.ada, "c", "three")
	}, func(c *server.Config) { c.MaxPieces, c.MaxPiecesMB = 2, 1 })
}

func TestTakeDownSurvivesAutoPublish(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s site) {
		s.Publish(s.ada, "a", "one")
		late := s.grant("")
		if err := s.Admin.SetTakenDown(t.Context(), s.URL+"/@ada/a", true); err != nil {
			t.Fatal(err)
		}
		s.Want(404, "GET", "/@ada/a", "", "")
		s.Want(409, "PUT", late, "", "one")
		s.refused(403, "taken_down", "GET", grantPath("a", ""), s.ada, "")
		if err := s.Admin.SetTakenDown(t.Context(), "ada/typo", true); err == nil {
			t.Error("a piece that is not there was taken down")
		}
		if err := s.Admin.SetTakenDown(t.Context(), "ada/a", false); err != nil {
			t.Fatal(err)
		}
		s.Publish(s.ada, "a", "two")
	})
}

func TestSuspensionHidesAndKeeps(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s site) {
		s.Publish(s.ada, "a", "one")
		late := s.grant("")
		if err := s.Admin.SetSuspended(t.Context(), "ada", true); err != nil {
			t.Fatal(err)
		}
		for _, path := range []string{"/@ada", "/@ada/a", "/media/@ada/piece/a.mjs", "/api/pieces/@ada"} {
			s.Want(404, "GET", path, "", "")
		}
		s.refused(403, "suspended", "PUT", late, "", "two")
		s.refused(403, "suspended", "POST", "/api/easel-inference", s.ada, "{}")
		s.refused(403, "suspended", "DELETE", "/api/account", s.ada, "")
		if err := s.Admin.SetSuspended(t.Context(), "ada", false); err != nil {
			t.Fatal(err)
		}
		s.wantPublic("a", "one")
	})
}
