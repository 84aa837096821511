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
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/proto"
	"github.com/apidelta/apidelta/schema"
)

// A pull request touches a few files of thousands. So each unit is first known by its outline, and by a digest.
// Those that share a key, as the copies of a CRD do, are read together, and only if one of them differs.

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

// signatures returns, by key, all that decides how a side's units compare.
func (s *side) signatures(r *reading) map[string]string {
	all := map[string]string{}
	release := schema.Release{Root: s.Root, Installs: r.installs}
	for _, u := range r.units {
		signature := fmt.Sprintln(s.relative(u.file()), u.Digest)
		if in := u.API.Install; in != nil {
			signature += fmt.Sprintln(in.Sort, in.Path, in.Superseded, u.API.Delivery, u.API.Variant, release.ConverterOf(u.API.CRD()))
			if in.Chart != nil {
				signature += fmt.Sprint(in.Chart.OldestKubernetes)
			}
		}
		all[s.keyOf(u)] += signature
	}
	return all
}

// changedKeys returns the keys whose units differ between the sides.
func changedKeys(all []*side, of func(*side) *reading) map[string]bool {
	changed := map[string]bool{}
	first := all[0].signatures(of(all[0]))
	for _, s := range all[1:] {
		own := s.signatures(of(s))
		for _, signatures := range []map[string]string{first, own} {
			for key := range signatures {
				if own[key] != first[key] {
					changed[key] = true
				}
			}
		}
	}
	return changed
}

// readUnits reads those units of one reading on each side that a comparison needs.
func (l *Loader) readUnits(all []*side, of func(*side) *reading, isOwn bool) {
	changed := changedKeys(all, of)
	if isOwn && l.OnlyChanges {
		inGo := kindsChangedInGo(all)
		if len(all) == 2 {
			deferCRDs(all[0], all[1], changed, inGo)
		}
		maps.Copy(changed, inGo)
	}
	forEach(all, func(s *side) {
		l.readSome(s, of(s), func(u unit) bool { return !l.OnlyChanges || changed[s.keyOf(u)] })
	})
	if !l.OnlyChanges {
		return
	}
	needs := map[schema.Family]bool{
		schema.REST: len(all) < 2 || documentsAreLinked(all, of),
		schema.CRDs: len(all) < 2 || addsRefusedCRD(all, of),
	}
	forEach(all, func(s *side) {
		if isOwn && needs[schema.CRDs] {
			s.release.Deferred = nil
		}
		l.readSome(s, of(s), func(u unit) bool { return needs[u.API.Family] })
	})
}

func (l *Loader) readSome(s *side, r *reading, wanted func(unit) bool) {
	read, faults := make([][]unit, len(r.units)), make([]error, len(r.units))
	parallel.Each(r.units, func(i int, u unit) {
		if u.Read == nil || !wanted(u) {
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
	units := make([]unit, len(found))
	for i, u := range found {
		units[i].Unit = u
	}
	return units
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
// thousands. It takes those out of changed. A kind that is compared with its Go is needed at once.
func deferCRDs(old, new *side, changed, inGo map[string]bool) {
	olds, _ := old.changedCRDs(changed)
	news, size := new.changedCRDs(changed)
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
		if inGo[key] || !slices.EqualFunc(olds[key], news[key], sameFile) || slices.ContainsFunc(slices.Concat(olds[key], news[key]), isRead) {
			continue
		}
		delete(changed, key)
		old.release.Deferred[key] = func() ([]*schema.API, error) { return old.readAll(olds[key], readerOf(key)) }
		new.release.Deferred[key] = func() ([]*schema.API, error) {
			defer readers.Forget(key)
			return new.readAll(news[key], readerOf(key))
		}
	}
}

func (s *side) changedCRDs(changed map[string]bool) (byKey map[string][]unit, size int) {
	byKey = map[string][]unit{}
	for _, u := range s.own.units {
		if key := s.keyOf(u); changed[key] && u.API.Family == schema.CRDs {
			byKey[key] = append(byKey[key], u)
			size += u.Size
		}
	}
	return byKey, size
}

func (s *side) readAll(units []unit, reader *openapi.Reader) ([]*schema.API, error) {
	var all []*schema.API
	for _, u := range units {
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

// worthOutlining is the least text of protobuf for which outlines pay, since a file that a change concerns is parsed twice.
const worthOutlining = 1 << 20

func (l *Loader) outlineUnchanged(all []*side) unchanged {
	if !l.OnlyChanges || len(all) < 2 {
		return unchanged{}
	}
	var found unchanged
	newest := newestOf(all)
	found.documents, _ = outlineShared(all, slices.Concat(newest.Own.Candidates, newest.Fixtures.Candidates), l.OpenAPI.Outline)
	if slices.ContainsFunc(newest.Own.Protos, isGeneratedProto) {
		return found // each is joined with Go and OpenAPI, which may differ
	}
	if protos, size := outlineShared(all, newest.Own.Protos, outlineProto); size >= worthOutlining {
		var sources []proto.Source
		for _, s := range all {
			sources = append(sources, proto.Source{FS: s.FS, Names: s.Own.Protos})
		}
		found.protos = l.Proto.Unrelated(protos, sources...)
	}
	return found
}

func outlineProto(_ *files.Tree, file files.File) (proto.Outline, bool) { return proto.OutlineOf(file) }

// outlineShared outlines those of the newest side's files that all sides have, and returns the size of their text.
func outlineShared[T any](all []*side, names []string, outline func(*files.Tree, files.File) (T, bool)) (map[string]T, int) {
	newest := newestOf(all)
	found, size := map[string]T{}, 0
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
			found[name], size = made, size+len(file.Text)
		}
	})
	return found, size
}
