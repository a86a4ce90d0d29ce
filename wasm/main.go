//go:build js && wasm

// Command wasm is the session core for JavaScript hosts. It binds sessions to fetch, Web Storage,
// Web Locks and a preview; web/src/core is its other half.
package main

import (
	"os"

	"github.com/hack-pad/safejs"
)

// buildID is set by the build. The JavaScript refuses a core with another.
var buildID string

func main() {
	if err := export(); err != nil {
		panic(err)
	}
	select {}
}

// export hands the core's entry points to the function that the loader named. They are shared by all
// sessions, so a session leaves no callback behind.
func export() error {
	entryPoints := map[string]any{"buildID": buildID}
	for name, call := range map[string]func(arguments) any{"open": open, "read": read, "run": run} {
		function, err := safejs.FuncOf(func(_ safejs.Value, values []safejs.Value) any { return call(values) })
		if err != nil {
			return err
		}
		entryPoints[name] = safejs.Unsafe(function.Value())
	}
	_, err := safejs.Global().Call(os.Getenv("AESEL_RECEIVER"), entryPoints)
	return err
}
