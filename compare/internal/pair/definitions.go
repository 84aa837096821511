package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// addDefinitions gives each type that both sides name its place, so that a reference can lead there.
func (w *walker) addDefinitions(names []string) {
	for _, name := range names {
		old, new := w.OldAPI.Types[name], w.NewAPI.Types[name]
		old, new = orUnextended(old, new), orUnextended(new, old)
		if old == nil || new == nil {
			continue
		}
		p := w.top(new.Name, old, new)
		w.named[name] = p
		if old.Ref == "" && new.Ref == "" {
			w.bodies[[2]*schema.Type{old, new}] = w.below(p, schema.Step{}, old, new)
		}
	}
}

// orUnextended takes a message that only the other side extends as having no extensions on this one.
func orUnextended(own, other *schema.Type) *schema.Type {
	if own != nil && other != nil && isStub(other) && !isStub(own) {
		return onlyExtensions(own, other)
	}
	if own != nil || other.Role != schema.Extended {
		return own
	}
	return &schema.Type{
		Name: other.Name, Kinds: other.Kinds, Role: other.Role, Keywords: other.Keywords, Wire: other.Wire,
		Fields: slices.DeleteFunc(slices.Clone(other.Fields), func(f *schema.Field) bool { return f.Extension }),
	}
}

// isStub reports whether a message is known only by its extensions.
func isStub(t *schema.Type) bool { return t.Role == schema.Extended && t.Wire.Package == "" }

// onlyExtensions cuts a message down to what the other side can know of it, which lacks its file.
func onlyExtensions(own, stub *schema.Type) *schema.Type {
	cut := *stub
	cut.Pos = own.Pos
	cut.Fields = sets.Filter(own.Fields, func(f *schema.Field) bool { return f.Extension })
	return &cut
}

// addRivals compares each differing copy of a type with the other side's copy from the same
// file, or else with that side's first.
func (w *walker) addRivals() {
	counterpart := func(t *schema.Type, own, other *schema.Release, in *schema.API) *schema.Type {
		for _, rival := range in.Rivals {
			if rival.Name == t.Name && other.Relative(rival.Pos.File) == own.Relative(t.Pos.File) {
				return rival
			}
		}
		return in.Types[t.Name]
	}
	add := func(old, new *schema.Type) {
		if old != nil && new != nil {
			p := w.top(new.Name, old, new)
			link(w.below(w.named[new.Name], schema.Step{}, nil, nil), p)
		}
	}
	for _, t := range w.OldAPI.Rivals {
		add(t, counterpart(t, w.OldRelease, w.NewRelease, w.NewAPI))
	}
	for _, t := range w.NewAPI.Rivals {
		add(counterpart(t, w.NewRelease, w.OldRelease, w.OldAPI), t)
	}
}

// loneDefinitions notes the named types that only one side has.
func (w *walker) loneDefinitions(names []string) {
	kinds := map[string]bool{}
	for _, root := range w.roots {
		kinds[root.Owner] = true
	}
	for _, r := range w.OldAPI.Resources {
		kinds[r.Type] = true // which differs from the new one where its Go package has moved
	}
	var gone []*schema.Type
	for _, name := range names {
		old, new := w.OldAPI.Types[name], w.NewAPI.Types[name]
		switch {
		case w.named[name] != nil || cmp.Or(old, new).Role != schema.Definition:
		case old != nil:
			gone = append(gone, old)
		case !kinds[name]:
			w.note(Definition{Place: w.top(name, nil, new)})
		}
	}
	if len(gone) == 0 {
		return
	}
	var needed map[string]bool
	if w.Incomplete {
		needed = referencesOf(w.NewAPI, nil)
	}
	alone := w.standingAlone(gone, kinds)
	for _, t := range gone {
		if !kinds[t.Name] {
			w.note(Definition{Place: w.top(t.Name, t, nil), StillNeeded: needed[t.Name], StoodAlone: alone[t.Name]})
		}
	}
}

// standingAlone returns the removed types whose removal no other change explains: no type that
// stays, no kind and no operation used them, nor any removed type that is itself reported.
func (w *walker) standingAlone(gone []*schema.Type, kinds map[string]bool) map[string]bool {
	isGone := map[string]bool{}
	for _, t := range gone {
		isGone[t.Name] = true
	}
	explained := map[string]bool{}
	var explain func(name string)
	explain = func(name string) {
		if isGone[name] && !explained[name] {
			explained[name] = true
			schema.VisitReferences(w.OldAPI.Types[name], map[*schema.Type]bool{}, explain)
		}
	}
	usedByGone, usedByKept := map[string]bool{}, referencesOf(w.OldAPI, isGone)
	for _, t := range gone {
		schema.VisitReferences(t, map[*schema.Type]bool{}, func(name string) { usedByGone[name] = true })
		if kinds[t.Name] || usedByKept[t.Name] {
			explain(t.Name)
		}
	}
	alone := map[string]bool{}
	// What is left after the types that nothing used are cycles.
	for _, cycles := range []bool{false, true} {
		for _, t := range gone {
			if !explained[t.Name] && (cycles || !usedByGone[t.Name]) {
				alone[t.Name] = true
				explain(t.Name)
			}
		}
	}
	return alone
}

// referencesOf returns the names that an API's operations and types refer to, leaving some types out.
func referencesOf(api *schema.API, except map[string]bool) map[string]bool {
	names, seen := map[string]bool{}, map[*schema.Type]bool{}
	note := func(name string) { names[name] = true }
	for name, t := range api.Types {
		if !except[name] {
			schema.VisitReferences(t, seen, note)
		}
	}
	for _, op := range api.Operations {
		for _, m := range op.Members {
			for i, content := range m.Content {
				if i == 0 || content.Type != m.Content[i-1].Type {
					schema.VisitReferences(content.Type, seen, note)
				}
			}
		}
	}
	return names
}
