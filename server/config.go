package server

import (
	"io/fs"
	"log/slog"
	"net/netip"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/aesthetic-computer/aesel/server/database"
	"github.com/aesthetic-computer/aesel/server/relay"
	"github.com/aesthetic-computer/aesel/server/wallet"
)

// Settings are the operator's choices. The tags make them the flags of "aesel serve". Start from
// DefaultSettings.
type Settings struct {
	PublicURL      string   `placeholder:"URL" help:"The origin that people reach the server at, if it is not --addr."`
	TrustedProxies []string `name:"trusted-proxy" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed. With an https --public-url, loopback is."`
	FrameOrigins   []string `name:"frame-origin" placeholder:"ORIGIN" help:"Other sites that may show the studio in a frame."`

	Upstream string `group:"Model" placeholder:"URL" help:"A Messages endpoint, posted to at URL/v1/messages. The key is read from OPENROUTER_API_KEY."`
	Model    string `group:"Model" placeholder:"ID" help:"The default model."`
	Tariff   string `group:"Model" placeholder:"FILE" help:"A JSON file of more models and their prices."`

	FreeDaily   int64  `group:"Limits" default:"${freeDaily}" help:"Free braincells for each account each UTC day."`
	FreeCeiling *int64 `group:"Limits" placeholder:"N" help:"Free braincells for all accounts together each UTC day; 0 is no ceiling. The default is ${freeCeiling} with --issuer, and none without."`
	MaxStreams  int    `group:"Limits" default:"${maxStreams}" help:"Open inference streams for each account."`
	MaxRate     int    `group:"Limits" default:"${maxRate}" help:"Requests a second for each account, in bursts of five times as many."`
	MaxPieces   int64  `group:"Limits" default:"${maxPieces}" help:"Published pieces for each account."`
	MaxPiecesMB int64  `group:"Limits" name:"max-pieces-mb" default:"${maxPiecesMB}" help:"Megabytes of published sources and pictures for each account."`

	Issuer       string   `group:"Sign-in" placeholder:"URL" help:"An OpenID provider to use in place of one-time links."`
	ClientID     string   `group:"Sign-in" placeholder:"ID" help:"The public client registered with --issuer."`
	Audience     string   `group:"Sign-in" placeholder:"NAME" help:"The audience of access tokens from --issuer."`
	FormerIssuer string   `group:"Sign-in" placeholder:"URL" help:"Lets the issuer change from this one. Whoever has the same subject at the new one gets the account."`
	AllowSignUp  []string `group:"Sign-in" name:"allow-signup" placeholder:"EMAIL|DOMAIN" help:"With --issuer, only these may sign up."`
	RedirectURIs []string `group:"Sign-in" name:"redirect-uri" placeholder:"URL" help:"Without --issuer, more addresses that may receive a sign-in code."`

	// Secrets come from the environment alone, as anyone on the machine can read a command line.
	UpstreamKey         string `kong:"-"`
	StripeSecretKey     string `kong:"-"`
	StripeWebhookSecret string `kong:"-"`
	StripeURL           string `hidden:"" placeholder:"URL" help:"A stand-in for Stripe's API."`
}

// DefaultSettings are those of a server for one machine.
func DefaultSettings() Settings {
	return Settings{FreeDaily: wallet.DefaultFreeDaily, MaxStreams: relay.DefaultMaxStreams, MaxRate: 20, MaxPieces: 1000, MaxPiecesMB: 64}
}

func (s Settings) freeCeiling() int64 {
	switch {
	case s.FreeCeiling != nil:
		return *s.FreeCeiling
	case s.Issuer != "":
		return wallet.DefaultFreeCeiling
	}
	return 0
}

// Config is all that a Server is made from.
type Config struct {
	Settings
	Listening netip.AddrPort // where its listener is bound
	DB        *database.DB
	Studio    fs.FS // the built files, or nil
	Log       *slog.Logger
	Now       func() time.Time
	Metrics   prometheus.Registerer // may be nil
}
