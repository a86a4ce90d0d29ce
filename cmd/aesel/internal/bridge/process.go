package bridge

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/aesthetic-computer/aesel/session/problem"
)

const (
	codeFailed     = "vendor_failed"
	maxMessageSize = 32 << 20 // a tool's result can hold images
	maxStderrTail  = 600
	startupWait    = time.Minute
	gracePeriod    = 2 * time.Second // for each of: an interrupt, the end of input, a request to terminate
)

// Process is a program that reads and writes one JSON message a line.
type Process struct {
	name    string
	command *exec.Cmd
	output  *io.PipeReader
	lines   *bufio.Scanner
	stderr  tail
	exited  chan struct{}

	sending sync.Mutex
	input   io.WriteCloser

	startup   *time.Timer
	timedOut  atomic.Bool
	interrupt atomic.Pointer[any]
	unwatch   func() bool
	closing   sync.Once
}

func startProcess(ctx context.Context, name, path string, args []string, dir string, env []string) (_ *Process, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	output, stdout := io.Pipe()
	p := &Process{name: name, output: output, lines: bufio.NewScanner(output), exited: make(chan struct{})}
	p.lines.Buffer(nil, maxMessageSize)
	p.command = exec.Command(path, args...)
	p.command.Dir, p.command.Env, p.command.Stdout, p.command.Stderr = dir, env, stdout, &p.stderr
	p.command.WaitDelay = gracePeriod // a child of the program may hold its output open
	isolate(p.command)
	if p.input, err = p.command.StdinPipe(); err != nil {
		return nil, err
	}
	started := make(chan error)
	go p.supervise(started, stdout)
	if err := <-started; err != nil {
		return nil, problem.New(codeFailed, "%s could not be started: %v", name, err)
	}
	p.startup = time.AfterFunc(startupWait, func() {
		p.timedOut.Store(true)
		p.shutDown()
	})
	p.unwatch = context.AfterFunc(ctx, p.interrupted)
	return p, nil
}

func (p *Process) supervise(started chan<- error, stdout io.Closer) {
	// Linux sends the parent-death signal when the starting thread ends, so that thread is kept.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := p.command.Start()
	started <- err
	if err != nil {
		return
	}
	_ = p.command.Wait() // Next reports the exit status
	kill(p.command.Process)
	close(p.exited)
	stdout.Close()
}

func (p *Process) ready() { p.startup.Stop() }

// Send writes a message. If the program has gone, Next says why.
func (p *Process) Send(message any) {
	p.sending.Lock()
	defer p.sending.Unlock()
	_ = json.NewEncoder(p.input).Encode(message)
}

// Next waits for a message. Other output, such as a wrapper script's greeting, is passed over.
func (p *Process) Next() (gjson.Result, error) {
	for p.lines.Scan() {
		line := p.lines.Text()
		if message := gjson.Parse(line); message.IsObject() && json.Valid(p.lines.Bytes()) {
			return message, nil
		}
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return gjson.Result{}, problem.New(codeFailed, "%s sent a message of more than %d MiB.", p.name, maxMessageSize>>20)
	}
	<-p.exited
	if p.timedOut.Load() {
		return gjson.Result{}, problem.New(codeFailed, "%s did not start within a minute. %s", p.name, &p.stderr)
	}
	return gjson.Result{}, problem.New(codeFailed, "%s stopped unexpectedly (%s). %s", p.name, p.command.ProcessState, &p.stderr)
}

// OnInterrupt names the message that asks the vendor to stop its turn, which lets it save the conversation.
func (p *Process) OnInterrupt(message any) { p.interrupt.Store(&message) }

func (p *Process) interrupted() {
	if message := p.interrupt.Load(); message != nil {
		go p.Send(*message) // it blocks if the program has stopped reading
		p.exitsSoon()
	}
	p.shutDown()
}

func (p *Process) exitsSoon() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(gracePeriod):
		return false
	}
}

// shutDown ends the program, by the gentlest means that works.
func (p *Process) shutDown() {
	p.closing.Do(func() {
		p.input.Close()
		if p.exitsSoon() {
			return
		}
		terminate(p.command.Process)
		if !p.exitsSoon() {
			kill(p.command.Process)
		}
	})
}

// close is called by the reader, once it wants no more messages.
func (p *Process) close() {
	p.ready()
	p.unwatch()
	go io.Copy(io.Discard, p.output) //nolint:errcheck // it only keeps the program from blocking on its last words
	p.shutDown()
	<-p.exited
}

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-maxStderrTail):]
	return len(data), nil
}

func (t *tail) String() string { return strings.TrimSpace(strings.ToValidUTF8(string(t.kept), "")) }
