package piecefile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/atomicfile"
)

const ownerWrites = 0o200

// ErrChanged means that the file was saved after the snapshot, and has been left as it was saved.
var ErrChanged = errors.New("the file has been saved meanwhile")

// Replace writes source in place of the snapshot, and of nothing newer.
//
// Looking and then renaming would lose a save that fell between the two. So the file is first moved out
// of an editor's reach and looked at there, and its place is filled only if it is still empty.
func (s Snapshot) Replace(source string) error {
	if s.mode&ownerWrites == 0 { // a rename would not notice
		return errors.New("it is read-only")
	}
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o755); err != nil {
		return err
	}
	staged, err := atomicfile.Stage(s.Path, s.encode(source), s.mode)
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	if !s.Exists {
		return moveIfFree(staged, s.Path)
	}
	aside := staged + ".old"
	if err := os.Rename(s.Path, aside); errors.Is(err, fs.ErrNotExist) {
		return ErrChanged
	} else if err != nil {
		return err
	}
	if err = s.requireSame(aside); err == nil {
		err = moveIfFree(staged, s.Path)
	}
	if err != nil {
		if undone := moveIfFree(aside, s.Path); undone != nil && !errors.Is(undone, ErrChanged) {
			return undone // it names the place where the file now is
		}
	}
	_ = atomicfile.Remove(aside) // litter at worst
	return err
}

func (s Snapshot) requireSame(path string) error {
	raw, err := os.ReadFile(path)
	if err == nil && !bytes.Equal(raw, s.raw) {
		return ErrChanged
	}
	return err
}

// moveIfFree may leave the old name behind.
func moveIfFree(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	if _, err := os.Lstat(to); err == nil {
		return ErrChanged
	}
	return os.Rename(from, to) // a file system with no hard links
}
