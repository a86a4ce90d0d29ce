package server

import (
	"net/http"
	"strings"
	"testing"
)

func FuzzVisitorCannotChooseItsAddress(f *testing.F) {
	f.Add("127.0.0.1")
	f.Add("192.0.2.9, [::1]:80,,")
	f.Fuzz(func(t *testing.T, written string) {
		request := &http.Request{RemoteAddr: "127.0.0.1:5000", Header: http.Header{"X-Forwarded-For": {written + ", 198.51.100.1"}}}
		if got := loopbackProxies.callerAddress(request); got != "198.51.100.1" {
			t.Errorf("the address is %q", got)
		}
	})
}

func FuzzOriginIsSafeInAPolicy(f *testing.F) {
	f.Add("HTTPS://Studio.example:443/")
	f.Add("http://[::1]:8771")
	f.Add("https://a;script-src")
	f.Fuzz(func(t *testing.T, text string) {
		origin, err := ParseOrigin("--frame-origin", text)
		if err == nil && (strings.ContainsAny(origin.String(), " ;,*'\r\n") || origin.Hostname() == "") {
			t.Errorf("%q became %q", text, origin)
		}
	})
}
