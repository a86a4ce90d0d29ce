package server_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/checkout/stripetest"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/servertest"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

// Each release leaves a dump of a small database for either engine. They are never edited afterwards:
// a change of schema is a new migration.
const (
	releasesDir     = "testdata/releases"
	releasedSource  = "export function paint({ wipe }) { wipe('navy'); } // 空 ☁\n"
	releasedPayment = "pi_cs_0"

	sqliteSchema = `SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite%' ORDER BY type <> 'table', name`
)

var releaseDay = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func onReleaseDay(db *database.DB) func(*server.Config) {
	return func(c *server.Config) { c.DB, c.Now = db, func() time.Time { return releaseDay } }
}

func releaseFile(version string, config database.Config) string {
	if config.URL != "" {
		return filepath.Join(releasesDir, version+".postgres.sql")
	}
	return filepath.Join(releasesDir, version+".sqlite.sql")
}

func TestEveryReleasesDatabaseStillOpens(t *testing.T) {
	files, _ := filepath.Glob(releaseFile("*", database.Config{}))
	if len(files) == 0 {
		t.Fatal("there are no databases in " + releasesDir)
	}
	for _, file := range files {
		version := strings.TrimSuffix(filepath.Base(file), ".sqlite.sql")
		t.Run(version, func(t *testing.T) {
			databasetest.EachConfig(t, func(t *testing.T, config database.Config) {
				db := openDump(t, releaseFile(version, config), config)
				if config.URL == "" && !slices.Equal(column(t, db, sqliteSchema), column(t, databasetest.SQLite(t), sqliteSchema)) {
					t.Error("its schema differs from a new database's: a released migration has been edited")
				}
				s := servertest.Start(t, onReleaseDay(db), selling(stripetest.Start(t)))
				wantWork(t, s)
				wantMoney(t, s)
			})
		})
	}
}

func openDump(t *testing.T, file string, config database.Config) *database.DB {
	dump, err := os.ReadFile(file)
	must(t, err)
	driver, address := "sqlite", filepath.Join(config.Dir, database.FileName)
	if config.URL != "" {
		driver, address = "pgx", config.URL
	}
	empty, err := sql.Open(driver, address)
	must(t, err)
	_, err = empty.ExecContext(t.Context(), "BEGIN;\n"+string(dump)+"COMMIT;")
	must(t, err)
	must(t, empty.Close())
	return databasetest.Open(t, config)
}

func wantFields(t *testing.T, reply servertest.Reply, fields map[string]string) {
	t.Helper()
	for path, want := range fields {
		if got := reply.Get(path); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func wantWork(t *testing.T, s *servertest.Server) {
	ada := s.Token("ada")
	wantFields(t, s.Want(200, "GET", "/api/account/export", ada, ""), map[string]string{
		"account.handle": "Ada", "account.createdAt": "2027-01-02T12:00:00Z",
		"pieces.#.slug": `["sky"]`, "pieces.0.notebook": "first", "live.#.source": `["// dusk"]`,
		"transcripts.0.header.metadata.title": "Sky", "transcripts.0.records.#.text": `["a quiet sky"]`,
	})
	if got := s.Want(200, "GET", "/media/@ada/piece/sky.mjs", "", "").Body; got != releasedSource {
		t.Errorf("the piece reads %q", got)
	}
	wantAll(t, s.Want(200, "GET", "/media/@ada/piece/sky.png", "", "").Body, "\x89PNG\r\n", "IEND")
	s.Want(200, "POST", "/run", ada, `{"piece":"sea","source":"// sea","codeChannel":"ada/sea"}`)
	s.Want(403, "GET", "/presigned-upload-url/mjs/piece-barred.mjs/user", ada, "")
	s.Want(403, "GET", "/api/account", s.Token("shut"), "")
	s.Want(404, "GET", "/media/@shut/piece/hidden.mjs", "", "")
}

func wantMoney(t *testing.T, s *servertest.Server) {
	ada := s.Token("ada")
	wantAudit := func(openHolds int) {
		t.Helper()
		if report, err := wallet.Audit(t.Context(), s.Admin.DB); err != nil || !report.Balanced() || report.OpenHolds != openHolds {
			t.Errorf("%v %v", report, err)
		}
	}
	wantAudit(2)
	wantFields(t, s.Want(200, "GET", "/api/easel-statement", ada, ""), map[string]string{
		"entries.@reverse.#.kind":   `["grant","purchase","refund","dispute","reinstated","hold","charge","release","hold","release","hold","hold"]`,
		"entries.@reverse.#.amount": `[5000,1000000,200000,800000,800000,3000,600,2400,3000,3000,3000,3000]`,
	})
	s.Want(409, "POST", "/api/easel-inference", ada, `{"messages":[{"role":"user","content":"Hello"}]}`, "Idempotency-Key", "charged")

	// What was under way goes on: the holds expire at their own prices, and the payment is refunded further.
	later, err := wallet.New(t.Context(), wallet.Config{DB: s.Admin.DB, Now: func() time.Time { return releaseDay.Add(time.Hour) }})
	must(t, err)
	must(t, later.Reconcile(t.Context()))
	deliver(s, "refund.created", map[string]any{"id": "re_2", "payment_intent": releasedPayment, "amount": 50, "status": "succeeded"})
	wantFields(t, s.Want(200, "GET", "/api/easel-credits", ada, ""), map[string]string{
		"used": "720", "purchased": "705000", "held": "0", "turnBudget": "90000",
	})
	wantAudit(0)
}

func column(t *testing.T, db *database.DB, query string) (values []string) {
	t.Helper()
	must(t, database.ForEach(t.Context(), db, query, nil, func(row database.Scanner) error {
		values = append(values, "")
		return row.Scan(&values[len(values)-1])
	}))
	return values
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
