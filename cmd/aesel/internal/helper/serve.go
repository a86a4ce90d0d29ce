package helper

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/atomicfile"
	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
)

const (
	requestTimeout = 30 * time.Second // beyond a long poll, and a check of the account
	farewell       = time.Second      // for the last answers at shutdown
)

// Connection is the content of the connection file.
type Connection struct {
	Schema int    `json:"schema"`
	URL    string `json:"url"`
	Token  string `json:"token"`
}

// Serve answers at a loopback address until ctx ends. For that long, the connection file says how to call it.
func (h *Helper) Serve(ctx context.Context, address, connectionFile string, ready func(url string)) error {
	if !isLoopback(address) {
		return fmt.Errorf("the helper listens only on loopback, as in 127.0.0.1:8776, and %q is not such an address", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w (is another helper running? --addr chooses another port)", err)
	}
	defer listener.Close()
	url := "http://" + listener.Addr().String()
	connection, _ := json.Marshal(Connection{rpc.Schema, url, h.token}) // strings always encode
	if err := atomicfile.Write(connectionFile, connection); err != nil {
		return fmt.Errorf("writing the connection file: %w", err)
	}
	defer removeUnlessReplaced(connectionFile, connection)

	server := &http.Server{Handler: h, ReadTimeout: requestTimeout, WriteTimeout: 2 * requestTimeout, MaxHeaderBytes: 16 << 10}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	ready(url)
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	h.Close()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
	defer cancel()
	_ = server.Shutdown(ctx) // whatever is still open is closed next
	return err
}

// removeUnlessReplaced leaves the file of a helper that started later.
func removeUnlessReplaced(path string, ours []byte) {
	if now, _ := os.ReadFile(path); bytes.Equal(now, ours) {
		os.Remove(path)
	}
}
