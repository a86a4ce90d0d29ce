package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/relay/relaytest"
	"github.com/aesthetic-computer/aesel/server/tariff"
	"github.com/aesthetic-computer/aesel/session/messages"
)

var (
	// A reply is these, with deltas between them: five events and the deltas.
	opening = []string{messages.StartEvent(tariff.DefaultModel, 5000),
		messages.FormatEvent("content_block_start", `"index":0,"content_block":{"type":"text","text":""}`)}
	delta   = messages.FormatEvent("content_block_delta", `"index":0,"delta":{"type":"text_delta","text":"ink(\"pink\").box(x);\n"}`)
	closing = []string{messages.FormatEvent("content_block_stop", `"index":0`),
		messages.EndEvents("end_turn", `{"output_tokens":1000,"cost":0.001}`)}
)

// requestOf is a conversation of about that many kilobytes, half of it a system prompt.
func requestOf(kilobytes int) []byte {
	paragraph := strings.Repeat("ink(\"pink\").circle(x, y, radius); // a sun rises\n", 19)
	request := messages.Request{Model: tariff.DefaultModel, MaxTokens: 8192,
		System: []messages.Block{messages.Text(strings.Repeat(paragraph, kilobytes/2)).Cached()}}
	for i := range kilobytes/2 | 1 {
		request.Messages = append(request.Messages, messages.Message{
			Role: []string{"user", "assistant"}[i%2], Content: []messages.Block{messages.Text(paragraph[:880])}})
	}
	body, _ := json.Marshal(request)
	return append([]byte(`{"stream":true,`), body[1:]...)
}

// startProvider sends each event in a write of its own, as a model does. It keeps no request.
func startProvider(b *testing.B, sendDeltas func(*relaytest.Call)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.Copy(io.Discard, r.Body); err != nil || r.Method != http.MethodPost {
			return
		}
		call := &relaytest.Call{Request: r, W: w}
		call.Send(opening...)
		sendDeltas(call)
		call.Send(closing...)
	}))
	b.Cleanup(server.Close)
	return server.URL
}

var transport = &http.Transport{MaxIdleConnsPerHost: 256}

// stream makes one request and returns how many deltas came. A reply with no end is an error.
func (s *side) stream(ctx context.Context, client int, body []byte, firstByte func()) (deltas int, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header = s.headers(client)
	request.Header.Set("Content-Type", "application/json")
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		refusal, _ := io.ReadAll(response.Body)
		return 0, fmt.Errorf("%s answered %d: %s", s.name, response.StatusCode, refusal)
	}
	stopped := false
	for splitter := messages.NewSplitter(response.Body); ; firstByte = nil {
		batch, err := splitter.Next()
		if stopped && errors.Is(err, io.EOF) {
			return deltas, nil
		} else if err != nil {
			return deltas, fmt.Errorf("%s cut a stream short: %w", s.name, err)
		}
		if firstByte != nil {
			firstByte()
		}
		deltas += strings.Count(batch, "text_delta")
		stopped = stopped || strings.Contains(batch, "message_stop")
	}
}

// cpu is the processor time that a side's own process has used.
func (s *side) cpu(b *testing.B) time.Duration {
	const tick, userTime, systemTime = 10 * time.Millisecond, 11, 12 // fields after the name in proc(5)
	_, rest, _ := strings.Cut(s.procFile(b, "stat"), ") ")
	fields := strings.Fields(rest)
	user, _ := strconv.Atoi(fields[userTime])
	system, _ := strconv.Atoi(fields[systemTime])
	return time.Duration(user+system) * tick
}

// memoryKB reads a line such as VmRSS of a side's process.
func (s *side) memoryKB(b *testing.B, name string) (kilobytes float64) {
	_, rest, _ := strings.Cut(s.procFile(b, "status"), name+":")
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		b.Fatal(err)
	}
	return kilobytes
}

func (s *side) procFile(b *testing.B, name string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.process.Command.Process.Pid, name))
	if err != nil {
		b.Fatal(err)
	}
	return string(text)
}
