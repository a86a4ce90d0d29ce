// Package web holds the built studio. The files are there only in a binary built with the "studio"
// tag, which ./build.sh sets once it has made web/dist.
package web

import "errors"

// ErrNotBuilt means that this binary was built without the studio.
var ErrNotBuilt = errors.New("the studio is not built into this binary: build it with ./build.sh")
