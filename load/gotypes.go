package load

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/gotypes"
	"github.com/apidelta/apidelta/proto"
	"github.com/apidelta/apidelta/schema"
)

// sampleFolders hold Go packages that only show or test a generator, beside those in fixtureFolders.
var sampleFolders = []string{
	"example", "example2", "output_tests", "testing", "sample-apiserver", "sample-controller", "testapigroup",
}

// marksGoPackage reports whether a file makes its folder a candidate for an API in Go: it is named
// as types are, and lies in a folder that is named as a version, or that the user named.
func (found *Inventory) marksGoPackage(dir, base string) bool {
	_, isVersion := schema.VersionStability(path.Base(dir))
	return gotypes.IsTypesFile(base) && (dir == found.Dir || isVersion)
}

// addGoPackages completes the packages of which the search found a file. It leaves out samples, and
// the folders with a .proto file, which is either made from their Go or the source of it.
func (found *Inventory) addGoPackages() error {
	if found.isFile {
		return nil
	}
	var dirs []string
	for _, name := range found.Own.GoTypes {
		dirs = append(dirs, path.Dir(name))
	}
	slices.Sort(dirs)
	found.Own.GoTypes, found.Fixtures.GoTypes = nil, nil
	for _, dir := range slices.Compact(dirs) {
		names, err := found.filesIn(dir)
		if err != nil {
			return err
		}
		hasProto := slices.ContainsFunc(names, func(name string) bool { return hasExtension(name, ".proto") })
		if !hasProto && !found.isSample(dir) {
			found.Own.GoTypes = append(found.Own.GoTypes, found.goSourcesAmong(names)...)
		}
	}
	return nil
}

func (found *Inventory) isSample(dir string) bool {
	return slices.ContainsFunc(strings.Split(found.below(dir+"/"), "/"), func(folder string) bool {
		return slices.Contains(sampleFolders, folder) && !found.globs.spells(folder)
	})
}

func (found *Inventory) filesIn(dir string) ([]string, error) {
	entries, err := found.tree.List(dir)
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names, err
}

func (found *Inventory) goSourcesAmong(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		return !gotypes.IsSource(path.Base(name)) || matchesAny(found.globs.Exclude, found.below(name))
	})
}

// addGoSources lists the Go files beside each generated.proto.
func (found *Inventory) addGoSources(listed *Listed) error {
	for _, name := range listed.Protos {
		if !strings.EqualFold(path.Base(name), proto.GeneratedName) {
			continue
		}
		names, err := found.filesIn(path.Dir(name))
		if err != nil {
			return err
		}
		listed.GoSources = append(listed.GoSources, found.goSourcesAmong(names)...)
	}
	return nil
}

// readGo makes the model of each side's Go packages. It comes after the other readers, since a
// package needs to show that it is a Kubernetes API only where they have found something.
func (l *Loader) readGo(all []*side) {
	// Sides that lie in different folders must still give their types the same names.
	inOnePlace := !slices.ContainsFunc(all, func(s *side) bool { return s.Dir != all[0].Dir })
	plain := !slices.ContainsFunc(all, func(s *side) bool { return !s.own.isEmpty() })
	forEach(all, func(s *side) {
		if len(s.Own.GoTypes) == 0 {
			return
		}
		scope := gotypes.Scope{Top: s.Dir, Plain: plain}
		if inOnePlace {
			scope.Top = "."
		}
		// Only a CRD has to look into the Go of a type that protobuf describes.
		if !slices.ContainsFunc(s.own.parts, func(part *schema.API) bool { return part.Family == schema.CRDs }) {
			scope.Described = s.own.protobuf
		}
		tree := l.Proto.Go.Open(s.FS, s.Own.GoTypes...)
		s.own.goModel = tree.API(scope)
		for _, err := range tree.Faults() {
			s.own.faults = append(s.own.faults, s.faultOf(err))
		}
	})
}

// addGoSurface gives each release an API of the Go types that nothing else describes. What is
// undescribed on one side is compared on all, so that gaining a CRD does not read as a removal.
func addGoSurface(all []*side) {
	roots := map[string]bool{}
	for _, s := range all {
		s.release.GoModel = s.own.goModel
		for _, name := range undescribed(s.release) {
			roots[name] = true
		}
	}
	for _, s := range all {
		if len(roots) > 0 && (s.own.goModel != nil || len(s.Own.GoSources) > 0) {
			s.release.APIs = append(s.release.APIs, goSurface(s.release, roots))
		}
	}
}

// undescribed returns the Go types of the kinds that only Go declares, and the structs that no kind holds.
func undescribed(release *schema.Release) []string {
	model := release.GoModel
	if model == nil {
		return nil
	}
	// Go keeps the types of versions that a CRD has stopped serving, so the version does not count.
	type groupKind struct{ group, kind string }
	described := map[groupKind]bool{}
	for _, api := range release.APIs {
		for _, r := range api.Resources {
			described[groupKind{r.Group, r.Kind}] = true
		}
	}
	var names []string
	held := map[string]*schema.Type{}
	for _, r := range model.Resources {
		reach(model, &schema.Type{Ref: r.Type}, held)
		if !described[groupKind{r.Group, r.Kind}] && !declares(release, r.Type) {
			names = append(names, r.Type)
		}
	}
	// What a package shares with its neighbours is theirs to describe, the unused rest included.
	shared := map[string]bool{}
	for name := range held {
		pkg, _ := schema.SplitName(name)
		shared[pkg] = true
	}
	for name, t := range model.Types {
		if pkg, _ := schema.SplitName(name); t.Role == schema.Definition && !shared[pkg] && !declares(release, name) {
			names = append(names, name)
		}
	}
	return names
}

func declares(release *schema.Release, typeName string) bool {
	return slices.ContainsFunc(release.APIs, func(api *schema.API) bool {
		return api.Types[typeName] != nil && api.Types[typeName].Role == schema.Definition
	})
}

// reach adds the named types that t is, holds or embeds.
func reach(model *schema.API, t *schema.Type, found map[string]*schema.Type) {
	t = t.Element()
	if t.Ref != "" {
		if found[t.Ref] != nil || model.Types[t.Ref] == nil {
			return
		}
		found[t.Ref] = model.Types[t.Ref]
		t = found[t.Ref]
	}
	for _, f := range t.Fields {
		reach(model, f.Type, found)
		if f.Origin != "" {
			reach(model, &schema.Type{Ref: f.Origin}, found)
		}
	}
}

// goSurface returns the part of a release's Go model that some types reach.
func goSurface(release *schema.Release, roots map[string]bool) *schema.API {
	surface := schema.NewAPI(schema.GoTypes)
	if release.GoModel == nil {
		return surface
	}
	// A type that another surface has is compared there, and known here by its name.
	own := *release.GoModel
	own.Types = maps.Clone(own.Types)
	maps.DeleteFunc(own.Types, func(name string, _ *schema.Type) bool { return !roots[name] && declares(release, name) })
	for name := range roots {
		reach(&own, &schema.Type{Ref: name}, surface.Types)
	}
	for key, r := range own.Resources {
		if roots[r.Type] {
			surface.Resources[key] = r
		}
	}
	for _, t := range surface.Types {
		surface.Files = append(surface.Files, t.Pos.File)
	}
	slices.Sort(surface.Files)
	surface.Files = slices.Compact(surface.Files)
	return surface
}
