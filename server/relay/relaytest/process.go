package relaytest

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/server/wallet"
)

// Process is a server that a test started.
type Process struct {
	URL     string
	Command *exec.Cmd
	logFile string
}

// FreeAddr is a loopback address that nothing was listening on a moment ago.
func FreeAddr(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// Start runs a command with a HOME of its own and only the environment that it already has, and
// waits until it answers at addr. It is killed when the test ends.
func Start(t testing.TB, addr string, command *exec.Cmd) *Process {
	t.Helper()
	home := t.TempDir()
	p := &Process{URL: "http://" + addr, Command: command, logFile: filepath.Join(home, "log")}
	log, err := os.Create(p.logFile)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	command.Env, command.Stdout, command.Stderr = append(command.Env, "HOME="+home), log, log
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("%s logged:\n%.2000s", addr, p.Log())
		}
	})
	Eventually(t, command.Path+" answers", func() bool { return p.Status("/") != 0 })
	return p
}

// Status is the status of a GET, or 0 if there is no answer.
func (p *Process) Status(path string) int {
	response, err := client.Get(p.URL + path)
	if err != nil {
		return 0
	}
	response.Body.Close()
	return response.StatusCode
}

// Kill ends the process as a crash would.
func (p *Process) Kill() {
	_ = p.Command.Process.Kill() // it may have ended already
	_ = p.Command.Wait()
}

// Log is all that the process has printed.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.logFile)
	return string(text)
}

// Site is the aesel binary and one database.
type Site struct {
	Binary   string
	Database []string // --data or --db, with its value
}

// Serve starts one more server process before a provider.
func (s Site) Serve(t testing.TB, providerURL string, flags ...string) *Process {
	t.Helper()
	addr := FreeAddr(t)
	command := exec.Command(s.Binary, "serve", "--addr", addr, "--upstream", providerURL)
	command.Args = append(append(command.Args, s.Database...), flags...)
	command.Env = []string{"OPENROUTER_API_KEY=" + Key}
	return Start(t, addr, command)
}

// Admin runs an admin command, which must succeed, and returns what it printed.
func (s Site) Admin(t testing.TB, words ...string) string {
	t.Helper()
	command := exec.Command(s.Binary, "admin")
	command.Args = append(append(command.Args, words...), s.Database...)
	command.Env = []string{"HOME=" + t.TempDir()}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("admin %v: %v\n%s", words, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Balance reads the caller's balance from the server.
func (c Caller) Balance(t testing.TB) wallet.Balance {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, c.URL+"/api/easel-credits", nil)
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var balance wallet.Balance
	if err := json.NewDecoder(response.Body).Decode(&balance); err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("the balance came with status %d: %v", response.StatusCode, err)
	}
	return balance
}
