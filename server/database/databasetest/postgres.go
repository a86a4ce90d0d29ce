package databasetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Postgres is a server that a test started.
type Postgres struct {
	URL    string // of an empty database
	BinDir string // where its programs are, pg_dump among them

	dir      string
	options  string
	janitor  *exec.Cmd
	lifeline io.Closer // the janitor's input
}

// The tests of one binary share a server. Nothing stops it on purpose, so it need not flush.
var shared = sync.OnceValues(func() (*Postgres, error) { return launch("-c fsync=off") })

// PostgresURL makes an empty database on the shared server.
func PostgresURL(t testing.TB) string {
	t.Helper()
	requirePostgres(t)
	server, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	name := "test_" + strings.ToLower(rand.Text())
	if _, err := conn.Exec(ctx, "CREATE DATABASE "+name+" STRATEGY FILE_COPY"); err != nil {
		t.Fatal(err)
	}
	return strings.Replace(server.URL, "/postgres?", "/"+name+"?", 1)
}

// StartPostgres starts a server for one test, which may stop it. It flushes as in production.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	requirePostgres(t)
	server, err := launch("")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.remove)
	return server
}

// Stop ends the server as a crash would, with no checkpoint.
func (p *Postgres) Stop(t testing.TB) {
	t.Helper()
	if err := p.run("pg_ctl", "stop", "--mode=immediate"); err != nil {
		t.Fatal(err)
	}
}

// Start brings a stopped server back at the same URL, and returns once it takes connections.
func (p *Postgres) Start(t testing.TB) {
	t.Helper()
	if err := p.start(); err != nil {
		t.Fatal(err)
	}
}

func requirePostgres(t testing.TB) {
	t.Helper()
	if findBinDir() != "" {
		return
	}
	const missing = "PostgreSQL is not installed: `apt-get install postgresql`, or put its initdb on PATH"
	if os.Getenv("CI") == "true" {
		t.Fatal(missing)
	}
	t.Skip(missing)
}

var findBinDir = sync.OnceValue(func() string {
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(debian[len(debian)-1])
	}
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb)
	}
	return ""
})

func launch(options string) (*Postgres, error) {
	dir, err := os.MkdirTemp("", "aesel-postgres-")
	if err != nil {
		return nil, err
	}
	p := &Postgres{BinDir: findBinDir(), dir: dir}
	if err := p.startJanitor(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if err := p.initialise(options); err != nil {
		p.remove()
		return nil, err
	}
	return p, nil
}

func (p *Postgres) initialise(options string) error {
	password := rand.Text()
	if err := os.WriteFile(filepath.Join(p.dir, "password"), []byte(password), 0o644); err != nil {
		return err
	}
	// md5, because SCRAM spends milliseconds on every connection.
	err := p.run("initdb", "--username=aesel", "--pwfile=password", "--auth=md5", "--encoding=UTF8", "--locale=C", "--no-sync")
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	listener.Close()
	p.URL = fmt.Sprintf("postgres://aesel:%s@%s/postgres?sslmode=disable", password, listener.Addr())
	p.options = fmt.Sprintf("-h 127.0.0.1 -p %d -c unix_socket_directories= -c max_connections=200 %s", listener.Addr().(*net.TCPAddr).Port, options)
	return p.start()
}

func (p *Postgres) start() error {
	err := p.run("pg_ctl", "start", "--wait", "--timeout=300", "--log=log", "--options="+p.options)
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(p.dir, "log"))
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}

// startJanitor starts a shell that removes the server once its input closes, which also happens
// when the test binary is killed.
func (p *Postgres) startJanitor() (err error) {
	const script = `trap '' INT TERM HUP; read -r _; "$1" stop --mode=immediate; rm -rf "$2"`
	if p.janitor, err = p.command("/bin/sh", "-c", script, "janitor", filepath.Join(p.BinDir, "pg_ctl"), p.dir); err != nil {
		return err
	}
	if p.lifeline, err = p.janitor.StdinPipe(); err != nil {
		return err
	}
	return p.janitor.Start()
}

func (p *Postgres) remove() {
	p.lifeline.Close()
	_ = p.janitor.Wait() // at worst a temporary directory stays
}

func (p *Postgres) run(program string, args ...string) error {
	command, err := p.command(filepath.Join(p.BinDir, program), args...)
	if err != nil {
		return err
	}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

func (p *Postgres) command(program string, args ...string) (*exec.Cmd, error) {
	command := exec.Command(program, args...)
	command.Dir = p.dir
	command.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C", "HOME=" + p.dir, "PGDATA=" + filepath.Join(p.dir, "data")}
	return command, dropRoot(command)
}
