package credentials

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// parseSite gives one spelling of an origin, so that its sign-in and notebooks are found again.
func parseSite(text string) (string, error) {
	site, err := parseAddress(strings.ToLower(text))
	if err != nil {
		return "", fmt.Errorf("the site %w", err)
	}
	if strings.Trim(site.Path, "/") != "" {
		return "", fmt.Errorf("the site %q must be an origin with no path, such as https://example.org", text)
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[site.Scheme]
	return site.Scheme + "://" + strings.TrimSuffix(site.Host, usualPort), nil
}

// parseAddress refuses an address that a token could not reach unseen. With no scheme, it takes https,
// or http on loopback.
func parseAddress(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	bare, full := !strings.Contains(text, "://"), text
	if bare {
		full = "https://" + text
	}
	address, err := url.Parse(full)
	if err != nil || address.Hostname() == "" || address.User != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%q is not a web address, such as https://example.org", text)
	}
	ip, _ := netip.ParseAddr(address.Hostname())
	loopback := ip.IsLoopback() || address.Hostname() == "localhost"
	if bare && loopback {
		address.Scheme = "http"
	}
	if address.Scheme == "http" && !loopback {
		return nil, fmt.Errorf("%q must use https, or a sign-in would cross the network in the clear", text)
	}
	return address, nil
}

// folderName keeps origins apart in characters that every file system takes.
func folderName(site string) string {
	return url.QueryEscape(strings.NewReplacer("://", "_", ":", "~").Replace(site))
}
