package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/browser"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/credentials"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/plain"
	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/problem"
)

type loginCommand struct {
	Link       string `arg:"" optional:"" help:"A one-time link from the site's operator. With it, no browser is needed."`
	Handle     string `placeholder:"NAME" help:"The handle to take, if the account has none."`
	UseACToken bool   `name:"use-ac-token" env:"-" help:"Confirm that this site may have your Aesthetic Computer sign-in, ~/.ac-token."`
	browserFlags
}

type browserFlags struct {
	NoBrowser bool `help:"Show addresses without opening a browser."`
}

func (f browserFlags) open(address string) {
	if !f.NoBrowser {
		browser.Open(address)
	}
}

func (c *loginCommand) Run(ctx context.Context, site *siteFlags) error {
	keeper, err := site.credentials()
	if err != nil {
		return err
	}
	err = keeper.Login(ctx, credentials.Login{Link: c.Link, UseACToken: c.UseACToken, Show: func(address, _ string) {
		fmt.Printf("Open this address to sign in:\n\n  %s\n\n", plain.Line(address))
		c.open(address)
	}})
	if err != nil {
		return advise(err, keeper)
	}
	account, err := keeper.Verify(ctx)
	if errors.Is(err, credentials.ErrNoHandle) {
		if err = claimHandle(ctx, client.New(keeper.ClientConfig()).As(account), c.Handle); err == nil {
			account, err = keeper.Verify(ctx)
		}
	}
	if err != nil {
		return advise(err, keeper)
	}
	fmt.Printf("Signed in to %s as @%s.\n", keeper.Site(), plain.Line(account.Handle))
	return nil
}

// claimHandle takes the handle that was given, or asks until the server accepts one.
func claimHandle(ctx context.Context, user *client.User, handle string) error {
	if handle != "" {
		return user.ClaimHandle(ctx, bareHandle(handle))
	}
	for {
		answer := inquire(ctx, "Pick a handle. Your pieces are published under it: @")
		if answer == "" {
			return credentials.ErrNoHandle
		}
		err := user.ClaimHandle(ctx, bareHandle(answer))
		if err == nil || problem.Is(err, "network") {
			return err
		}
		fmt.Fprintln(os.Stderr, plain.Line(err.Error()))
	}
}

type logoutCommand struct{}

func (logoutCommand) Run(ctx context.Context, site *siteFlags) error {
	keeper, err := site.credentials()
	if err != nil {
		return err
	}
	if err = keeper.Logout(ctx); errors.Is(err, credentials.ErrNotRevoked) {
		warn(err)
	} else if err != nil {
		return err
	}
	fmt.Printf("Signed out of %s. Your notebooks are kept.\n", keeper.Site())
	if keeper.Overridden() {
		warn(errors.New("AESEL_TOKEN is set, and still signs you in"))
	}
	return nil
}

type whoamiCommand struct{}

func (whoamiCommand) Run(ctx context.Context, site *siteFlags) error {
	keeper, err := site.credentials()
	if err != nil {
		return err
	}
	account, err := keeper.Verify(ctx)
	if err != nil {
		return advise(err, keeper)
	}
	fmt.Println("@" + plain.Line(account.Handle))
	return nil
}
