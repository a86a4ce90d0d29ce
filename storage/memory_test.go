package storage_test

import (
	"testing"

	"github.com/aesthetic-computer/aesel/storage"
	"github.com/aesthetic-computer/aesel/storage/storagetest"
)

func TestMemory(t *testing.T) {
	storagetest.Run(t, func() storage.KV { return storage.NewMemory() })
}
