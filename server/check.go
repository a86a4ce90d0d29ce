package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// Check refuses settings that contradict each other or are unsafe in public, and says what to change.
func (s Settings) Check(listening netip.AddrPort) error {
	_, proxyErr := parseProxies(s.TrustedProxies)
	return cmp.Or(s.checkNumbers(), s.checkAddresses(), s.checkSignIn(), proxyErr, s.checkExposure(listening))
}

func (s Settings) checkNumbers() error {
	switch {
	case s.FreeDaily < 0:
		return errors.New("--free-daily cannot be negative")
	case s.freeCeiling() < 0:
		return errors.New("--free-ceiling cannot be negative")
	case s.MaxStreams < 1:
		return errors.New("--max-streams must be at least 1")
	case s.MaxRate < 1 || s.MaxRate > 1e7:
		return errors.New("--max-rate must be from 1 to 10000000")
	case s.MaxPieces < 1 || s.MaxPiecesMB < 1 || s.MaxPiecesMB > 1e6:
		return errors.New("--max-pieces must be at least 1, and --max-pieces-mb from 1 to 1000000")
	}
	return nil
}

func (s Settings) checkAddresses() error {
	if s.PublicURL != "" {
		if _, err := ParseOrigin("--public-url", s.PublicURL); err != nil {
			return err
		}
	}
	for _, origin := range s.FrameOrigins {
		if _, err := ParseOrigin("--frame-origin", origin); err != nil {
			return err
		}
	}
	for flag, address := range map[string]string{"--issuer": s.Issuer, "--stripe-url": s.StripeURL} {
		if _, err := parseSecureURL(flag, address); address != "" && err != nil {
			return err
		}
	}
	for _, address := range s.RedirectURIs {
		parsed, err := url.Parse(address)
		if err != nil || !parsed.IsAbs() || parsed.Fragment != "" || strings.Contains(address, "*") {
			return fmt.Errorf("--redirect-uri %q must be a whole address, with no # and no wildcard", address)
		}
		if parsed.Scheme == "http" && !isLoopback(parsed.Hostname()) {
			return fmt.Errorf("--redirect-uri %q would send sign-in codes unencrypted: use https", address)
		}
	}
	return nil
}

func (s Settings) checkSignIn() error {
	switch outside := s.Issuer != ""; {
	case outside && s.ClientID == "":
		return errors.New("--issuer needs --client-id, the public client registered with it")
	case outside && len(s.RedirectURIs) > 0:
		return errors.New("--redirect-uri is for one-time links: with --issuer, register the address with that issuer")
	case !outside && (s.ClientID != "" || s.Audience != "" || len(s.AllowSignUp) > 0):
		return errors.New("--client-id, --audience and --allow-signup need --issuer")
	}
	return nil
}

func (s Settings) checkExposure(listening netip.AddrPort) error {
	onNetwork := !listening.Addr().IsLoopback()
	if onNetwork && s.PublicURL == "" {
		return errors.New("--addr is open to other machines: put a TLS proxy in front and give its address as --public-url https://…, or listen on 127.0.0.1")
	}
	if isLoopback(s.site(listening).Hostname()) {
		return nil
	}
	if onNetwork && len(s.TrustedProxies) == 0 {
		return errors.New("--addr is open to other machines: name the TLS proxy with --trusted-proxy, or all visitors would share one rate limit")
	}
	if s.Issuer != "" && len(s.AllowSignUp) == 0 && s.FreeDaily > 0 && s.freeCeiling() == 0 {
		return errors.New("anyone could sign up and spend without bound: set --free-ceiling above 0, --allow-signup or --free-daily 0")
	}
	return nil
}
