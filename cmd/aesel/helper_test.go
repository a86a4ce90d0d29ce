//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/helper"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/vendortest"
	"github.com/aesthetic-computer/aesel/server/servertest"
)

// helperProcess is `aesel helper`, with the pinned Claude and a session "s" configured for it.
type helperProcess struct {
	helper.Connection
	t       *testing.T
	command *exec.Cmd
	file    string
}

func startHelperProcess(t *testing.T, rig *vendortest.Rig, site, token string) *helperProcess {
	t.Helper()
	h := &helperProcess{t: t, file: filepath.Join(t.TempDir(), "connection.json")}
	h.command = exec.Command(builtBinary(t), "helper", "--addr", "127.0.0.1:0", "--connection-file", h.file,
		"--site", site, "--claude", rig.Path, "--codex", filepath.Join(rig.Home, "absent"))
	h.command.Env = append([]string{"AESEL_NO_KEYCHAIN=1", "AESEL_TOKEN=" + token}, rig.Env...)
	output, _ := h.command.StdoutPipe()
	if err := h.command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.stop(syscall.SIGTERM) })
	greeting, _ := bufio.NewReader(output).ReadString('\n')
	data, _ := os.ReadFile(h.file)
	if err := json.Unmarshal(data, &h.Connection); err != nil || strings.Contains(greeting, h.Token) {
		t.Fatalf("%v after %q", err, greeting)
	}
	h.call("configure", `{"sessionID":"s","provider":"claude","source":"// piece"}`)
	return h
}

func (h *helperProcess) stop(signal os.Signal) error {
	return errors.Join(h.command.Process.Signal(signal), h.command.Wait())
}

func (h *helperProcess) call(method, params string) gjson.Result {
	h.t.Helper()
	request, _ := http.NewRequest("POST", h.URL+"/rpc", strings.NewReader(`{"method":"`+method+`","params":`+params+`}`))
	request.Header.Set("Authorization", "Bearer "+h.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		h.t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return gjson.ParseBytes(body)
}

func TestHelperSignedOut(t *testing.T) {
	h := startHelperProcess(t, vendortest.Start(t, "claude"), servertest.Start(t).URL, "")
	if got := h.call("capabilities", "{}").Get("result.providers.#.[id,available]").Raw; got != `[["claude",true],["codex",false]]` {
		t.Error(got)
	}
	refusal := h.call("turn", `{"sessionID":"s","operationID":"o","text":"go"}`)
	if refusal.Get("code").Str != "signed_out" || !strings.Contains(refusal.Get("error").Str, "aesel login") {
		t.Error(refusal)
	}
}

func TestHelperTakesItsVendorWithIt(t *testing.T) {
	site := servertest.Start(t)
	token, signals := site.Token("maker"), []os.Signal{syscall.SIGTERM}
	if runtime.GOOS == "linux" {
		signals = append(signals, syscall.SIGKILL)
	}
	for _, signal := range signals {
		rig := vendortest.Start(t, "claude")
		// The pipe has a writer for as long as the command lives.
		pipe := filepath.Join(rig.Home, "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		rig.Model.Script(vendortest.Step{Command: "exec 3> " + pipe + "; env >&3; exec sleep 100"})
		h := startHelperProcess(t, rig, site.URL, token)
		h.call("turn", `{"sessionID":"s","operationID":"o","text":"go"}`)
		var approval gjson.Result
		vendortest.Eventually(t, "Claude asks", func() bool {
			approval = h.call("events", `{"sessionID":"s"}`).Get("result.approvals.0.id")
			return approval.Exists()
		})
		if answer := h.call("approval", `{"sessionID":"s","operationID":"o","decision":"accept","id":`+approval.Raw+`}`); !answer.Get("result").Exists() {
			t.Fatal(answer)
		}
		heard := make(chan []byte, 2)
		go func() {
			file, _ := os.Open(pipe)
			defer file.Close()
			first := make([]byte, 1)
			_, _ = file.Read(first)
			heard <- first
			rest, _ := io.ReadAll(file)
			heard <- rest
		}()
		vendortest.Eventually(t, "the command runs", func() bool { return len(heard) == 1 })
		err := h.stop(signal)
		if _, statErr := os.Stat(h.file); signal == syscall.SIGTERM && (err != nil || statErr == nil) {
			t.Errorf("after SIGTERM: %v, and of the connection file: %v", err, statErr)
		}
		vendortest.Eventually(t, "the command has gone", func() bool { return len(heard) == 2 })
		if t.Failed() {
			return
		}
		if env := append(<-heard, <-heard...); !bytes.Contains(env, []byte("HOME=")) || bytes.Contains(env, []byte(token)) || bytes.Contains(env, []byte(h.Token)) {
			t.Errorf("the command's environment:\n%s", env)
		}
	}
}
