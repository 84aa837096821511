package load

import (
	"maps"
	"slices"
	"sync"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/proto"
)

// unchanged has the outlines of the files that all sides have, with the same name and text. Each is read only once.
type unchanged struct {
	documents map[string][]openapi.Unit
	protos    proto.Outlines
}

func (l *Loader) outlineUnchanged(all []*side) unchanged {
	if !l.OnlyChanges || len(all) < 2 {
		return unchanged{}
	}
	var found unchanged
	newest := newestOf(all)
	found.documents = outlineShared(all, slices.Concat(newest.Own.Candidates, newest.Fixtures.Candidates), l.OpenAPI.Outline)
	// A document with parts has to be read from its own side, where those may differ.
	maps.DeleteFunc(found.documents, func(_ string, units []openapi.Unit) bool { return len(units) > 0 && units[0].References != nil })
	if slices.ContainsFunc(newest.Own.Protos, isGeneratedProto) {
		return found // each is joined with Go and OpenAPI, which may differ
	}
	if protos := outlineShared(all, newest.Own.Protos, outlineProto); len(protos) > 0 {
		var sources []proto.Source
		for _, s := range all {
			sources = append(sources, proto.Source{FS: s.FS, Names: s.Own.Protos})
		}
		found.protos = l.Proto.Unrelated(protos, sources...)
	}
	return found
}

func outlineProto(_ *files.Tree, file files.File) (proto.Outline, bool) { return proto.OutlineOf(file) }

// outlineShared outlines those of the newest side's files that all sides have.
func outlineShared[T any](all []*side, names []string, outline func(*files.Tree, files.File) (T, bool)) map[string]T {
	newest := newestOf(all)
	found := map[string]T{}
	var adding sync.Mutex
	parallel.Each(names, func(_ int, name string) {
		if slices.ContainsFunc(all, func(s *side) bool { return !s.tree.Exists(name) || s.Dir != newest.Dir }) {
			return
		}
		file, err := newest.tree.Read(name)
		if err != nil || slices.ContainsFunc(all, func(s *side) bool { return s != newest && !s.tree.Holds(file, newest.tree) }) {
			return
		}
		if made, ok := outline(newest.tree, file); ok {
			adding.Lock()
			defer adding.Unlock()
			found[name] = made
		}
	})
	return found
}
