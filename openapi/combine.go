package openapi

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Combine makes one API of each family but REST, whose documents stand alone.
func Combine(parts []*schema.API) []*schema.API {
	referred := map[string]bool{}
	families := map[schema.Family][]*schema.API{}
	for _, part := range parts {
		families[part.Family] = append(families[part.Family], part)
		for _, file := range part.Files[1:] {
			referred[file] = referred[file] || len(part.Operations) > 0
		}
	}
	var apis []*schema.API
	for _, family := range []schema.Family{schema.KubernetesV2, schema.KubernetesV3} {
		switch parts := families[family]; len(parts) {
		case 0:
		case 1:
			apis = append(apis, parts[0])
		default:
			apis = append(apis, unionOfGroups(parts))
		}
	}
	if crds := families[schema.CRDs]; len(crds) > 0 {
		apis = append(apis, unionOfCRDs(crds))
	}
	for _, api := range families[schema.REST] {
		// A library of components is judged through the documents that use it.
		if len(api.Operations) > 0 || !referred[api.Files[0]] {
			apis = append(apis, api)
		}
	}
	return apis
}

func unionOfGroups(parts []*schema.API) *schema.API {
	api := schema.NewAPI(parts[0].Family)
	for _, part := range parts {
		api.Files = slices.Compact(append(api.Files, part.Files...))
		api.Dangling = append(api.Dangling, part.Dangling...)
		api.Minor = max(api.Minor, part.Minor)
		maps.Copy(api.Operations, part.Operations)
		for _, name := range slices.Sorted(maps.Keys(part.Types)) {
			t, first := part.Types[name], api.Types[name]
			switch {
			case first == nil:
				api.Types[name] = t
			case !schema.Equal(first, t):
				// Every group file repeats the types that it uses, and one may be stale.
				api.Rivals = append(api.Rivals, t)
			}
		}
		for id, resource := range part.Resources {
			if first := api.Resources[id]; first == nil || !first.Served || !first.Keywords.Has(schema.Scope) && resource.Served {
				api.Resources[id] = resource
			}
		}
	}
	api.EnumSwitch = enumSwitch(api)
	return api
}

// unionOfCRDs keeps every copy of each CRD. The one that speaks for the project comes first.
func unionOfCRDs(crds []*schema.API) *schema.API {
	api := schema.NewAPI(schema.CRDs)
	api.Copies = map[string][]*schema.API{}
	for _, crd := range crds {
		api.Files = append(api.Files, crd.Files...)
		api.Dangling = append(api.Dangling, crd.Dangling...)
		api.Copies[crd.GroupKind()] = append(api.Copies[crd.GroupKind()], crd)
	}
	api.Files = sets.Unique(api.Files)
	for _, copies := range api.Copies {
		slices.SortStableFunc(copies, func(a, b *schema.API) int { return cmp.Compare(rank(b), rank(a)) })
		for _, crd := range slices.Backward(schema.Current(copies)) {
			maps.Copy(api.Types, crd.Types)
			maps.Copy(api.Resources, crd.Resources)
		}
	}
	return api
}

// rank is highest for what controller-gen writes, of which charts and bundles are made, and lowest for past releases.
func rank(crd *schema.API) int {
	return slices.Index([]bool{
		crd.IsSuperseded(),
		crd.IsRelease(),
		crd.Delivery == schema.SwitchedOff,
		crd.Variant.IsPreview(),
		crd.Delivery != schema.Applied,
		path.Base(path.Dir(crd.Files[0])) != "bases" && crd.IsPackaged(),
		path.Base(path.Dir(crd.Files[0])) != "bases",
		true,
	}, true)
}
