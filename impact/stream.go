package impact

import (
	"cmp"
	"io"
	"runtime"
	"sync"

	"github.com/apidelta/apidelta/internal/manifest"
)

// eachObject parses and visits on every processor, and holds only a few parts of the streams at a time.
// Its error is that of the first part that failed, so the same input always gives the same message.
func eachObject(streams Streams, visit func(manifest.Object) error) error {
	type job struct {
		part   manifest.Part
		result chan error
	}
	processors := runtime.GOMAXPROCS(0)
	jobs, inOrder := make(chan job, 4*processors), make(chan job, 8*processors)
	var firstErr error
	var running sync.WaitGroup
	for range processors {
		running.Go(func() {
			for j := range jobs {
				j.result <- visitPart(j.part, visit)
			}
		})
	}
	running.Go(func() {
		for j := range inOrder {
			firstErr = cmp.Or(firstErr, <-j.result)
		}
	})
	var splitter manifest.Splitter
	err := streams(func(name string, stream io.Reader) error {
		return splitter.Split(name, stream, func(part manifest.Part) {
			j := job{part, make(chan error, 1)}
			inOrder <- j
			jobs <- j
		})
	})
	close(jobs)
	close(inOrder)
	running.Wait()
	return cmp.Or(firstErr, err)
}

func visitPart(part manifest.Part, visit func(manifest.Object) error) error {
	objects, err := part.Objects()
	for i := 0; i < len(objects) && err == nil; i++ {
		err = visit(objects[i])
	}
	return err
}
