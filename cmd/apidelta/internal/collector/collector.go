// Package collector tunes the garbage collector for a short run. Importing it does that.
//
// It is a package of its own so that this happens early: the libraries' own set-up fills the first heap twice over.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// firstHeap is what the heap may reach before the collector first runs: about what two releases of Kubernetes take.
// Starting from nothing, it would run a dozen times on the way there.
const firstHeap = 144 << 20

// In a large heap, memory matters more than time. It grows between collections by maxGrowth, or by half if that is more.
const maxGrowth = 200 << 20

func init() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(firstHeap)
	afterCollection(func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
		watchHeap()
	})
}

func watchHeap() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if size := live[0].Value.Uint64(); size > maxGrowth {
		debug.SetGCPercent(max(int(100*maxGrowth/size), 50))
	}
	afterCollection(watchHeap)
}

func afterCollection(do func()) {
	runtime.AddCleanup(new([64]byte), func(struct{}) { do() }, struct{}{})
}
