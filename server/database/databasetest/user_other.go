//go:build !unix

package databasetest

import "os/exec"

func dropRoot(*exec.Cmd) error { return nil }
