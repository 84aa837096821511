package load

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/units"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/proto"
	"github.com/apidelta/apidelta/schema"
)

// Each unit is first known by its outline and a digest. Package units says which of them have to be read in full.

// unit is a CRD or a document of one side.
type unit struct {
	openapi.Unit
	needs []string // the files that it is made from, beside its own
}

func (u unit) file() string { return u.API.Files[0] }

func (s *side) keyOf(u unit) string {
	if u.API.Family == schema.CRDs {
		return u.API.GroupKind()
	}
	return "/" + s.relative(u.file())
}

// read returns the unit's APIs, each in the unit's install.
func (u unit) read(reader *openapi.Reader) ([]*schema.API, error) {
	if u.Read == nil {
		return []*schema.API{u.API}, nil
	}
	apis, err := u.Read(reader)
	if u.API.Install != nil {
		apis = slices.Clone(apis)
		for i, api := range apis {
			apis[i] = api.In(u.API.Install, u.API.Delivery)
		}
	}
	return apis, err
}

// digests returns a reading's units, each with a digest of all that decides how it compares.
func (s *side) digests(r *reading) []units.Unit {
	all := s.goUnits(r)
	release := schema.Release{Root: s.Root, Installs: r.installs}
	for _, u := range r.units {
		signature := fmt.Sprintln(s.relative(u.file()), u.Digest)
		if in := u.API.Install; in != nil {
			signature += fmt.Sprintln(in.Sort, in.Path, in.Superseded, u.API.Delivery, u.API.Variant, release.ConverterOf(u.API.CRD()))
			if in.Chart != nil {
				signature += fmt.Sprint(in.Chart.OldestKubernetes)
			}
		}
		all = append(all, units.Unit{Key: s.keyOf(u), Digest: files.Hash(signature)})
	}
	return all
}

// readUnits reads those units of one reading on each side that a comparison needs.
func (l *Loader) readUnits(all []*side, of func(*side) *reading, isOwn bool) {
	read := func(wanted func(*side, unit) bool) { forEach(all, func(s *side) { l.readSome(s, of(s), wanted) }) }
	if !l.OnlyChanges || len(all) < 2 {
		read(func(*side, unit) bool { return true })
		return
	}
	digests, _ := parallel.Map(all, func(s *side) ([]units.Unit, error) { return s.digests(of(s)), nil })
	needs := units.Needs(digests...)
	if isOwn && len(all) == 2 {
		deferCRDs(all[0], all[1], needs)
	}
	read(func(s *side, u unit) bool { return needs[s.keyOf(u)] != units.None })
	// What has been read may turn out to concern its whole family.
	whole := map[schema.Family]bool{schema.REST: documentsAreLinked(all, of), schema.CRDs: addsRefusedCRD(all, of)}
	if isOwn && whole[schema.CRDs] {
		all[0].release.Deferred, all[1].release.Deferred = nil, nil
	}
	read(func(_ *side, u unit) bool { return whole[u.API.Family] })
}

func (l *Loader) readSome(s *side, r *reading, wanted func(*side, unit) bool) {
	read, faults := make([][]unit, len(r.units)), make([]error, len(r.units))
	parallel.Each(r.units, func(i int, u unit) {
		if u.Read == nil || !wanted(s, u) {
			read[i] = []unit{u}
			return
		}
		var apis []*schema.API
		if apis, faults[i] = u.read(&l.OpenAPI); faults[i] == nil {
			read[i] = unitsOf(openapi.Whole(apis))
		}
	})
	for i, u := range r.units {
		if faults[i] != nil {
			r.faults = append(r.faults, s.faultIn(faults[i], append([]string{u.file()}, u.needs...)...))
		} else if read[i] == nil && u.API.Standalone {
			r.others = append(r.others, u.file())
		}
	}
	r.units = slices.Concat(read...)
}

func unitsOf(found []openapi.Unit) []unit {
	all := make([]unit, len(found))
	for i, u := range found {
		all[i].Unit = u
	}
	return all
}

// documentsAreLinked reports whether an unchanged document may bear on the comparison: another one came or went,
// or refers to it.
func documentsAreLinked(all []*side, of func(*side) *reading) bool {
	var first map[string]bool
	for _, s := range all {
		unread := map[string]bool{}
		for _, u := range of(s).units {
			if u.API.Standalone {
				unread[s.relative(u.file())] = u.Read != nil
			}
		}
		if first == nil {
			first = unread
		}
		refersToUnread := func(u unit) bool {
			return slices.ContainsFunc(u.API.Files[1:], func(name string) bool { return unread[s.relative(name)] })
		}
		if !maps.Equal(first, unread) || slices.ContainsFunc(of(s).units, refersToUnread) {
			return true
		}
	}
	return false
}

// addsRefusedCRD reports whether the newest side has a CRD in a file where another lacks it, and that some server would not install,
// or one that has outgrown `kubectl apply`. That is excused where any other CRD had the same trouble.
func addsRefusedCRD(all []*side, of func(*side) *reading) bool {
	newest := newestOf(all)
	return slices.ContainsFunc(all, func(s *side) bool {
		known := map[string]*schema.CRD{}
		for _, u := range of(s).units {
			known[s.relative(u.file())+u.API.GroupKind()] = u.API.CRD()
		}
		return slices.ContainsFunc(of(newest).units, func(u unit) bool {
			crd, before := u.API.CRD(), known[newest.relative(u.file())+u.API.GroupKind()]
			switch {
			case crd == nil || u.Read != nil || s == newest:
				return false
			case u.API.Delivery == schema.Applied && !crd.TakesClientSideApply() && (before == nil || before.TakesClientSideApply()):
				return true
			}
			return before == nil && (len(apiserver.Refusals(crd)) > 0 || apiserver.NeededRelease(crd, 0) > 0)
		})
	})
}

// maxHeld is the most text of changed CRDs, on one side, whose models are held at once. They are several times its size.
var maxHeld = 16 << 20

// deferCRDs leaves it to the comparison to read the changed kinds one by one, where a new generator has changed
// thousands. It takes those out of needs. A kind that is linked to a change in Go is needed at once.
func deferCRDs(old, new *side, needs map[string]units.Need) {
	olds, _ := old.changedCRDs(needs)
	news, size := new.changedCRDs(needs)
	if size < maxHeld {
		return
	}
	old.release.Deferred = map[string]func() ([]*schema.API, error){}
	new.release.Deferred = map[string]func() ([]*schema.API, error){}
	// The sides of a kind share a reader, and so their equal parts, until the new one has been read.
	readers := &memo.Map[string, *openapi.Reader]{}
	readerOf := func(key string) *openapi.Reader {
		reader, _ := readers.Do(key, func() (*openapi.Reader, error) { return &openapi.Reader{}, nil })
		return reader
	}
	isRead := func(u unit) bool { return u.Read == nil }
	sameFile := func(was, now unit) bool { return old.relative(was.file()) == new.relative(now.file()) }
	for key := range news {
		if !slices.EqualFunc(olds[key], news[key], sameFile) || slices.ContainsFunc(slices.Concat(olds[key], news[key]), isRead) {
			continue
		}
		delete(needs, key)
		old.release.Deferred[key] = func() ([]*schema.API, error) { return old.readAll(olds[key], readerOf(key)) }
		new.release.Deferred[key] = func() ([]*schema.API, error) {
			defer readers.Forget(key)
			return new.readAll(news[key], readerOf(key))
		}
	}
}

func (s *side) changedCRDs(needs map[string]units.Need) (byKey map[string][]unit, size int) {
	byKey = map[string][]unit{}
	for _, u := range s.own.units {
		if key := s.keyOf(u); needs[key] == units.Changed && u.API.Family == schema.CRDs {
			byKey[key] = append(byKey[key], u)
			size += u.Size
		}
	}
	return byKey, size
}

func (s *side) readAll(copies []unit, reader *openapi.Reader) ([]*schema.API, error) {
	var all []*schema.API
	for _, u := range copies {
		apis, err := u.read(reader)
		if err != nil {
			return nil, s.explain(err)
		}
		all = append(all, apis...)
	}
	return openapi.Combine(all), nil
}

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
