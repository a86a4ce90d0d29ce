package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/claude"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/codex"
	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/helper"
	"github.com/aesthetic-computer/aesel/session/problem"
)

type helperCommand struct {
	Addr           string `default:"127.0.0.1:8776" help:"The loopback address to listen on. Port 0 takes a free one."`
	ConnectionFile string `type:"path" placeholder:"FILE" help:"Where to write the address and the token (aesel/helper/connection.json in your data folder)."`
	vendorFlags
}

func (c *helperCommand) Run(ctx context.Context, site *siteFlags) error {
	keeper, err := site.credentials()
	if err != nil {
		return err
	}
	data, err := userDataDir()
	if err != nil {
		return err
	}
	dir := filepath.Join(data, "aesel", "helper")
	h := helper.New(helper.Config{
		Dir:     dir,
		Vendors: []helper.Vendor{helper.Bridged(claude.New, c.Claude, nil), helper.Bridged(codex.New, c.Codex, nil)},
		Verify: func(ctx context.Context) error {
			if _, err := keeper.Verify(ctx); err != nil {
				return problem.New(problem.Of(err).Code, "The helper has no account to work for: %v", advise(err, keeper))
			}
			return nil
		},
	})
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	file := cmp.Or(c.ConnectionFile, filepath.Join(dir, "connection.json"))
	return h.Serve(ctx, c.Addr, file, func(url string) {
		fmt.Printf("The helper is at %s/rpc. Its token is in %s.\n", url, file)
	})
}
