//go:build unix

package bridge

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the program a session of its own: it cannot reach the terminal, Ctrl-C does not reach it,
// and its children can be signalled with it.
func isolate(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	endWithParent(command.SysProcAttr)
}

// Signalling fails only when the whole group has gone already.

func terminate(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGTERM) }

func kill(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
