// Package piecefile reads, writes and watches a piece that the person also has open in an editor.
package piecefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/aesthetic-computer/aesel/session/piece"
)

const (
	byteOrderMark = "\ufeff"
	maxBytes      = 1 << 20 // well above the longest piece, in any encoding
	maxLinks      = 40      // links may lead in a circle
)

// Resolve gives the one path of a piece file, however it was named. The file need not exist.
func Resolve(name string) (string, error) {
	if extension := strings.ToLower(filepath.Ext(name)); extension != ".mjs" && extension != ".js" {
		return "", fmt.Errorf("%s is not a piece: its name must end in .mjs or .js", name)
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return followLinks(path, maxLinks), nil
}

// followLinks resolves as much of a path as exists, and goes on through a link to what does not.
func followLinks(path string, links int) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	dir = followLinks(dir, 0)
	target, err := os.Readlink(path)
	if err != nil || links == 0 {
		return filepath.Join(dir, filepath.Base(path))
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return followLinks(target, links-1)
}

// Slug is a file's base name, with a hyphen for whatever a slug cannot hold.
func Slug(name string) (string, error) {
	slug := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	if !piece.ValidSlug(slug) {
		slug = strings.Trim(regexp.MustCompile(`[^\w-]+`).ReplaceAllString(slug, "-"), "-")
	}
	if !piece.ValidSlug(slug) {
		return "", fmt.Errorf("%s cannot name a piece: a slug has 1 to 100 ASCII letters, digits, _ and -", filepath.Base(name))
	}
	return slug, nil
}

// Snapshot is what a file held when it was read.
type Snapshot struct {
	Path   string
	Exists bool
	Text   string // as Clean gives it

	raw  []byte
	mode fs.FileMode
}

// Clean is source with no byte-order mark, and with line feeds for line ends.
func Clean(source string) string {
	return strings.ReplaceAll(strings.TrimPrefix(source, byteOrderMark), "\r\n", "\n")
}

// Read takes a snapshot. It is no error when there is no file.
func Read(path string) (Snapshot, error) {
	info, err := os.Stat(path)
	var raw []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a file", path)
	case info.Size() > maxBytes:
		err = fmt.Errorf("%s is too large: a piece has at most %d characters", path, piece.MaxSourceLength)
	default:
		raw, err = os.ReadFile(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Snapshot{Path: path, mode: 0o644}, nil
	}
	if err != nil {
		return Snapshot{}, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return Snapshot{}, fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", path)
	}
	return Snapshot{Path: path, Exists: true, Text: Clean(string(text)), raw: raw, mode: info.Mode().Perm()}, nil
}

// encode gives source the line ends and the mark that the person's editor chose.
func (s Snapshot) encode(source string) []byte {
	source = Clean(source)
	if bytes.Contains(s.raw, []byte("\r\n")) {
		source = strings.ReplaceAll(source, "\n", "\r\n")
	}
	if bytes.HasPrefix(s.raw, []byte(byteOrderMark)) {
		source = byteOrderMark + source
	}
	return []byte(source)
}
