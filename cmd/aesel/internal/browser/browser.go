// Package browser opens an address for the person, without letting the browser write to their terminal.
package browser

import (
	"sync"

	"github.com/pkg/browser"
)

var silence = sync.OnceFunc(func() { browser.Stdout, browser.Stderr = nil, nil })

// Open does not wait, and does not say whether it worked: callers show the address as well.
func Open(address string) {
	silence()
	go browser.OpenURL(address) //nolint:errcheck // see above
}
