package load

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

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
		if newest := newestOf(all); newest != s {
			scope.ModulePath = func(dir string) string { return newest.modulePath(newest.counterpart(s, path.Join(dir, "go.mod"))) }
		}
		// Only a CRD has to look into the Go of a type that protobuf describes.
		if !slices.ContainsFunc(s.own.parts, func(part *schema.API) bool { return part.Family == schema.CRDs }) {
			scope.Described = s.own.protobuf
		}
		tree := l.Proto.Go.Open(s.FS, s.Own.GoTypes...)
		tree.Excludes = func(name string) bool { return matchesAny(s.globs.Exclude, s.below(name)) }
		s.own.goModel = tree.API(scope)
		for _, err := range tree.Faults() {
			s.own.faults = append(s.own.faults, s.faultOf(err))
		}
	})
}

// modulePath returns the path that a go.mod declares, or "" if there is no such file.
func (s *side) modulePath(name string) string {
	file, err := s.tree.Read(name)
	if err != nil {
		return ""
	}
	return modfile.ModulePath(file.Bytes())
}
