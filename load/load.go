// Package load finds the schema files of a source and reads them into a release.
package load

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/apidelta/apidelta/internal/kustomize"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/proto"
	"github.com/apidelta/apidelta/schema"
)

// ErrNoSchema is the error for a folder in which nothing was found.
var ErrNoSchema = errors.New("no schema found: expected OpenAPI documents, CRDs, .proto files or Go types")

// Source is a file or folder to load.
type Source struct {
	FS    fs.FS    // all that references, imports and symbolic links may reach
	Path  string   // the file or folder in FS; empty for all of it
	Label string   // names the source in reports and errors
	Side  string   // such as "old", for errors
	Root  string   // see schema.Release
	Files []string // if set, only those of these files that exist are read, and none need hold a schema
	Minor int      // NN of Kubernetes 1.NN, where the caller knows it
	Globs *Globs   // if set, these take the place of the Loader's
	Live  bool     // the files are those of a cluster

	// MayBeEmpty makes a folder with no schema a release with no APIs, where it would be ErrNoSchema.
	MayBeEmpty bool

	// Consulted marks a source that is only looked up in, as the last release is. It has no say
	// in whether a file is the same on all sides.
	Consulted bool

	// BothSides marks a source that is compared with itself, so that none of its files differ.
	BothSides bool
}

// Loader loads sources, and parses only once a file that they share.
// The zero value is ready for use, also from several goroutines.
type Loader struct {
	// Include and Exclude narrow a source that is a folder. Globs gives their form.
	Include, Exclude []string

	// OnlyChanges lets it leave out the fields of what is the same in all sources, and that no difference
	// concerns. Such releases can be compared with each other, and serve for little else.
	OnlyChanges bool

	// Progress, if set, is called after each source, perhaps from several goroutines.
	Progress func()

	OpenAPI openapi.Reader
	Proto   proto.Reader

	charts    memo.Map[uint64, renderedChart] // by their digests
	kustomize kustomize.Builder
}

// Load returns a release for each source, of which the oldest comes first.
//
// What is the same in all sources never stops it, and what differs is never passed over: a file that
// cannot be read gives a notice in the one case, and an *UnreadError in the other.
func (l *Loader) Load(sources ...Source) ([]*schema.Release, error) {
	all, err := parallel.Map(sources, l.open)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	l.read(all)
	if err := checkFaults(all); err != nil {
		return nil, err
	}
	noteIdleGlobs(all)
	noteNewlyLeftOut(all)
	noteSubmodules(all)
	narrowClusters(all)
	releases := make([]*schema.Release, len(all))
	for i, s := range all {
		if s.Files == nil && s.own.isEmpty() {
			if !s.MayBeEmpty {
				return nil, s.explain(ErrNoSchema)
			}
			s.release.APIs = nil
		}
		releases[i] = s.release
	}
	return releases, nil
}

// read fills in each side's release.
func (l *Loader) read(all []*side) {
	skipPastReleases(all)
	known := common{l.outlineUnchanged(all), topKustomizations(all)}
	forEach(all, func(s *side) {
		s.fixtures = l.scan(s, s.Fixtures, known)
		s.own = l.scan(s, s.Own, known)
		if l.Progress != nil {
			l.Progress()
		}
	})
	// The oldest side decides, or deleting an API would promote its examples in its place.
	oldest := slices.IndexFunc(all, func(s *side) bool { return !s.MayBeEmpty || !s.own.isEmpty() })
	if oldest < 0 || !all[oldest].own.hasAPI() {
		forEach(all, func(s *side) {
			s.fixtures = &reading{}
			s.own = l.scan(s, s.Own.with(s.Fixtures), known)
		})
	}
	findBundlesOfOne(all)
	keepEmptiedInstalls(all)
	l.readGo(all)
	l.readUnits(all, func(s *side) *reading { return s.fixtures })
	l.readUnits(all, func(s *side) *reading { return s.own })
	forEach(all, (*side).assemble)
	addGoSurface(all)
}

func forEach(all []*side, work func(*side)) {
	parallel.Each(all, func(_ int, s *side) { work(s) })
}

// newestOf returns the last side that is compared.
func newestOf(all []*side) *side {
	for _, s := range slices.Backward(all) {
		if !s.Consulted {
			return s
		}
	}
	return all[0]
}
