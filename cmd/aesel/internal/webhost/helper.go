package webhost

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/helper"
	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
)

// helperClient uses no proxy and follows no redirect, so the token goes only where the file says.
var helperClient = &http.Client{
	Timeout:       time.Minute,
	Transport:     &http.Transport{},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// CallHelper answers `aeselHost` with the helper's own answer. The connection file is read each time,
// as a helper that starts again has another token.
func CallHelper(ctx context.Context, connectionFile string, call json.RawMessage) any {
	answer, err := callHelper(ctx, connectionFile, call)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("it is not running")
	}
	if err != nil {
		return map[string]string{
			"code": "helper_unavailable", "error": fmt.Sprintf(`The helper cannot be reached (%v). Start it with "aesel helper".`, err),
		}
	}
	return answer
}

func callHelper(ctx context.Context, connectionFile string, call []byte) (answer json.RawMessage, err error) {
	text, err := os.ReadFile(connectionFile)
	if err != nil {
		return nil, err
	}
	var connection helper.Connection
	if json.Unmarshal(text, &connection) != nil || connection.Schema != rpc.Schema {
		return nil, fmt.Errorf("%s is not a connection file of version %d", connectionFile, rpc.Schema)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(connection.URL, "/rpc")+"/rpc", bytes.NewReader(call))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+connection.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := helperClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusBadRequest {
		return nil, fmt.Errorf("it answered with status %d", response.StatusCode)
	}
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer, err
}
