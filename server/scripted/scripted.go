// Package scripted is the example model that answers when no real one is connected. It picks a
// ready-made piece by the prompt's words, and can change its colours, speed and size.
package scripted

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/aesthetic-computer/aesel/session/messages"
)

const (
	// ID is the model's name in the tariff and the statement.
	ID = "aesel/scripted"
	// Pace is a pause between deltas that is pleasant to watch.
	Pace = 20 * time.Millisecond

	bytesPerToken   = 4
	textDeltaLength = 8
	codeDeltaLength = 48
)

// Model answers Messages requests in this process, as an http.RoundTripper.
type Model struct {
	Pace time.Duration
}

// RoundTrip streams the reply to one request.
func (m Model) RoundTrip(request *http.Request) (*http.Response, error) {
	defer request.Body.Close()
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, fmt.Errorf("reading the request: %w", err)
	}
	blocks, inputTokens := respond(readConversation(string(body))), len(body)/bytesPerToken
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(m.play(request.Context(), writer, inputTokens, blocks)) }()
	return &http.Response{
		StatusCode: http.StatusOK,
		Header:     http.Header{"Content-Type": {"text/event-stream"}},
		Body:       reader,
	}, nil
}

func (m Model) play(ctx context.Context, w io.Writer, inputTokens int, blocks []messages.Block) error {
	if _, err := io.WriteString(w, messages.StartEvent(ID, inputTokens)); err != nil {
		return err
	}
	stopReason, outputBytes := "end_turn", 0
	for index, block := range blocks {
		deltaLength := textDeltaLength
		if block.Type == "tool_use" {
			stopReason, deltaLength = "tool_use", codeDeltaLength
		}
		outputBytes += len(block.Text) + len(block.Input)
		for event := range messages.BlockEvents(index, block, deltaLength) {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(m.Pace):
			}
			if _, err := io.WriteString(w, event); err != nil {
				return err
			}
		}
	}
	usage := fmt.Sprintf(`{"output_tokens":%d}`, outputBytes/bytesPerToken)
	_, err := io.WriteString(w, messages.EndEvents(stopReason, usage))
	return err
}
