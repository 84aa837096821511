package load

import (
	"maps"
	"path"
	"slices"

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

// outlines stand in for files that are the same on all sides, or deferred.
type outlines struct {
	crds   map[string][]*schema.API
	protos proto.Outlines
}

// findOutlines gives each side its outlines.
func (l *Loader) findOutlines(all []*side) {
	if !l.OnlyChanges || len(all) < 2 {
		return
	}
	newest := newestOf(all)
	candidates := slices.DeleteFunc(slices.Clone(newest.Own.Candidates), func(name string) bool {
		return hasExtension(name, ".json") || newest.isSnapshot(name) // only YAML has an outline
	})
	crds, changed := outlineShared(all, candidates, openapi.Outline)
	protos := l.outlineProtos(all)
	for _, s := range all {
		s.outlines = outlines{maps.Clone(crds), protos}
	}
	if len(all) == 2 && changed.size >= worthDeferring {
		deferCRDs(all[0], all[1], changed.names)
	}
}

func (l *Loader) outlineProtos(all []*side) proto.Outlines {
	names := newestOf(all).Own.Protos
	if slices.ContainsFunc(names, func(name string) bool { return path.Base(name) == proto.GeneratedName }) {
		return nil // Unrelated would keep none
	}
	shared, _ := outlineShared(all, names, proto.OutlineOf)
	if len(shared) == 0 {
		return nil
	}
	var sources []proto.Source
	for _, s := range all {
		sources = append(sources, proto.Source{FS: s.FS, Names: s.Own.Protos})
	}
	return l.Proto.Unrelated(shared, sources...)
}

// fileSet is some files, and the size of their text.
type fileSet struct {
	names []string
	size  int
}

// outlineShared outlines those of the newest side's files that all sides have, with the same name and text.
// It also returns those that differ.
func outlineShared[T any](all []*side, names []string, outline func(files.File) (T, bool)) (map[string]T, fileSet) {
	type result struct {
		outline               T
		size                  int
		isChanged, isOutlined bool
	}
	newest := newestOf(all)
	results, _ := parallel.Map(names, func(name string) (r result, _ error) {
		file, err := newest.tree.Read(name)
		if err != nil || !hasExtension(name, ".proto") && !openapi.MentionsCRD(file.Text) {
			return r, nil // the readers will say what it is
		}
		r.size = len(file.Text)
		r.isChanged = slices.ContainsFunc(all, func(s *side) bool { return s != newest && !s.tree.Holds(file, newest.tree) })
		if !r.isChanged {
			r.outline, r.isOutlined = outline(file)
		}
		return r, nil
	})
	var changed fileSet
	found, size := map[string]T{}, 0
	for i, r := range results {
		switch {
		case r.isChanged:
			changed.names = append(changed.names, names[i])
			changed.size += r.size
		case r.isOutlined:
			found[names[i]] = r.outline
			size += r.size
		}
	}
	if size < worthOutlining {
		clear(found)
	}
	return found, changed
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
