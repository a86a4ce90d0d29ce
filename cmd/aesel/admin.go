package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

type adminCommands struct {
	dataFlags
	PublicURL string `placeholder:"URL" help:"The origin that links name. The default is the one that the server last started on."`

	Link      linkCommand      `cmd:"" help:"Print a one-time sign-in link."`
	Token     tokenCommand     `cmd:"" help:"Print a bearer token."`
	Grant     grantCommand     `cmd:"" help:"Add purchased braincells, and print the purchased balance."`
	Audit     auditCommand     `cmd:"" help:"Check every balance against the ledger."`
	Backup    backupCommand    `cmd:"" help:"Write a consistent copy of the database."`
	Suspend   suspendCommand   `cmd:"" help:"Shut an account out and hide its pieces."`
	Unsuspend unsuspendCommand `cmd:"" help:"Undo suspend."`
	Takedown  takedownCommand  `cmd:"" help:"Delete a published piece and bar its name."`
}

// do opens the database, runs one action and prints its result.
func (c *adminCommands) do(ctx context.Context, create bool, action func(server.Admin) (result any, err error)) (err error) {
	admin := server.Admin{Now: time.Now}
	if c.PublicURL != "" {
		site, err := server.ParseOrigin("--public-url", c.PublicURL)
		if err != nil {
			return err
		}
		admin.Site = site.String()
	}
	if admin.DB, err = c.open(ctx, create); err != nil {
		return err
	}
	result, err := action(admin)
	if err = errors.Join(err, admin.DB.Close()); err == nil {
		fmt.Println(result)
	}
	return err
}

type linkCommand struct {
	Handle string `arg:"" optional:"" help:"Whose link; the account is created if need be. With none, the owner's."`
}

func (c *linkCommand) Run(ctx context.Context, parent *adminCommands) error {
	return parent.do(ctx, mayCreate, func(admin server.Admin) (any, error) { return admin.Link(ctx, c.Handle) })
}

type tokenCommand struct {
	Handle string        `arg:"" help:"Whose token; the account is created if need be."`
	TTL    time.Duration `default:"720h" help:"How long it is good for."`
}

func (c *tokenCommand) Run(ctx context.Context, parent *adminCommands) error {
	if c.Handle == "" || c.TTL <= 0 {
		return errors.New("a token needs a handle, and a --ttl above zero")
	}
	return parent.do(ctx, mayCreate, func(admin server.Admin) (any, error) { return admin.Token(ctx, c.Handle, c.TTL) })
}

type grantCommand struct {
	Handle     string `arg:""`
	Braincells int64  `arg:""`
}

func (c *grantCommand) Run(ctx context.Context, parent *adminCommands) error {
	return parent.do(ctx, mustExist, func(admin server.Admin) (any, error) { return admin.Grant(ctx, c.Handle, c.Braincells) })
}

type auditCommand struct{}

func (auditCommand) Run(ctx context.Context, parent *adminCommands) error {
	var report wallet.Report
	err := parent.do(ctx, mustExist, func(admin server.Admin) (result any, err error) {
		report, err = wallet.Audit(ctx, admin.DB)
		return report.String(), err
	})
	if err == nil && !report.Balanced() {
		return errors.New("the ledger does not balance")
	}
	return err
}

type backupCommand struct {
	File string `arg:""`
}

func (c *backupCommand) Run(ctx context.Context, parent *adminCommands) error {
	return parent.do(ctx, mustExist, func(admin server.Admin) (any, error) { return c.File, admin.DB.Backup(ctx, c.File) })
}

type suspendCommand struct {
	Handle string `arg:""`
}

func (c *suspendCommand) Run(ctx context.Context, parent *adminCommands) error {
	return parent.do(ctx, mustExist, func(admin server.Admin) (any, error) { return "suspended", admin.SetSuspended(ctx, c.Handle, true) })
}

type unsuspendCommand suspendCommand

func (c *unsuspendCommand) Run(ctx context.Context, parent *adminCommands) error {
	return parent.do(ctx, mustExist, func(admin server.Admin) (any, error) { return "active", admin.SetSuspended(ctx, c.Handle, false) })
}

type takedownCommand struct {
	Piece string `arg:"" help:"HANDLE/SLUG, or the piece's URL."`
	Undo  bool   `env:"-" help:"Let the owner publish under that name again."`
}

func (c *takedownCommand) Run(ctx context.Context, parent *adminCommands) error {
	result := "taken down"
	if c.Undo {
		result = "allowed again"
	}
	return parent.do(ctx, mustExist, func(admin server.Admin) (any, error) { return result, admin.SetTakenDown(ctx, c.Piece, !c.Undo) })
}
