package load

import (
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/proto"
	"github.com/apidelta/apidelta/schema"
)

// A pull request touches a few files of thousands. The rest can be read in outline: what they declare, without
// its fields. That is enough to count them, and to see which of them the change could concern after all.

// worthOutlining is the least text for which outlines are used. Less is parsed in a few hundredths of a second.
const worthOutlining = 1 << 20

// outlines stand in for files that are the same on all sides.
type outlines struct {
	crds   map[string][]*schema.API
	protos proto.Outlines
}

func (l *Loader) findOutlines(all []*side) outlines {
	if !l.OnlyChanges || len(all) < 2 {
		return outlines{}
	}
	newest := newestOf(all)
	candidates := slices.DeleteFunc(slices.Clone(newest.Own.Candidates), newest.isSnapshot)
	found := outlines{crds: outlineShared(all, newest, candidates, openapi.Outline)}
	isGenerated := func(name string) bool { return path.Base(name) == proto.GeneratedName }
	if slices.ContainsFunc(newest.Own.Protos, isGenerated) {
		return found // Unrelated would keep none
	}
	if protos := outlineShared(all, newest, newest.Own.Protos, proto.OutlineOf); protos != nil {
		var sources []proto.Source
		for _, s := range all {
			sources = append(sources, proto.Source{FS: s.FS, Names: s.Own.Protos})
		}
		found.protos = l.Proto.Unrelated(protos, sources...)
	}
	return found
}

// outlineShared outlines those of a side's files that all sides have, with the same name and text.
func outlineShared[T any](all []*side, s *side, names []string, outline func(files.File) (T, bool)) map[string]T {
	var mu sync.Mutex
	found, size := map[string]T{}, 0
	_, _ = parallel.Map(names, func(name string) (struct{}, error) { // the work cannot fail
		file, err := s.tree.Read(name)
		differs := func(other *side) bool { return other != s && !other.tree.Holds(file) }
		if err != nil || slices.ContainsFunc(all, differs) {
			return struct{}{}, nil
		}
		if made, ok := outline(file); ok {
			mu.Lock()
			defer mu.Unlock()
			found[name] = made
			size += len(file.Text)
		}
		return struct{}{}, nil
	})
	if size < worthOutlining {
		return nil
	}
	return found
}

// scanDocuments is the OpenAPI reader's Scan, with outlines in place of some candidates.
func (l *Loader) scanDocuments(s *side, schemas, candidates []string) []openapi.File {
	isOutlined := func(name string) bool { return s.outlines.crds[name] != nil }
	scanned := l.OpenAPI.Scan(s.FS, schemas, slices.DeleteFunc(slices.Clone(candidates), isOutlined))
	found, scanned := slices.Clone(scanned[:len(schemas)]), scanned[len(schemas):]
	for _, name := range candidates {
		if isOutlined(name) {
			found = append(found, openapi.File{Name: name, APIs: s.outlines.crds[name]})
		} else {
			found, scanned = append(found, scanned[0]), scanned[1:]
		}
	}
	return found
}

// fillInCRDs reads in full the outlined files whose schemas the comparison needs.
func (l *Loader) fillInCRDs(all []*side, outlined map[string][]*schema.API) {
	needed := neededCRDs(all, outlined)
	if len(needed) == 0 {
		return
	}
	forEach(all, func(s *side) {
		whole := map[string]openapi.File{}
		for _, file := range l.OpenAPI.Scan(s.FS, nil, needed) {
			whole[file.Name] = file
		}
		parts := s.own.parts
		s.own.parts = nil
		for _, part := range parts {
			file, isNeeded := whole[part.Files[0]]
			switch {
			case !isNeeded:
				s.own.parts = append(s.own.parts, part)
			case part == outlined[file.Name][0]:
				s.own.add(s, file)
			}
		}
	})
}

// neededCRDs returns the outlined files with a kind that is also in a file which was read, and may have changed.
func neededCRDs(all []*side, outlined map[string][]*schema.API) []string {
	if len(outlined) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(outlined))
	// What a server refuses in a new CRD is excused if it refused the same in any other.
	if addsRefusedCRD(all) {
		return names
	}
	kinds := map[string]bool{}
	for _, s := range all {
		for _, part := range s.own.parts {
			if r := someVersion(part); r != nil && outlined[part.Files[0]] == nil {
				kinds[r.GroupKind()] = true
			}
		}
	}
	hasKind := func(crd *schema.API) bool { return kinds[crd.GroupKind()] }
	return slices.DeleteFunc(names, func(name string) bool { return !slices.ContainsFunc(outlined[name], hasKind) })
}

// someVersion returns a version of a part that is a CRD, or nil.
func someVersion(part *schema.API) *schema.Resource {
	for _, r := range part.Resources {
		if r.CRD != nil {
			return r
		}
	}
	return nil
}

// addsRefusedCRD reports whether a file has a CRD that it lacks on another side, and that a server would not install.
func addsRefusedCRD(all []*side) bool {
	type placed struct{ file, kind string }
	for _, s := range all {
		known := map[placed]bool{}
		for _, part := range s.own.parts {
			known[placed{part.Files[0], part.GroupKind()}] = true
		}
		for _, part := range newestOf(all).own.parts {
			r := someVersion(part)
			if r != nil && !known[placed{part.Files[0], r.GroupKind()}] && len(apiserver.Refusals(r.CRD)) > 0 {
				return true
			}
		}
	}
	return false
}

func (s *side) isSnapshot(name string) bool {
	series, _ := s.seriesOf(name)
	return series != ""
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
