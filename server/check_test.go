package server

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
)

func TestCheckSaysWhatToChange(t *testing.T) {
	const local, open, public, provider = "127.0.0.1:8771", "0.0.0.0:8771", "https://studio.example", "https://id.example"
	for _, c := range []struct {
		addr   string
		change func(*Settings)
		want   string // empty when it is safe
	}{
		{local, func(*Settings) {}, ""},
		{local, func(s *Settings) { s.PublicURL = public }, ""},
		{local, func(s *Settings) { s.PublicURL, s.Issuer, s.ClientID = public, provider, "c" }, ""},
		{open, func(s *Settings) { s.PublicURL = "http://localhost:8771" }, ""}, // in a container
		{open, func(s *Settings) { s.PublicURL, s.TrustedProxies = public, []string{"10.0.0.0/8", "192.0.2.1"} }, ""},
		{open, func(*Settings) {}, "--public-url"},
		{open, func(s *Settings) { s.PublicURL = public }, "--trusted-proxy"},
		{local, func(s *Settings) { s.PublicURL = "http://studio.example" }, "use https"},
		{local, func(s *Settings) { s.PublicURL = "studio.example" }, "--public-url"},
		{local, func(s *Settings) { s.PublicURL = public + "/aesel" }, "no path"},
		{local, func(s *Settings) { s.TrustedProxies = []string{"0.0.0.0/0"} }, "--trusted-proxy"},
		{local, func(s *Settings) { s.TrustedProxies = []string{"proxy"} }, "--trusted-proxy"},
		{local, func(s *Settings) { s.FrameOrigins = []string{"*"} }, "--frame-origin"},
		{local, func(s *Settings) { s.FrameOrigins = []string{"https://*.example"} }, "--frame-origin"},
		{local, func(s *Settings) { s.RedirectURIs = []string{"http://app.example/"} }, "use https"},
		{local, func(s *Settings) { s.RedirectURIs = []string{"/callback"} }, "--redirect-uri"},
		{local, func(s *Settings) { s.Issuer = provider }, "--client-id"},
		{local, func(s *Settings) { s.Issuer, s.ClientID = "http://id.example", "c" }, "use https"},
		{local, func(s *Settings) { s.StripeURL = "http://stripe.example" }, "use https"},
		{local, func(s *Settings) { s.AllowSignUp = []string{"example.org"} }, "need --issuer"},
		{local, func(s *Settings) { s.MaxRate = 0 }, "--max-rate"},
		{local, func(s *Settings) { s.FreeDaily = -1 }, "--free-daily"},
		{local, func(s *Settings) {
			s.PublicURL, s.Issuer, s.ClientID, s.FreeCeiling = public, provider, "c", new(int64)
		}, "--free-ceiling"},
	} {
		settings := DefaultSettings()
		c.change(&settings)
		err := settings.Check(netip.MustParseAddrPort(c.addr))
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %+v: %v, want %q", c.addr, settings, err, c.want)
		}
	}
}

func TestFreeCeilingIsOnWithAnOutsideIssuer(t *testing.T) {
	if embedded, outside := (Settings{}).freeCeiling(), (Settings{Issuer: "https://id.example"}).freeCeiling(); embedded != 0 || outside <= 0 {
		t.Errorf("the ceiling is %d embedded and %d outside", embedded, outside)
	}
}
