// Package impact tells which objects an upgrade from one release of an API to another breaks.
package impact

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/manifest"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// ErrNoObject is the error for an input that holds nothing to judge.
var ErrNoObject = errors.New("no Kubernetes object here: expected documents with an apiVersion and a kind")

// Upgrade judges objects, and keeps only what it finds.
type Upgrade struct {
	old, new catalog
	server   apiserver.Server
	changes  memo.Map[kindID, *change]

	mu     sync.Mutex
	report Report
}

// New returns the upgrade from one release to another. Both must describe Kubernetes kinds in CRDs or OpenAPI.
func New(old, new *schema.Release) (*Upgrade, error) {
	u := &Upgrade{old: catalogOf(old, new), new: catalogOf(new, old)}
	if len(u.old.kinds) == 0 || len(u.new.kinds) == 0 {
		empty := old
		if len(u.old.kinds) > 0 {
			empty = new
		}
		return nil, fmt.Errorf("%s serves no Kubernetes kind; impact needs CRDs or Kubernetes' OpenAPI", empty.Label)
	}
	u.report = Report{Version: 1, Old: old.Label, New: new.Label}
	for _, notice := range slices.Concat(old.Notices, new.Notices) {
		if !slices.Contains(u.report.Notices, notice) {
			u.report.Notices = append(u.report.Notices, notice)
		}
	}
	return u, nil
}

// Report returns what has been found so far.
func (u *Upgrade) Report() *Report {
	slices.SortFunc(u.report.Findings, (*Finding).compare)
	return &u.report
}

// Streams hands some streams of manifests, in YAML or JSON, to read. It stops at read's first error, and returns it.
type Streams func(read func(name string, stream io.Reader) error) error

// Read judges the objects in some streams. It returns ErrNoObject if all of them together hold none.
func (u *Upgrade) Read(streams Streams) error {
	before := u.report.Summary.Objects
	if err := eachObject(streams, u.judgeManifest); err != nil {
		return err
	}
	if u.report.Summary.Objects == before {
		return ErrNoObject
	}
	return nil
}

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

func (u *Upgrade) judgeManifest(object manifest.Object) error {
	v, err := u.judge(object)
	if err == nil {
		u.record(v)
	}
	return err
}

// record counts one object.
func (u *Upgrade) record(v *verdict) {
	u.mu.Lock()
	defer u.mu.Unlock()
	summary := &u.report.Summary
	summary.Objects++
	if v.unknown {
		if summary.UnknownKinds == nil {
			summary.UnknownKinds = map[string]int{}
		}
		summary.Unknown++
		summary.UnknownKinds[v.object.APIVersion+" "+v.object.Kind]++
	}
	if v.alreadyInvalid {
		summary.AlreadyInvalid++
	}
	if slices.ContainsFunc(v.findings, func(f *Finding) bool { return f.Outcome.Breaks() }) {
		summary.Broken++
	}
	for _, outcome := range Outcomes {
		if slices.ContainsFunc(v.findings, func(f *Finding) bool { return f.Outcome == outcome }) {
			*summary.Count(outcome)++
		}
	}
	u.report.Findings = append(u.report.Findings, v.findings...)
}
