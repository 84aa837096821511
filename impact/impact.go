// Package impact tells which objects an upgrade from one release of an API to another breaks.
package impact

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/manifest"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// ErrNoObject is the error for an input that holds nothing to judge.
var ErrNoObject = errors.New("no Kubernetes object here: expected documents with an apiVersion and a kind")

// Upgrade judges objects, and keeps only what it finds.
type Upgrade struct {
	old, new catalog
	server   apiserver.Server
	changes  memo.Map[changeKey, *change]
	dropped  []*droppedVersion

	mu        sync.Mutex
	report    Report
	untouched []*verdict // of objects that may yet prove invalid; none once there are more than fewObjects
}

// New returns the upgrade from one release to another. Both must describe Kubernetes kinds in CRDs or OpenAPI.
func New(old, new *schema.Release) (*Upgrade, error) {
	u := &Upgrade{old: catalogOf(old, new), new: catalogOf(new, old)}
	const need = "impact needs CRDs or Kubernetes' OpenAPI on both sides"
	switch {
	case len(u.new.kinds) == 0:
		return nil, fmt.Errorf("%s serves no Kubernetes kind; %s", new.Label, need)
	case len(u.old.kinds) == 0:
		return nil, fmt.Errorf("%s serves none of the kinds of %s; %s", old.Label, new.Label, need)
	}
	u.report = Report{Version: 1, Old: old.Label, New: new.Label}
	u.report.Notices = sets.Unique(slices.Concat(old.Notices, new.Notices))
	return u, nil
}

// Report returns what has been found so far.
func (u *Upgrade) Report() *Report {
	u.validateUntouched()
	u.finishObstacles()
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
	if v.unjudged {
		summary.Unjudged++
	}
	u.recordValidity(v)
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
