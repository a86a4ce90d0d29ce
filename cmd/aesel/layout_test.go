package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const modulePrefix = "github.com/aesthetic-computer/aesel/"

// sourcePackage is one folder's Go files for every platform, tests left out.
type sourcePackage struct {
	imports     []string
	docComments int
}

func readPackages(t *testing.T) map[string]*sourcePackage {
	t.Helper()
	const root = "../.."
	packages := map[string]*sourcePackage{}
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{"node_modules", "testdata", ".git"}, entry.Name()) {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		dir := path.Dir(strings.TrimPrefix(filepath.ToSlash(name), root+"/"))
		if packages[dir] == nil {
			packages[dir] = &sourcePackage{}
		}
		if file.Doc != nil {
			packages[dir].docComments++
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			packages[dir].imports = append(packages[dir].imports, imported)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

// reach lists what a package imports, itself or by way of this module's other packages.
func reach(packages map[string]*sourcePackage, dir string) (reached []string) {
	for queue := slices.Clone(packages[dir].imports); len(queue) > 0; queue = queue[1:] {
		if slices.Contains(reached, queue[0]) {
			continue
		}
		reached = append(reached, queue[0])
		if inner, ours := strings.CutPrefix(queue[0], modulePrefix); ours {
			queue = append(queue, packages[inner].imports...)
		}
	}
	return reached
}

func topOf(dir string) string {
	top, _, _ := strings.Cut(dir, "/")
	return top
}

func TestImportsFollowTheLayout(t *testing.T) {
	// The server may use only those packages of session that lead to neither preview nor storage.
	allowed := map[string][]string{
		"preview": {},
		"storage": {},
		"web":     {},
		"session": {"preview", "storage"},
		"wasm":    {"preview", "storage", "session"},
		"server":  {"session"},
		"cmd":     {"preview", "storage", "session", "server", "web"},
	}
	packages := readPackages(t)
	for dir := range packages {
		others, known := allowed[topOf(dir)]
		if !known {
			t.Errorf("%s is outside the layout", dir)
		}
		for _, imported := range reach(packages, dir) {
			inner, ours := strings.CutPrefix(imported, modulePrefix)
			if ours && topOf(inner) != topOf(dir) && !slices.Contains(others, topOf(inner)) {
				t.Errorf("%s depends on %s", dir, inner)
			}
		}
	}
}

func TestCoreLeavesOutLargeLibraries(t *testing.T) {
	for _, imported := range reach(readPackages(t), "wasm") {
		if imported == "net/http" || strings.Contains(imported, "golang-jwt") {
			t.Errorf("the core imports %s, which would add a quarter or more to its download", imported)
		}
	}
}

func TestEachPackageHasOneDocComment(t *testing.T) {
	for dir, source := range readPackages(t) {
		if source.docComments != 1 {
			t.Errorf("%s has %d doc comments", dir, source.docComments)
		}
	}
}
