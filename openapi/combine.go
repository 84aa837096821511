package openapi

import (
	"fmt"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Combine makes one API of each family but REST, whose documents stand alone.
func Combine(parts []*schema.API) ([]*schema.API, error) {
	referred := map[string]bool{}
	families := map[schema.Family][]*schema.API{}
	for _, part := range parts {
		families[part.Family] = append(families[part.Family], part)
		for _, file := range part.Files[1:] {
			referred[file] = referred[file] || len(part.Operations) > 0
		}
	}
	var apis []*schema.API
	for _, family := range []schema.Family{schema.KubernetesV2, schema.KubernetesV3, schema.CRDs} {
		switch parts := families[family]; len(parts) {
		case 0:
		case 1:
			apis = append(apis, parts[0])
		default:
			api, err := union(parts)
			if err != nil {
				return nil, err
			}
			apis = append(apis, api)
		}
	}
	for _, api := range families[schema.REST] {
		// A library of components is judged through the documents that use it.
		if len(api.Operations) > 0 || !referred[api.Files[0]] {
			apis = append(apis, api)
		}
	}
	return apis, nil
}

func union(parts []*schema.API) (*schema.API, error) {
	api := schema.NewAPI(parts[0].Family)
	for _, part := range parts {
		api.Files = slices.Compact(append(api.Files, part.Files...))
		api.Minor = max(api.Minor, part.Minor)
		maps.Copy(api.Operations, part.Operations)
		for _, name := range slices.Sorted(maps.Keys(part.Types)) {
			t, first := part.Types[name], api.Types[name]
			switch {
			case first == nil:
				api.Types[name] = t
			case schema.Equal(first, t) && sameCRD(api, part, name):
			case api.Family == schema.CRDs:
				return nil, &schema.Error{Pos: t.Pos, Other: first.Pos, Cause: fmt.Sprintf(
					"%s has two different definitions; choose one with --include or --exclude", name)}
			default:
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
	if api.Family.Generated() {
		api.EnumSwitch = enumSwitch(api)
	}
	return api, nil
}

func sameCRD(a, b *schema.API, name string) bool {
	x, y := a.Resources[name], b.Resources[name]
	return x == nil || y == nil || x.Served == y.Served && slices.Equal(x.Keywords, y.Keywords)
}
