package issuer

import (
	_ "embed" // for the page
	"html/template"
	"net/http"
)

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New("page").Parse(pageSource))

// page is what a person sees when /authorize cannot send them back to their app.
type page struct {
	Problem    string
	AskForLink bool
}

func writePage(w http.ResponseWriter, status int, content page) error {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'")
	w.WriteHeader(status)
	_ = pageTemplate.Execute(w, content) // it fails only when the caller has gone
	return nil
}
