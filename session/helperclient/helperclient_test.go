package helperclient

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// The tests with a working helper are beside that helper. These are for one that misbehaves.

// answering gives each method a fixed answer, and never answers any other.
func answering(answers map[string]string, calls map[string]int) *Client {
	var mu sync.Mutex
	return New(func(ctx context.Context, method string, _ any) (json.RawMessage, error) {
		mu.Lock()
		calls[method]++
		mu.Unlock()
		if answer, known := answers[method]; known && ctx.Err() == nil {
			return json.RawMessage(answer), nil
		}
		<-ctx.Done()
		return nil, ctx.Err()
	})
}

func TestCapabilitiesOfAnotherVersionAreRefused(t *testing.T) {
	for _, answer := range []string{`{"schema":2,"providers":[{"id":"claude","available":true}]}`, `<html>`} {
		_, err := answering(map[string]string{"capabilities": answer}, map[string]int{}).Providers(t.Context())
		if !problem.Is(err, "bad_answer") {
			t.Errorf("%s: %v", answer, err)
		}
	}
}

func TestStoppingDoesNotWaitForEverOnAHelperThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, stop)
		began, calls := time.Now(), map[string]int{}
		err := answering(map[string]string{"configure": "{}", "turn": "{}"}, calls).Provider("claude").Run(ctx, provider.Turn{}, nil)
		synctest.Wait()
		if waited := time.Since(began); !errors.Is(err, context.Canceled) || waited > time.Second+stopWait || calls["interrupt"] != 1 {
			t.Errorf("%v after %v and the calls %v", err, waited, calls)
		}
	})
}

func TestAHelperThatAnswersAtOnceIsNotFlooded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		calls := map[string]int{}
		answers := map[string]string{"configure": "{}", "turn": "{}", "interrupt": "{}", "events": `{"operation":{"status":"running"}}`}
		err := answering(answers, calls).Provider("claude").Run(ctx, provider.Turn{}, nil)
		synctest.Wait()
		if most := int((time.Second+stopWait)/pollWait) + 1; err == nil || calls["events"] > most {
			t.Errorf("%v after the calls %v", err, calls)
		}
	})
}
