// Package collector tunes the garbage collector for a short run. Importing it does that.
//
// It is a package of its own so that this happens early: the libraries' own set-up fills the first heap twice over.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstHeap is what the heap may reach before the collector first runs: about what two releases of Kubernetes take.
// Starting from nothing, it would run a dozen times on the way there.
const firstHeap = 80 << 20

func init() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(firstHeap)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
