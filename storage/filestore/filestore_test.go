//go:build !js

package filestore_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/aesthetic-computer/aesel/storage"
	"github.com/aesthetic-computer/aesel/storage/filestore"
	"github.com/aesthetic-computer/aesel/storage/storagetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSuite(t *testing.T) {
	storagetest.Run(t, func() storage.KV { return must(filestore.Open(t.TempDir())) })
}

func TestFilesArePrivateAndStrangersIgnored(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "notebooks")
	store := must(filestore.Open(dir))
	if err := store.Set("../key", "value"); err != nil {
		t.Fatal(err)
	}
	for _, path := range append(must(filepath.Glob(filepath.Join(dir, "*"))), dir) {
		if mode := must(os.Stat(path)).Mode(); mode.Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
	for _, name := range []string{".DS_Store", ".incoming", "key (copy).kv", "notes"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if keys := must(store.Keys("")); len(keys) != 1 || keys[0] != "../key" {
		t.Errorf("keys = %q", keys)
	}
}

const processes, revisionsEach = 3, 15

func openShared(dir string) *storage.Library {
	options := storage.Options{NewID: func() string { return "shared" }}
	return storage.Open(must(filestore.Open(dir)), "account", options)
}

// TestMain lets the test binary be one of the writers of TestProcessesShareANotebook.
func TestMain(m *testing.M) {
	dir := os.Getenv("WRITER_DIR")
	if dir == "" {
		os.Exit(m.Run())
	}
	nb := must(openShared(dir).Notebook("shared"))
	for i := range revisionsEach {
		nb.AddRevision(fmt.Sprint(os.Getpid(), i), "edit", "")
		must(0, nb.Save())
	}
}

func TestProcessesShareANotebook(t *testing.T) {
	dir := t.TempDir()
	nb := openShared(dir).Create(storage.Seed{Source: "start"})
	must(0, nb.Save())
	var writers []*exec.Cmd
	for range processes {
		writer := exec.CommandContext(t.Context(), must(os.Executable()))
		writer.Env, writer.Stderr = []string{"WRITER_DIR=" + dir, "GOCOVERDIR=" + t.TempDir()}, os.Stderr
		must(0, writer.Start())
		writers = append(writers, writer)
	}
	for _, writer := range writers {
		if err := writer.Wait(); err != nil {
			t.Error(err)
		}
	}
	sources := map[string]bool{}
	for _, source := range storagetest.Take(must(openShared(dir).Notebook("shared"))).Sources {
		sources[source] = true
	}
	if want := 1 + processes*revisionsEach; len(sources) != want {
		t.Errorf("%d revisions survive, want %d", len(sources), want)
	}
}
