package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/server/servertest"
	"github.com/aesthetic-computer/aesel/session/messages"
	"github.com/aesthetic-computer/aesel/session/messages/messagestest"
)

// desktop is a person's computer, signed in as @ana to a server that notes which routes are called.
type desktop struct {
	*testing.T
	site    *servertest.Server
	home    string
	env     []string
	replies chan func(*relaytest.Call) // with none waiting, the model says "Done."

	mu     sync.Mutex
	routes []string
	hidden *regexp.Regexp // paths that the server pretends not to have
}

var routeNames = regexp.MustCompile(`(uploads|presigned-upload-url|media|pieces)/.*`)

func newDesktop(t *testing.T) *desktop {
	d := &desktop{T: t, home: t.TempDir(), replies: make(chan func(*relaytest.Call), 10)}
	model := relaytest.NewProvider(t, func(call *relaytest.Call) {
		select {
		case reply := <-d.replies:
			reply(call)
		default:
			call.Send(messagestest.Stream(messages.Text("Done.")))
		}
	})
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		d.routes = append(d.routes, r.Method+" "+routeNames.ReplaceAllString(r.URL.Path, "$1"))
		hidden := d.hidden != nil && d.hidden.MatchString(r.URL.Path)
		d.mu.Unlock()
		if hidden {
			http.NotFound(w, r)
			return
		}
		d.site.ServeHTTP(w, r)
	}))
	d.site = servertest.Start(t, func(c *server.Config) { c.Upstream, c.PublicURL = model.URL, "http://"+front.Listener.Addr().String() })
	front.Start()
	t.Cleanup(front.Close)
	d.env = []string{"HOME=" + d.home, "AESEL_SITE=" + front.URL, "AESEL_TOKEN=" + d.site.Token("ana"), "AESEL_NO_KEYCHAIN=1", "AESEL_NO_BROWSER=1"}
	return d
}

// called lists each route once.
func (d *desktop) called() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(d.routes)))
}

func (d *desktop) reply(blocks ...messages.Block) {
	d.replies <- func(call *relaytest.Call) { call.Send(messagestest.Stream(blocks...)) }
}

func grey(level int) string {
	return fmt.Sprintf("export function paint({ wipe }) {\n  wipe(%d);\n}\n", level)
}

func writes(source string) messages.Block {
	return messagestest.Call("write_piece", map[string]string{"source": source})
}

func (d *desktop) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(d.Context(), builtBinary(d), args...)
	command.Dir, command.Env = d.home, d.env
	return command
}

// run fails the test unless the command exits with this status.
func (d *desktop) run(status int, args ...string) (stdout, stderr string) {
	d.Helper()
	var out, errs bytes.Buffer
	command := d.command(args...)
	command.Stdout, command.Stderr = &out, &errs
	if err := command.Run(); command.ProcessState == nil || command.ProcessState.ExitCode() != status {
		d.Fatalf("aesel %v: %v, want status %d\n%s%s", args, err, status, &out, &errs)
	}
	return out.String(), errs.String()
}

func (d *desktop) wantIn(text string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			d.Errorf("%q is not in\n%s", part, text)
		}
	}
}

func (d *desktop) write(name, text string) {
	path := filepath.Join(d.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
		d.Fatalf("%s cannot be written", path)
	}
}

func (d *desktop) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(d.home, name))
	return string(text)
}

func (d *desktop) public(slug string) string {
	return d.site.Do("GET", "/media/@ana/piece/"+slug+".mjs", "", "").Body
}
