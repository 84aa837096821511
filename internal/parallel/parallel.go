// Package parallel spreads independent work over the processors.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map applies work to every item and returns the results in order. Its error is that of the
// first item that failed, so the same input always gives the same message.
func Map[T, R any](items []T, work func(T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	errs := make([]error, len(items))
	Each(items, func(i int, item T) { results[i], errs[i] = work(item) })
	return results, cmp.Or(errs...)
}

// Each applies work to every item and its index.
func Each[T any](items []T, work func(int, T)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				work(i, items[i])
			}
		})
	}
	workers.Wait()
}
