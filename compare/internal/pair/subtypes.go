package pair

import (
	"cmp"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Only the base that has a discriminator maps its tags. Yet a subtype is also sent where
// an operation names a type between the two, or wraps the base in an allOf.

// heirsIn returns the subtypes below each type in a hierarchy with a discriminator.
func heirsIn(api *schema.API) map[string][]string {
	selected := map[string]bool{}
	for _, base := range api.Types {
		for _, part := range base.Parts {
			if part.Keyword == schema.Mapping && len(base.Variants) == 0 {
				selected[part.Type.Ref] = true
			}
		}
	}
	heirs := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(selected)) {
		for _, ancestor := range ancestorsOf(api, name) {
			if selected[ancestor] || api.Types[ancestor].Keywords.Has(schema.Discriminator) {
				heirs[ancestor] = append(heirs[ancestor], name)
			}
		}
	}
	return heirs
}

// ancestorsOf returns the named types that one extends, the nearest first.
func ancestorsOf(api *schema.API, name string) []string {
	line, seen := []string{name}, map[string]bool{name: true}
	for i := 0; i < len(line) && api.Types[name] != nil; i++ {
		for _, parent := range api.Types[line[i]].Parents() {
			if !seen[parent] && api.Types[parent] != nil {
				line, seen[parent] = append(line, parent), true
			}
		}
	}
	return line[1:]
}

// subtypes leads to those that may stand at a place which has no mapping of its own.
func (w *walker) subtypes(p *Place) {
	if len(w.heirs) == 0 || len(p.Old.Variants)+len(p.New.Variants) > 0 || p.Old.Keywords.Has(schema.Discriminator) {
		return
	}
	stated := p.Old.Bases
	if p.Old.Name != "" {
		stated = []string{p.Old.Name}
	}
	for _, heir := range sets.Unique(sets.FlatMap(stated, func(name string) []string { return w.heirs[name] })) {
		if old, new := w.OldAPI.Types[heir], w.NewAPI.Types[heir]; new != nil {
			w.alternative(p, &schema.Type{Ref: heir, Pos: old.Pos}, &schema.Type{Ref: heir, Pos: new.Pos})
		}
	}
}

// lendTags moves each changed tag of a base that is not used by itself to the nearest type that is sent with it.
func (w *walker) lendTags() {
	for i, m := range w.Matches {
		part, isPart := m.(Part)
		if !isPart || part.OuterUse != 0 || part.Subschema().Keyword != schema.Mapping || len(part.Old.Variants) > 0 {
			continue
		}
		api, subtype := w.OldAPI, cmp.Or(part.OldPart, part.NewPart).Type.Ref
		if part.OldPart == nil {
			api = w.NewAPI
		}
		for _, name := range append([]string{subtype}, ancestorsOf(api, subtype)...) {
			if used := w.named[name]; used != nil && used.OuterUse.Has(Reached) && (name == subtype || w.heirs[name] != nil) {
				part.Place = used.newChild(schema.Step{}, part.Old, part.New)
				w.Matches[i] = part
				break
			}
		}
	}
}
