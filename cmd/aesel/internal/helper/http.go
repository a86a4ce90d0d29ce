package helper

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
	"github.com/aesthetic-computer/aesel/session/problem"
)

const maxRequestBytes = 2 << 20

func (h *Helper) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h.admit(r); err != nil {
		refuse(w, http.StatusUnauthorized, err)
		return
	}
	// A host may take the connection file's url for the whole address.
	if r.Method != http.MethodPost || (r.URL.Path != "/rpc" && r.URL.Path != "/") {
		refuse(w, http.StatusNotFound, problem.New("not_found", "The helper answers POST /rpc only."))
		return
	}
	method, params, err := readCall(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	var result any
	if err == nil {
		result, err = h.dispatch(r.Context(), method, params)
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, err)
		return
	}
	respond(w, http.StatusOK, map[string]any{"result": result})
}

// admit keeps out web pages, even one that has the token or has pointed its own name at this machine.
func (h *Helper) admit(r *http.Request) error {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case r.Header["Origin"] != nil:
		return problem.New("unauthorized", "The helper refuses any request that has an Origin header.")
	case !isLoopback(r.Host) || !isLoopback(r.RemoteAddr):
		return problem.New("unauthorized", "The helper answers only at a loopback address.")
	case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), []byte(h.token)) != 1:
		return problem.New("unauthorized", "The helper's token is missing or old. Read its connection file again.")
	}
	return nil
}

func isLoopback(hostAndPort string) bool {
	host, _, _ := net.SplitHostPort(hostAndPort)
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}

func readCall(body io.Reader) (string, rpc.Params, error) {
	var call struct {
		Method string
		Params rpc.Params
	}
	data, err := io.ReadAll(body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return "", call.Params, problem.New("too_large", "A call is at most %d MiB.", maxRequestBytes>>20)
	}
	if err == nil {
		err = json.Unmarshal(data, &call)
	}
	if err != nil {
		return "", call.Params, badCall("A call is JSON, {method, params}: %.200s.", err)
	}
	return call.Method, call.Params, nil
}

func refuse(w http.ResponseWriter, status int, err error) {
	cause := problem.Of(err)
	respond(w, status, map[string]any{"error": cause.Message, "code": cause.Code})
}

func respond(w http.ResponseWriter, status int, body map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller has hung up
}
