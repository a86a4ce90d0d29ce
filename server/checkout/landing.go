package checkout

import (
	"fmt"
	"net/http"

	"github.com/aesthetic-computer/aesel/server/api"
)

const landingPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%[1]s · Aesel</title>
<style>
body { margin: 0; min-height: 100vh; display: grid; place-items: center; background: #1d1033; color: #f4ecff; font: 18px/1.5 system-ui, sans-serif }
main { max-width: 28rem; padding: 1.5rem }
a { color: #ff9ecb }
</style>
<main><h1>%[1]s</h1><p>%[2]s</p><p><a href="/">Back to the studio</a></p></main>
`

// serveLanding is where Stripe sends the buyer. Anyone can open it, so it grants nothing.
func serveLanding(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	title, text := "Checkout closed", "If you left without paying, nothing was charged."
	if r.URL.Query().Get("result") == "success" {
		title, text = "Thank you", "Your braincells arrive as soon as Stripe confirms the payment. You can close this tab."
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	fmt.Fprintf(w, landingPage, title, text)
	return nil
}
