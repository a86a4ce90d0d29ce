package server

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

// Hosts go into policy headers, where a wildcard or a semicolon would mean something.
var hostForm = regexp.MustCompile(`^[a-z0-9._:\[\]-]+$`)

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

func parseSecureURL(flag, text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || defaultPorts[parsed.Scheme] == "" || !hostForm.MatchString(strings.ToLower(parsed.Host)) || parsed.Hostname() == "" || parsed.User != nil {
		return nil, fmt.Errorf("%s %q must be an address such as https://example.org", flag, text)
	}
	parsed.Host = strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPorts[parsed.Scheme])
	if parsed.Scheme == "http" && !isLoopback(parsed.Hostname()) {
		return nil, fmt.Errorf("%s %q is not encrypted: use https", flag, text)
	}
	return parsed, nil
}

// ParseOrigin reads the value of a flag as browsers would write the origin. Only loopback may be plain http.
func ParseOrigin(flag, text string) (*url.URL, error) {
	parsed, err := parseSecureURL(flag, text)
	if err != nil {
		return nil, err
	}
	if strings.Trim(parsed.Path, "/") != "" || parsed.RawQuery != "" || parsed.Fragment != "" {
		return nil, fmt.Errorf("%s %q must have no path: only the scheme, the host and any port", flag, text)
	}
	return originOf(parsed), nil
}

func originOf(address *url.URL) *url.URL { return &url.URL{Scheme: address.Scheme, Host: address.Host} }

// origins reduces checked addresses to their origins.
func origins(addresses ...string) (list []string) {
	for _, address := range addresses {
		if parsed, err := parseSecureURL("", address); err == nil {
			list = append(list, originOf(parsed).String())
		}
	}
	return list
}

// site is the server's one origin. The settings have been checked.
func (s Settings) site(listening netip.AddrPort) *url.URL {
	if public, err := ParseOrigin("", s.PublicURL); err == nil {
		return public
	}
	return &url.URL{Scheme: "http", Host: strings.TrimSuffix(listening.String(), defaultPorts["http"])}
}

func isLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}
