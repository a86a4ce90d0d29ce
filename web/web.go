// Package web holds the built studio. A binary built with the "studio" tag, which ./build.sh sets once
// it has made web/dist, has the files inside it. One from "go install" builds them on first use.
package web

import "errors"

// ErrNotBuilt means that this binary was built without the studio.
var ErrNotBuilt = errors.New("the studio is not built into this binary: build it with ./build.sh")
