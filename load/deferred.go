package load

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// A new generator can change thousands of CRDs at once, and their models are several times their size. Where a
// file's CRDs differ only in their schemas, the releases get outlines, and the comparison reads the file when it
// comes to it.

// worthDeferring is the least text, on one side, for which that is done.
var worthDeferring = 16 << 20

// deferCRDs adds to both sides' outlines those of the changed files that can be compared by themselves.
func deferCRDs(old, new *side, changed []string) {
	both, _ := parallel.Map(changed, func(name string) ([2][]*schema.API, error) {
		return [2][]*schema.API{old.outline(name), new.outline(name)}, nil
	})
	listed := map[string]bool{}
	for _, name := range old.Own.Candidates {
		listed[name] = true
	}
	readers := &fileReaders{}
	for i, name := range changed {
		was, now := both[i][0], both[i][1]
		if !listed[name] || len(was) == 0 || !slices.EqualFunc(was, now, isSameInOutline) {
			continue
		}
		old.deferFile(name, was, func() *openapi.Reader { return readers.of(name) })
		new.deferFile(name, now, func() *openapi.Reader { return readers.takeOut(name) })
	}
}

// outline returns nil for a file that has none. Reading it in full will tell of any fault.
func (s *side) outline(name string) []*schema.API {
	file, err := s.tree.Read(name)
	if err != nil {
		return nil
	}
	if crds, ok := openapi.Outline(file); ok {
		return crds
	}
	return nil
}

func isSameInOutline(old, new *schema.API) bool {
	was, now := someVersion(old).CRD, someVersion(new).CRD
	return was.Manifest == now.Manifest && was.Conversion == now.Conversion && was.Installed == now.Installed &&
		slices.Equal(was.StoredVersions, now.StoredVersions) && maps.EqualFunc(old.Variant, new.Variant, slices.Equal)
}

func (s *side) deferFile(name string, outline []*schema.API, reader func() *openapi.Reader) {
	s.outlines.crds[name] = outline
	if s.release.Deferred == nil {
		s.release.Deferred = map[string]func() ([]*schema.API, error){}
	}
	s.release.Deferred[name] = func() ([]*schema.API, error) {
		apis, err := reader().Read(s.FS, name)
		return apis, s.explain(err)
	}
}

// fileReaders lets the two versions of a file share a reader, and so their equal parts, for as long as it takes
// to read the old one and then the new. The Loader's own reader would keep all that it reads.
type fileReaders struct {
	byName memo.Map[string, *openapi.Reader]
}

func (f *fileReaders) of(name string) *openapi.Reader {
	reader, _ := f.byName.Do(name, func() (*openapi.Reader, error) { return &openapi.Reader{}, nil })
	return reader
}

func (f *fileReaders) takeOut(name string) *openapi.Reader {
	defer f.byName.Forget(name)
	return f.of(name)
}
