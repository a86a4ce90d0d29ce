package accounts_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/aesthetic-computer/aesel/server/accounts"
	"github.com/aesthetic-computer/aesel/server/api"
	"github.com/aesthetic-computer/aesel/server/database/databasetest"
)

func TestAThirdExportWaitsItsTurn(t *testing.T) {
	all := accounts.New(databasetest.SQLite(t), time.Now)
	ada, err := all.Vouch(t.Context(), "ada")
	if err != nil {
		t.Fatal(err)
	}
	begun, finish := make(chan struct{}, 4), make(chan struct{})
	route := all.Routes(accounts.Data{Name: "slow", Export: func(ctx context.Context, _ string) (any, error) {
		begun <- struct{}{}
		select {
		case <-finish:
		case <-ctx.Done():
		}
		return nil, nil
	}})[1]
	export := func(ctx context.Context) error {
		return route.Serve(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, "GET", "/", nil), api.Caller{Account: ada.Subject})
	}

	var running sync.WaitGroup
	for range 2 {
		running.Go(func() { _ = export(t.Context()) })
		<-begun
	}
	impatient, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := export(impatient); !errors.Is(err, context.DeadlineExceeded) || len(begun) > 0 {
		t.Errorf("it ran beside two others: %v", err)
	}
	close(finish)
	running.Wait()
	if err := export(t.Context()); err != nil {
		t.Error(err)
	}
}
