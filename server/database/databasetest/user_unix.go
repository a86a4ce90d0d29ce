//go:build unix

package databasetest

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// dropRoot hands a command and its directory to an unprivileged user: PostgreSQL refuses to be root.
func dropRoot(command *exec.Cmd) error {
	if os.Geteuid() != 0 {
		return nil
	}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(command.Dir, nobody, nobody)
}
