package load

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// What a CRD means can change although its file does not. Whatever can do that belongs in neededCRDs.

// fillInCRDs reads in full the outlined files whose schemas the comparison needs.
func (l *Loader) fillInCRDs(all []*side) {
	needed := neededCRDs(all)
	if len(needed) == 0 {
		return
	}
	forEach(all, func(s *side) {
		whole := map[string]openapi.File{}
		for _, file := range l.OpenAPI.Scan(s.FS, nil, needed) {
			whole[file.Name] = file
			delete(s.release.Deferred, file.Name)
		}
		parts := s.own.parts
		s.own.parts = nil
		for _, part := range parts {
			file, isNeeded := whole[part.Files[0]]
			switch {
			case !isNeeded:
				s.own.parts = append(s.own.parts, part)
			case part == s.outlines.crds[file.Name][0]:
				s.own.add(s, file)
			}
		}
	})
}

// neededCRDs returns the outlined files that define a CRD which another file does too, if either may have changed.
func neededCRDs(all []*side) []string {
	if len(all) == 0 || len(all[0].outlines.crds) == 0 {
		return nil
	}
	outlined, deferred := all[0].outlines.crds, all[0].release.Deferred
	names := slices.Sorted(maps.Keys(outlined))
	// What a server refuses in a new CRD is excused if it refused the same in any other.
	if addsRefusedCRD(all) {
		return names
	}
	definers := map[string][]string{}
	for _, s := range all {
		for _, part := range s.own.parts {
			if r := someVersion(part); r != nil {
				definers[r.GroupKind()] = append(definers[r.GroupKind()], part.Files[0])
			}
		}
	}
	mayHaveChanged := func(name string) bool { return outlined[name] == nil || deferred[name] != nil }
	needed := unevenlyInstalled(all)
	for _, files := range definers {
		if files = sets.Unique(files); len(files) > 1 && slices.ContainsFunc(files, mayHaveChanged) {
			for _, name := range files {
				needed[name] = true
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !needed[name] })
}

// unevenlyInstalled returns the outlined files of which the sides' kustomizations make different things:
// a CRD with a conversion webhook, one without, or a patch.
func unevenlyInstalled(all []*side) map[string]bool {
	converters := func(s *side) map[string][]schema.Converter {
		release := schema.Release{Root: s.Root, Asides: s.own.asides, Kustomized: s.own.kustomized}
		byFile := map[string][]schema.Converter{}
		for _, part := range s.own.parts {
			if r := someVersion(part); r != nil {
				byFile[part.Files[0]] = append(byFile[part.Files[0]], release.ConverterOf(r.CRD))
			}
		}
		return byFile
	}
	uneven, first := map[string]bool{}, converters(all[0])
	for _, s := range all[1:] {
		own := converters(s)
		for name := range s.outlines.crds {
			uneven[name] = uneven[name] || own[name] == nil || !slices.Equal(own[name], first[name])
		}
	}
	return uneven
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
