package piecefile

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets an editor finish: one save is several steps, with a missing or empty file between.
const settleTime = 25 * time.Millisecond

// Watch calls changed after each save, until stop. It watches the folder, since many editors save by
// putting another file in this one's place.
func Watch(path string, changed func()) (stop func(), err error) {
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		if err = watcher.Add(filepath.Dir(path)); err != nil {
			watcher.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("saves of %s cannot be watched, so they are read only before each prompt: %w", path, err)
	}
	go func() {
		var settled <-chan time.Time
		for {
			select {
			case event, open := <-watcher.Events:
				if !open {
					return
				}
				if strings.EqualFold(filepath.Base(event.Name), filepath.Base(path)) {
					settled = time.After(settleTime)
				}
			case <-watcher.Errors: //nolint:errcheck // whatever it is, a save may have been missed
				settled = time.After(settleTime)
			case <-settled:
				changed()
			}
		}
	}()
	return func() { watcher.Close() }, nil
}
