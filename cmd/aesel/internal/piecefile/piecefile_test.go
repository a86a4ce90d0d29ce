package piecefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "sea.mjs")
	must(t, os.WriteFile(path, []byte(text), 0o640))
	return path
}

func saveByRename(t *testing.T, path, text string) {
	must(t, os.WriteFile(path+"~", []byte(text), 0o640))
	must(t, os.Rename(path+"~", path))
}

func wantAlone(t *testing.T, path, want string) {
	t.Helper()
	text, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); string(text) != want || len(files) != 1 {
		t.Errorf("the file has %q, want %q; the folder has %v", text, want, files)
	}
}

func TestFileReadsCleanAndIsWrittenInItsOwnStyle(t *testing.T) {
	for before, after := range map[string]string{
		"é\nb\n":                            "c\nd\n",
		"\ufeffé\r\nb\r\n":                  "\ufeffc\r\nd\r\n",
		"\xff\xfe\xe9\x00\n\x00b\x00\n\x00": "c\nd\n",
	} {
		path := saved(t, before)
		file, err := Read(path)
		if err != nil || file.Text != "é\nb\n" {
			t.Fatalf("%q reads as %q, %v", before, file.Text, err)
		}
		must(t, file.Replace("c\nd\n"))
		wantAlone(t, path, after)
		if info, _ := os.Stat(path); info.Mode().Perm() != 0o640 {
			t.Errorf("the mode became %v", info.Mode())
		}
	}
}

func TestWhatIsNotAPieceIsRefusedByName(t *testing.T) {
	for path, want := range map[string]string{
		saved(t, "caf\xe9"):                       "not UTF-8",
		saved(t, strings.Repeat("a", maxBytes+1)): "too large",
		t.TempDir(): "not a file",
	} {
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Resolve("README.md"); err == nil {
		t.Error("README.md was taken for a piece")
	}
}

func TestSlugAndPath(t *testing.T) {
	for name, want := range map[string]string{"a/Sea_2.MJS": "Sea_2", "my sea (1).v2.js": "my-sea-1-v2", "海.mjs": ""} {
		if slug, err := Slug(name); slug != want || (err == nil) != (want != "") {
			t.Errorf("%s gave %q, %v", name, slug, err)
		}
	}
	path, link := saved(t, "a"), filepath.Join(t.TempDir(), "link.mjs")
	must(t, os.Symlink(path, link))
	direct, _ := Resolve(path)
	if linked, err := Resolve(link); linked != direct {
		t.Errorf("a link gave %s, %v; want %s", linked, err, direct)
	}
}

func TestReplaceLeavesALaterSave(t *testing.T) {
	for name, save := range map[string]func(path string){
		"in place":  func(path string) { must(t, os.WriteFile(path, []byte("mine"), 0o640)) },
		"by rename": func(path string) { saveByRename(t, path, "mine") },
	} {
		for _, path := range []string{saved(t, "old"), filepath.Join(t.TempDir(), "new.mjs")} {
			file, err := Read(path)
			must(t, err)
			save(path)
			if err := file.Replace("the model's"); !errors.Is(err, ErrChanged) {
				t.Errorf("after a save %s: %v", name, err)
			}
			wantAlone(t, path, "mine")
		}
	}
}

// Whenever the save falls, it is either seen by a read or still there afterwards.
func TestNoSaveIsLostToAWriteAtTheSameMoment(t *testing.T) {
	path := saved(t, "start")
	for round := range 150 {
		mine := fmt.Sprint("mine ", round)
		file, err := Read(path)
		must(t, err)
		replaced := make(chan error)
		go func() { replaced <- file.Replace("the model's") }()
		time.Sleep(time.Duration(round) * 20 * time.Microsecond)
		saveByRename(t, path, mine)
		if err := <-replaced; err != nil && !errors.Is(err, ErrChanged) {
			t.Fatal(err)
		}
		wantAlone(t, path, mine)
	}
}

func TestWatchFollowsSavesByRename(t *testing.T) {
	path, seen := saved(t, "0"), make(chan string, 100)
	stop, err := Watch(path, func() {
		file, _ := Read(path)
		seen <- file.Text
	})
	must(t, err)
	defer stop()
	for _, text := range []string{"1", "2", "3"} {
		saveByRename(t, path, text)
		for got := ""; got != text; {
			select {
			case got = <-seen:
			case <-time.After(time.Minute):
				t.Fatalf("save %s was not seen", text)
			}
		}
	}
}

func TestReadOnlyFileIsNotReplaced(t *testing.T) {
	path := saved(t, "mine")
	must(t, os.Chmod(path, 0o444))
	file, err := Read(path)
	must(t, err)
	if err := file.Replace("theirs"); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("got %v", err)
	}
	wantAlone(t, path, "mine")
}

func TestLinkToAMissingFileLeadsToWhereItWillBe(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for link, target := range map[string]string{"sea.mjs": "art/sea.mjs", "loop.mjs": "loop.mjs", "twist.mjs": "gone/../twist.mjs"} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
		if got, err := Resolve(filepath.Join(dir, link)); err != nil || got != filepath.Join(dir, target) {
			t.Errorf("%s is at %s, %v", link, got, err)
		}
	}
}
