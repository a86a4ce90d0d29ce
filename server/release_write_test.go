package server_test

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/checkout/stripetest"
	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
	"github.com/aesthetic-computer/aesel/server/servertest"
	"github.com/aesthetic-computer/aesel/server/tariff"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

var newRelease = flag.String("release", "", "write this version's databases to testdata/releases")

func TestWriteReleaseDatabases(t *testing.T) {
	if *newRelease == "" {
		t.Skip("for a release: go test ./server -run WriteRelease -release VERSION")
	}
	databasetest.EachConfig(t, func(t *testing.T, config database.Config) {
		db, stripe := databasetest.Open(t, config), stripetest.Start(t)
		s := servertest.Start(t, onReleaseDay(db), selling(stripe))
		addWork(t, s)
		addMoney(t, s, stripe)
		s.Stop()
		// No private key is committed. The server makes another.
		must(t, db.Write(t.Context(), func(ctx context.Context, tx *database.Tx) error {
			_, err := tx.ExecContext(ctx, `DELETE FROM issuer_key`)
			return err
		}))
		dump := dumpSQLite
		if config.URL != "" {
			dump = func(t *testing.T, _ *database.DB) string { return dumpPostgres(t, config.URL) }
		}
		must(t, os.WriteFile(releaseFile(*newRelease, config), []byte(dump(t, db)), 0o644))
	})
}

func addWork(t *testing.T, s *servertest.Server) {
	ada := s.Token("Ada")
	grant := s.Want(200, "GET", "/presigned-upload-url/mjs/piece-sky.mjs/user?notebook=first", ada, "")
	hash := s.Want(200, "PUT", grant.Get("uploadURL"), "", releasedSource).Get("sourceHash")
	s.Want(200, "PUT", "/api/pieces/sky/image?sha256="+hash, ada, tinyPNG())
	s.Want(200, "POST", "/run", ada, `{"piece":"sky","source":"// dusk","codeChannel":"ada/sky"}`)
	s.Want(200, "POST", "/api/easel-transcripts", ada, manualsTranscript(t))
	s.Publish(ada, "barred", "// barred")
	must(t, s.Admin.SetTakenDown(t.Context(), "ada/barred", true))
	s.Publish(s.Token("shut"), "hidden", "// hidden")
	must(t, s.Admin.SetSuspended(t.Context(), "shut", true))
}

func addMoney(t *testing.T, s *servertest.Server, stripe *stripetest.Stripe) {
	ada := s.Token("Ada")
	_, err := s.Admin.Grant(t.Context(), "ada", 5000)
	must(t, err)
	session := s.Want(200, "POST", "/api/easel-checkout", ada, `{"pack":"braincells-1m-v1","requestId":"1"}`).Get("sessionId")
	deliver(s, "checkout.session.completed", stripe.Pay(session))
	deliver(s, "refund.created", map[string]any{"id": "re_1", "payment_intent": releasedPayment, "amount": 100, "status": "succeeded"})
	deliver(s, "charge.dispute.created", map[string]any{"id": "dp_1", "payment_intent": releasedPayment, "amount": 400, "status": "needs_response"})
	deliver(s, "charge.dispute.closed", map[string]any{"id": "dp_1", "payment_intent": releasedPayment, "amount": 400, "status": "won"})
	s.Want(200, "PUT", "/api/easel-budget", ada, `{"turnBudget":90000}`)

	account, err := s.Admin.Account(t.Context(), "ada")
	must(t, err)
	books, err := wallet.New(t.Context(), wallet.Config{DB: s.Admin.DB, Now: s.Admin.Now, FreeDaily: wallet.DefaultFreeDaily})
	must(t, err)
	hold := func(key string) *wallet.Hold {
		held, err := books.Hold(t.Context(), wallet.Request{
			Account: account, Model: tariff.DefaultModel, Turn: "turn", IdempotencyKey: key, InputTokens: 5000, MaxOutputTokens: 5000,
		})
		must(t, err)
		return held
	}
	books.Settle(hold("charged"), tariff.Usage{Input: 1000, Output: 1000})
	books.Release(hold("released"))
	books.Defer(hold("deferred"), "generation", tariff.Usage{Input: 1000})
	hold("open")
}

func deliver(s *servertest.Server, eventType string, data map[string]any) {
	signature, event := stripetest.Signed(eventType, data, stripetest.WebhookSecret, time.Now())
	s.Want(200, "POST", "/api/easel-checkout", "", string(event), "Stripe-Signature", signature)
}

func dumpSQLite(t *testing.T, db *database.DB) string {
	lines := column(t, db, sqliteSchema)
	for _, table := range column(t, db, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`) {
		values := column(t, db, `SELECT 'quote("' || name || '")' FROM pragma_table_info('`+table+`')`)
		lines = append(lines, column(t, db, `SELECT 'INSERT INTO `+table+` VALUES (' || concat_ws(', ', `+strings.Join(values, ", ")+`) || ')' FROM `+table)...)
	}
	return strings.Join(lines, ";\n") + ";\n"
}

func dumpPostgres(t *testing.T, address string) string {
	dump := exec.Command(filepath.Join(databasetest.StartPostgres(t).BinDir, "pg_dump"), "--inserts", "--no-owner", address)
	dump.Env = []string{"HOME=" + t.TempDir()}
	text, err := dump.Output()
	must(t, err)
	// What is dropped is comments, and commands that only psql knows.
	return regexp.MustCompile(`(?m)^(--.*|\\.*|)\n`).ReplaceAllString(string(text), "")
}
