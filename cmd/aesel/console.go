package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/credentials"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/session/problem"
)

func warn(err error) { fmt.Fprintln(os.Stderr, "aesel:", plain.Text(err.Error())) }

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// inquire asks the person for one line. The answer is empty when nobody is there to ask.
func inquire(ctx context.Context, question string) string {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
		return ""
	}
	fmt.Fprint(os.Stderr, plain.Text(question))
	lines := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is no answer
		lines <- strings.TrimSpace(line)
	}()
	select {
	case line := <-lines:
		return line
	case <-ctx.Done():
		return ""
	}
}

func agree(ctx context.Context, question string) bool {
	answer := strings.ToLower(inquire(ctx, question+" [y/N] "))
	return answer == "y" || answer == "yes"
}

func bareHandle(handle string) string { return strings.TrimPrefix(handle, "@") }

// advise puts the command that mends a problem into its message.
func advise(err error, keeper *credentials.Keeper) error {
	switch {
	case problem.Is(err, "signed_out") && keeper.Overridden():
		return fmt.Errorf("%s refused the token in AESEL_TOKEN", keeper.Site())
	case problem.Is(err, "signed_out"):
		return fmt.Errorf(`not signed in to %s: run "aesel login"`, keeper.Site())
	case problem.Is(err, "no_handle"):
		return errors.New(`the account has no handle yet: pick one in "aesel", or with "aesel login --handle NAME"`)
	case problem.Is(err, "network") && keeper.Site() == "http://"+server.DefaultAddr:
		return fmt.Errorf(`%w Start one with "aesel serve", or name another with --site`, err)
	}
	return err
}
