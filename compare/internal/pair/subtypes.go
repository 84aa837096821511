package pair

import (
	"cmp"
	"path"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Only the base that has a discriminator maps its tags. Yet a subtype is also sent where
// an operation names a type between the two, or wraps the base in an allOf.

// heir is a subtype that a tag selects, by its name on each side.
type heir struct {
	old, new string
	isMapped bool // on both sides. One that adds nothing may pass for another name of its base
}

// heirsIn returns the subtypes below each old type in a hierarchy with a discriminator.
func heirsIn(old, new *schema.API) map[string][]heir {
	olds, news := selectedIn(old), selectedIn(new)
	byTag := map[selection]string{}
	for _, name := range sets.Keys(news, nil) {
		byTag[news[name]] = name
	}
	heirs := map[string][]heir{}
	for _, name := range sets.Keys(olds, news) {
		h := heir{name, name, olds[name].tag != "" && byTag[olds[name]] != ""}
		if h.isMapped && news[name] != olds[name] {
			h.new = byTag[olds[name]]
		}
		if old.Types[h.old] == nil || new.Types[h.new] == nil {
			continue
		}
		for _, ancestor := range ancestorsOf(old, name) {
			if olds[ancestor].tag != "" || old.Types[ancestor].Keywords.Has(schema.Discriminator) {
				heirs[ancestor] = append(heirs[ancestor], h)
			}
		}
	}
	return heirs
}

type selection struct{ base, tag string }

// selectedIn returns how each subtype is selected. Of several ways it takes the first by name.
func selectedIn(api *schema.API) map[string]selection {
	selected := map[string]selection{}
	for name, base := range api.Types {
		for _, part := range base.Parts {
			if part.Keyword != schema.Mapping || len(base.Variants) > 0 {
				continue
			}
			way := selection{path.Base(name), part.Name} // in whichever file the base lies
			if known, isKnown := selected[part.Type.Ref]; !isKnown || way.base+" "+way.tag < known.base+" "+known.tag {
				selected[part.Type.Ref] = way
			}
		}
	}
	return selected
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

// subtypes leads to those that may stand at a place, and that no mapping of its own leads to.
func (w *walker) subtypes(p *Place) {
	if len(w.heirs) == 0 || len(p.Old.Variants)+len(p.New.Variants) > 0 {
		return
	}
	stated := []string{p.Old.Name}
	if p.Old.Name == "" {
		stated = sets.Filter(p.Old.Bases, func(base string) bool { return onlyWraps(p.Old, w.OldAPI.Types[base]) })
	}
	for _, h := range sets.Unique(sets.FlatMap(stated, func(name string) []heir { return w.heirs[name] })) {
		old, new := w.OldAPI.Types[h.old], w.NewAPI.Types[h.new]
		if !p.Old.Keywords.Has(schema.Discriminator) || !h.isMapped && (old.Ref == "") != (new.Ref == "") {
			w.alternative(p, &schema.Type{Ref: h.old, Pos: old.Pos}, &schema.Type{Ref: h.new, Pos: new.Pos})
		}
	}
}

// onlyWraps is false for a type that declares fields beyond its base's, and so is a subtype itself.
func onlyWraps(t, base *schema.Type) bool {
	return base != nil && !slices.ContainsFunc(t.Fields, func(f *schema.Field) bool {
		inherited := base.Field(f.Name)
		return !f.Undeclared && (inherited == nil || inherited.Type != f.Type)
	})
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
			if used := w.named[name]; used != nil && used.OuterUse.Has(Reached) && slices.Contains(ancestorsOf(api, name), part.Old.Name) {
				part.Place = used.newChild(schema.Step{}, part.Old, part.New)
				w.Matches[i] = part
				break
			}
		}
	}
}
