package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Fresh is a field read from Go that is new to the whole API, in an old type or a new one.
// A field that another version of its type already had is not.
type Fresh struct {
	*Place
	Precedents []*schema.Type // the old structs of its package; for a new one, of its group or else of the whole API
}

// freshFields notes them. Names are those of both sides' types.
func (w *walker) freshFields(names []string) {
	var fields []*Place
	for _, m := range w.Matches {
		if f, ok := m.(Field); ok && f.IsNew() && f.NewField.Go != nil && !f.IsBelowSwap() {
			fields = append(fields, f.Place)
		}
	}
	for _, name := range names {
		t := w.NewAPI.Types[name]
		if t == nil || t.Go == nil || !w.isOwn(t) || w.OldAPI.Types[name] != nil {
			continue
		}
		top := w.top(name, nil, t)
		if w.CRDSources { // whose types count only where something leads to them
			top.Seed, top.Stability = AsObject, schema.StabilityOf(name)
			w.roots = append(w.roots, top)
		}
		for _, f := range t.Fields {
			if f.Go != nil {
				fields = append(fields, w.field(top, nil, f).Place)
			}
		}
	}
	if len(fields) == 0 {
		return
	}
	namesakes, byPackage, byGroup := map[string][]*schema.Type{}, map[string][]*schema.Type{}, map[string][]*schema.Type{}
	var all []*schema.Type
	for name, t := range w.OldAPI.Types {
		pkg, short := schema.SplitName(name)
		namesakes[short] = append(namesakes[short], t)
		if t.Go != nil && t.Go.Vendored == "" {
			all, byPackage[pkg] = append(all, t), append(byPackage[pkg], t)
			byGroup[schema.Unversioned(name)] = append(byGroup[schema.Unversioned(name)], t)
		}
	}
	for _, p := range fields {
		holder := p.Enclosing()
		if origin := w.NewAPI.Types[p.NewField.Origin]; origin != nil && origin.Go.Vendored != "" {
			continue
		}
		pkg, short := schema.SplitName(holder.Name)
		hasField := func(t *schema.Type) bool { return t.Field(p.NewField.Name) != nil }
		if !w.isOwn(holder) || slices.ContainsFunc(namesakes[short], hasField) {
			continue
		}
		precedents := byPackage[pkg]
		if precedents == nil {
			precedents = byGroup[schema.Unversioned(holder.Name)]
		}
		if precedents == nil {
			precedents = all
		}
		w.note(Fresh{p, precedents})
	}
}

// isOwn reports whether a struct is the API's own, and this graph is the one to tell of its Go.
func (g *Graph) isOwn(t *schema.Type) bool {
	if g.CRDSources {
		return isCRDSource(g.NewRelease, t)
	}
	return t.Role == schema.Definition
}
