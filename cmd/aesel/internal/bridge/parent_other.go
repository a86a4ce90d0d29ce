//go:build unix && !linux

package bridge

import "syscall"

// Only Linux signals a child whose parent was killed. Elsewhere the program sees its input end.
func endWithParent(*syscall.SysProcAttr) {}
