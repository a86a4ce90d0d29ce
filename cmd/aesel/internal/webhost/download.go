package webhost

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// DownloadPath names a file in dir that is not there yet.
func DownloadPath(dir, name string) string {
	name = filepath.Base(name)
	extension := filepath.Ext(name)
	path := filepath.Join(dir, name)
	for copies := 2; ; copies++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = filepath.Join(dir, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), copies, extension))
	}
}
