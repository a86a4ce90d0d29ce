package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/aesthetic-computer/aesel/server"
	"github.com/aesthetic-computer/aesel/server/wallet"
	"github.com/aesthetic-computer/aesel/web"
)

type serveCommand struct {
	Addr string `default:"${addr}" help:"The address to listen on."`
	dataFlags
	Link        bool          `help:"Print the owner's one-time sign-in link once listening."`
	MetricsAddr string        `placeholder:"ADDR" help:"Serve Prometheus metrics at /metrics on this other address."`
	Grace       time.Duration `default:"5m" help:"How long open streams may run on at shutdown."`
	server.Settings
}

func serveDefaults() kong.Vars {
	defaults := server.DefaultSettings()
	return kong.Vars{
		"addr":        server.DefaultAddr,
		"freeDaily":   fmt.Sprint(defaults.FreeDaily),
		"freeCeiling": fmt.Sprint(wallet.DefaultFreeCeiling),
		"maxStreams":  fmt.Sprint(defaults.MaxStreams),
		"maxRate":     fmt.Sprint(defaults.MaxRate),
		"maxPieces":   fmt.Sprint(defaults.MaxPieces),
		"maxPiecesMB": fmt.Sprint(defaults.MaxPiecesMB),
	}
}

func (c *serveCommand) Run(ctx context.Context) error {
	config := server.Config{Settings: c.Settings, Log: slog.New(slog.NewTextHandler(os.Stderr, nil)), Now: time.Now}
	config.UpstreamKey = os.Getenv("OPENROUTER_API_KEY")
	config.StripeSecretKey, config.StripeWebhookSecret = os.Getenv("STRIPE_SECRET_KEY"), os.Getenv("STRIPE_WEBHOOK_SECRET")

	// Settings are checked before the port opens, and the port before anything is written.
	address, err := net.ResolveTCPAddr("tcp", c.Addr)
	if err != nil {
		return fmt.Errorf("--addr %q must be HOST:PORT, such as %s", c.Addr, server.DefaultAddr)
	}
	if err := config.Check(address.AddrPort()); err != nil {
		return err
	}
	listener, err := listen("--addr", address.String())
	if err != nil {
		return err
	}
	defer listener.Close()
	config.Listening = listener.Addr().(*net.TCPAddr).AddrPort()
	if c.MetricsAddr != "" {
		registry, stopMetrics, err := serveMetrics(c.MetricsAddr)
		if err != nil {
			return err
		}
		defer stopMetrics()
		config.Metrics = registry
	}
	if config.DB, err = c.open(ctx, mayCreate); err != nil {
		return err
	}
	return errors.Join(c.serve(ctx, config, listener), config.DB.Close())
}

func (c *serveCommand) serve(ctx context.Context, config server.Config, listener net.Listener) error {
	studio, studioErr := web.Files(ctx, os.Stderr)
	if studioErr != nil && !errors.Is(studioErr, web.ErrNotBuilt) {
		return studioErr
	}
	config.Studio = studio
	handler, err := server.New(ctx, config)
	if err != nil {
		return err
	}
	if studioErr != nil {
		config.Log.Warn(studioErr.Error())
	}
	stop, cut := c.watchSignals(ctx, config.Log)
	config.Log.Info("listening", "addr", listener.Addr(), "url", handler.Site())
	if c.Link {
		if err := printLink(ctx, config, handler.Site()); err != nil {
			return err
		}
	}
	return handler.Serve(stop, cut, listener)
}

func printLink(ctx context.Context, config server.Config, site string) error {
	if config.Issuer != "" {
		fmt.Printf("\nOpen the studio and sign in:\n\n  %s/\n\n", site)
		return nil
	}
	link, err := server.Admin{DB: config.DB, Now: config.Now, Site: site}.Link(ctx, "")
	if err == nil {
		fmt.Printf("\nOpen this one-time link to sign in to the studio:\n\n  %s\n\n", link)
	}
	return err
}

// watchSignals ends stop at the first signal, and cut at the second or when the grace is up.
func (c *serveCommand) watchSignals(ctx context.Context, log *slog.Logger) (stop, cut context.Context) {
	stop, beginStop := context.WithCancel(ctx)
	cut, beginCut := context.WithCancel(ctx)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		log.Info("stopping once open streams finish; interrupt again to cut them short")
		beginStop()
		select {
		case <-signals:
		case <-time.After(c.Grace):
		}
		beginCut()
		signal.Stop(signals)
	}()
	return stop, cut
}

func listen(flag, address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is already in use: stop the program that has it, or choose another with %s", address, flag)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return listener, nil
}
