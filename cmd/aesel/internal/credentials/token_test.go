package credentials

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/session/client"
)

const childVariable = "CREDENTIALS_TEST_OPTIONS"

// As a child process, the test binary waits for the end of its input and then prints a token.
func TestMain(m *testing.M) {
	var options Options
	if json.Unmarshal([]byte(os.Getenv(childVariable)), &options) != nil {
		os.Exit(m.Run())
	}
	k, err := Open(options)
	if err != nil {
		panic(err)
	}
	fmt.Println("ready")
	_, _ = io.ReadAll(os.Stdin)
	fmt.Println(k.Token(context.Background(), false))
}

func TestProcessesRefreshingOneFileCauseOneRefresh(t *testing.T) {
	ac := startStandIn(t)
	ac.onRefresh = func() { time.Sleep(300 * time.Millisecond) } // the others arrive while it is under way
	options := onComputer(t, ac)
	path := writeACToken(t, options, acToken(30*time.Second))
	encoded, _ := json.Marshal(options)
	self, err := os.Executable()
	must(t, err)
	var starts []io.Closer
	var outputs []*bufio.Reader
	for range 4 {
		child := exec.CommandContext(t.Context(), self)
		child.Env = []string{childVariable + "=" + string(encoded), "HOME=" + options.Home}
		input, _ := child.StdinPipe()
		output, _ := child.StdoutPipe()
		must(t, child.Start())
		t.Cleanup(func() { _ = child.Wait() })
		lines := bufio.NewReader(output)
		_, err := lines.ReadString('\n')
		must(t, err)
		starts, outputs = append(starts, input), append(outputs, lines)
	}
	for _, start := range starts {
		start.Close()
	}
	for _, output := range outputs {
		if line, _ := output.ReadString('\n'); line != "access-2 <nil>\n" {
			t.Errorf("a process got %q", line)
		}
	}
	saved := gjson.Get(readPrivate(t, path), "[refresh_token,user.shoe,other_tool.big]").Raw
	left, _ := os.ReadDir(options.Home)
	ac.with(func() {
		if ac.refreshes != 1 || saved != `["refresh-2",9,12345678901234567890]` || len(left) != 1 {
			t.Errorf("%d refreshes left %s, and the files %v", ac.refreshes, saved, left)
		}
	})
}

func TestRefusedTokenIsRenewedByOnlyOneOfItsHolders(t *testing.T) {
	ac := startStandIn(t)
	options := onComputer(t, ac)
	writeACToken(t, options, acToken(time.Hour))
	first, second := openAt(t, options, ac.URL), openAt(t, options, ac.URL)
	wantToken(t, first, false, "access-1")
	wantToken(t, second, false, "access-1")
	wantToken(t, first, true, "access-2")
	wantToken(t, second, true, "access-2")
}

func TestFailuresKeepTheFile(t *testing.T) {
	ac := startStandIn(t)
	options := onComputer(t, ac)
	k := openAt(t, options, ac.URL)
	ac.with(func() { ac.down = true })
	writeACToken(t, options, acToken(45*time.Second))
	wantToken(t, k, false, "access-1")

	expired := acToken(-time.Hour)
	path := writeACToken(t, options, expired)
	if _, err := k.Token(t.Context(), false); err == nil || errors.Is(err, client.ErrSignedOut) {
		t.Errorf("an outage gave %v", err)
	}
	ac.with(func() { ac.down, ac.serial = false, 7 })
	if _, err := k.Token(t.Context(), false); !errors.Is(err, client.ErrSignedOut) || readPrivate(t, path) != expired {
		t.Errorf("a spent refresh token gave %v, and left %s", err, readPrivate(t, path))
	}
	writeACToken(t, options, `{"access_token":"old","expires_at":1}`)
	if _, err := k.Token(t.Context(), false); !errors.Is(err, client.ErrSignedOut) {
		t.Errorf("an expired grant with no refresh token gave %v", err)
	}
	writeACToken(t, options, expired[:40])
	if _, err := k.Token(t.Context(), false); err == nil || !strings.Contains(err.Error(), path+" is damaged") {
		t.Errorf("a cut-off file gave %v", err)
	}
}

func TestAbandonedLockIsBrokenAndAWindowsFileIsRead(t *testing.T) {
	ac := startStandIn(t)
	options := onComputer(t, ac)
	lock := writeACToken(t, options, "\ufeff"+strings.ReplaceAll(acToken(0), "\n", "\r\n")) + ".lock"
	must(t, os.Mkdir(lock, 0o700))
	must(t, os.Chtimes(lock, time.Time{}, time.Now().Add(-31*time.Second)))
	wantToken(t, openAt(t, options, ac.URL), false, "access-2")
}
