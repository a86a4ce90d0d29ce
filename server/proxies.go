package server

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// proxies are the networks whose word on a caller's address is believed.
type proxies []netip.Prefix

var loopbackProxies = proxies{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}

func parseProxies(entries []string) (proxies, error) {
	var networks proxies
	for _, entry := range entries {
		network, err := netip.ParsePrefix(entry)
		if address, addressErr := netip.ParseAddr(entry); addressErr == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--trusted-proxy %q must be an address or a network such as 10.0.0.0/8", entry)
		}
		if network.Bits() == 0 {
			return nil, fmt.Errorf("--trusted-proxy %q would let any caller choose its own address: name only the proxies", entry)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

func (p proxies) trust(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(address) })
}

// callerAddress walks X-Forwarded-For from the right, and stops at the first hop that is not a
// trusted proxy: all that lies left of it is the caller's own writing.
func (p proxies) callerAddress(r *http.Request) string {
	address := parseHop(r.RemoteAddr)
	if p.trust(address) {
		for _, text := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
			hop := parseHop(strings.TrimSpace(text))
			if !hop.IsValid() || !p.trust(address) {
				break
			}
			address = hop
		}
	}
	if address.Is6() { // one subscriber commonly holds a whole /64
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

func parseHop(text string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	address, _ := netip.ParseAddr(text)
	return address.Unmap()
}
