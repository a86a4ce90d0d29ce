package credentials

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	// DefaultCallbackPort is the one that AC's issuer and the embedded issuer know.
	DefaultCallbackPort = 44233
	callbackPath        = "/callback"
)

const callbackPage = `<!doctype html><meta charset="utf-8"><title>Aesel</title>
<body style="margin:0;height:100vh;display:grid;place-items:center;background:#2b1a47;color:#ff8ad8;font:20px monospace">
<p>%s You can close this tab and go back to the terminal.</p>`

func callbackOrigin(port int) string { return "http://localhost:" + strconv.Itoa(port) }

// awaitCallback has the person open address, and gives what their browser brings back.
func awaitCallback(ctx context.Context, port int, state, address string, show func(address, short string)) (url.Values, error) {
	answers, shortPath := make(chan url.Values, 1), "/"+rand.Text()[:10]
	routes := http.NewServeMux()
	routes.Handle("GET "+shortPath, http.RedirectHandler(address, http.StatusFound))
	routes.HandleFunc("GET "+callbackPath, func(w http.ResponseWriter, r *http.Request) {
		answer, outcome := r.URL.Query(), "Signed in."
		if answer.Get("state") != state { // any page can send a browser here
			http.Error(w, "This is not the sign-in that the terminal is waiting for.", http.StatusBadRequest)
			return
		}
		if !answer.Has("code") {
			outcome = "The sign-in was refused."
		}
		fmt.Fprintf(w, callbackPage, outcome)
		select {
		case answers <- answer:
		default:
		}
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: requestTimeout}
	defer func() {
		// The page gets a moment to go out; a browser's spare connections are not waited for.
		ctx, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
		defer cancel()
		_ = server.Shutdown(ctx)
		server.Close()
	}()
	// A browser may take localhost to be either address, and a machine may lack the second.
	for i, host := range []string{"127.0.0.1", "::1"} {
		listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
		if err == nil {
			defer listener.Close()
			go server.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed
		} else if i == 0 {
			return nil, fmt.Errorf("the sign-in needs port %d, where another may be waiting: %w", port, err)
		}
	}
	show(address, callbackOrigin(port)+shortPath)
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
