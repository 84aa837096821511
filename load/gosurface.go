package load

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// addGoSurface gives each release an API of the Go types that nothing else describes. What is
// undescribed on one side is compared on all, so that gaining a CRD does not read as a removal.
func addGoSurface(all []*side) {
	roots := map[string]bool{}
	for _, s := range all {
		if s.own.goModel == nil {
			continue
		}
		s.release.GoModel = s.own.goModel
		markDescribed(s.release)
		for _, name := range undescribed(s.own.goModel) {
			roots[name] = true
		}
	}
	for _, s := range all {
		if len(roots) > 0 && (s.own.goModel != nil || len(s.Own.GoSources) > 0) {
			s.release.APIs = append(s.release.APIs, goSurface(s.own.goModel, roots))
		}
	}
}

// markDescribed marks the Go types that another surface declares, and all that the kinds of CRDs hold.
func markDescribed(release *schema.Release) {
	// Go keeps the types of versions that a CRD has stopped serving, so the version does not count.
	type groupKind struct{ group, kind string }
	kinds := map[groupKind]bool{}
	for _, api := range release.APIs {
		for _, r := range api.Resources {
			kinds[groupKind{r.Group, r.Kind}] = true
		}
	}
	model, described := release.GoModel, map[string]*schema.Type{}
	for _, r := range model.Resources {
		if kinds[groupKind{r.Group, r.Kind}] {
			model.Reach(&schema.Type{Ref: r.Type}, described)
		}
	}
	for name, t := range model.Types {
		if described[name] != nil || declares(release, name) {
			t.Go.Described, t.Role = true, schema.Fragment
		}
	}
}

func declares(release *schema.Release, typeName string) bool {
	return slices.ContainsFunc(release.APIs, func(api *schema.API) bool {
		return api.Types[typeName] != nil && api.Types[typeName].Role == schema.Definition
	})
}

// undescribed returns the types of the kinds that only Go declares, and the structs that no kind holds.
func undescribed(model *schema.API) []string {
	var names []string
	held := map[string]*schema.Type{}
	for _, r := range model.Resources {
		model.Reach(&schema.Type{Ref: r.Type}, held)
		if t := model.Types[r.Type]; t != nil && !t.Go.Described {
			names = append(names, r.Type)
		}
	}
	// A package that kinds draw on is theirs to describe, its unused rest included.
	drawnOn := map[string]bool{}
	for name := range held {
		pkg, _ := schema.SplitName(name)
		drawnOn[pkg] = true
	}
	for name, t := range model.Types {
		if pkg, _ := schema.SplitName(name); t.Role == schema.Definition && !drawnOn[pkg] {
			names = append(names, name)
		}
	}
	return names
}

// goSurface returns the part of a Go model that some types reach. The model may be nil.
func goSurface(model *schema.API, roots map[string]bool) *schema.API {
	surface := schema.NewAPI(schema.GoTypes)
	if model == nil {
		return surface
	}
	for name := range roots {
		model.Reach(&schema.Type{Ref: name}, surface.Types)
	}
	for key, r := range model.Resources {
		if roots[r.Type] {
			surface.Resources[key] = r
		}
	}
	for _, t := range surface.Types {
		if t.Pos.File != "" {
			surface.Files = append(surface.Files, t.Pos.File)
		}
	}
	slices.Sort(surface.Files)
	surface.Files = slices.Compact(surface.Files)
	return surface
}
