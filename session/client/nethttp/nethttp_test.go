//go:build !js

package nethttp_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/aesthetic-computer/aesel/session/client"
	"github.com/aesthetic-computer/aesel/session/client/nethttp"
)

func TestTokenFollowsARedirectOnlyWithinItsOrigin(t *testing.T) {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
			return
		}
		_, _ = io.WriteString(w, r.Header.Get("Authorization"))
	})
	site, otherPort := httptest.NewServer(handler), httptest.NewServer(handler)
	defer site.Close()
	defer otherPort.Close()
	for to, want := range map[string]string{site.URL: "Bearer secret", otherPort.URL: "", otherPort.URL + "?to=" + otherPort.URL: ""} {
		request := client.Request{Method: "GET", URL: site.URL + "?to=" + to, Header: map[string]string{"Authorization": "Bearer secret"}}
		response, err := new(nethttp.Transport).Do(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if string(got) != want {
			t.Errorf("%s got %q, want %q", to, got, want)
		}
	}
}
