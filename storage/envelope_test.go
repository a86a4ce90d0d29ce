package storage

import (
	"errors"
	"testing"
)

func TestUnsealStopsAtItsLimit(t *testing.T) {
	bomb := seal(make([]byte, 1<<20))
	if payload, err := unseal(bomb, 1<<20); err != nil || len(payload) != 1<<20 {
		t.Errorf("at the limit: %d bytes, %v", len(payload), err)
	}
	if payload, err := unseal(bomb, 1<<20-1); !errors.Is(err, errTooLarge) || payload != nil {
		t.Errorf("past the limit: %d bytes, %v", len(payload), err)
	}
}
