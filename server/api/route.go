// Package api is what every part of the server shares: how a route is declared, who is calling,
// and how bodies and errors travel.
package api

import "net/http"

// Caller is the account behind a request. It is zero on a Public route.
type Caller struct {
	Account string // the issuer's subject; it outlives any rename
	Handle  string // without the @; empty until one is claimed
}

// Access is what a route demands of its caller.
type Access int

// The zero value is the strictest, so a route that forgets to say is closed.
const (
	WithHandle Access = iota
	SignedIn
	Public
)

// Authenticate checks a request's bearer token. It serves routes that are only sometimes signed in.
type Authenticate func(r *http.Request, need Access) (Caller, error)

// Route is one endpoint. The server checks Access, then calls Serve and writes any error it returns.
type Route struct {
	Pattern string // as for http.ServeMux, with a method
	Access  Access
	Errors  ErrorShape
	Serve   func(w http.ResponseWriter, r *http.Request, caller Caller) error
}
