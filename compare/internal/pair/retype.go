package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// comparable notes a change of type, and reports whether enough is left in common to compare further.
func (w *walker) comparable(p *Place, was, now *schema.Type) bool {
	if w.Numbered {
		return w.comparableOnWire(p, was, now)
	}
	// A type that is not at hand can be compared only by its name.
	if w.Incomplete && was.Ref != now.Ref {
		w.note(Opaque{p})
		return false
	}
	if !w.comparableKinds(p, was, now) {
		return false
	}
	// Each of Kubernetes' named scalars has a marshaller of its own, so equal shapes prove nothing.
	isScalar := was.Kinds == now.Kinds && !was.Kinds.Overlaps(schema.Object|schema.Array)
	if w.OpaqueScalars && isScalar && p.Old.Ref != p.New.Ref {
		w.note(Opaque{p})
		return false
	}
	return true
}

func (w *walker) comparableKinds(p *Place, was, now *schema.Type) bool {
	wasKinds, nowKinds := impliedKinds(w.OldAPI, was, now), impliedKinds(w.NewAPI, now, was)
	// Kubernetes' dialects spell a named scalar's kinds differently.
	if wasKinds.Allowed() == nowKinds.Allowed() || w.limits.crossDialect && p.Owner != "" && wasKinds.Overlaps(nowKinds) {
		return true
	}
	isParameter := p.Textual && p.Parent.Step.Kind == schema.MemberStep
	isPlainList := nowKinds == schema.Array && len(now.Parts)+len(now.Variants)+len(now.Enum) == 0
	if isParameter && isPlainList && !wasKinds.Overlaps(schema.Array|schema.Object) {
		// "a=1" is also a list of one.
		w.note(Listed{p, now})
		single := *was
		single.Description = ""
		w.site(w.below(p, schema.ToItems, &single, cmp.Or(now.Items, anything)))
		return false
	}
	r := Retype{p, was, now, wasKinds, nowKinds}
	w.note(r)
	if was.Kinds == schema.Any || now.Kinds == schema.Any {
		// Stating a type, or no longer stating one, leaves every other value as it was.
		return was.HasBody() == now.HasBody() || !saysNothing(was) && !saysNothing(now)
	}
	wasSent, nowSent := r.AsSent()
	return wasSent.Overlaps(nowSent)
}

// saysNothing reports whether a type takes every value.
func saysNothing(t *schema.Type) bool {
	constrains := func(s schema.Setting) bool { return !slices.Contains(annotations, s.Keyword) }
	return t.Kinds == schema.Any && !t.HasBody() && !slices.ContainsFunc(t.Keywords, constrains)
}

// AsSent returns the kinds that each side takes. In a URL or header, a string takes every scalar.
func (r Retype) AsSent() (was, now schema.Kinds) {
	asSent := func(kinds schema.Kinds) schema.Kinds {
		if r.Textual && kinds&schema.String != 0 {
			return kinds | schema.Number | schema.Boolean
		}
		return kinds
	}
	return asSent(r.WasKinds), asSent(r.NowKinds)
}

// impliedKinds takes a schema with properties and no type for an object, where the other side says so.
func impliedKinds(api *schema.API, t, other *schema.Type) schema.Kinds {
	switch {
	case t.Kinds != schema.Any:
		return t.Kinds
	case other.Kinds == schema.Object && (len(t.Fields) > 0 || t.Values != nil),
		other.Kinds == schema.Array && t.Items != nil,
		len(t.Variants) > 0 && len(other.Variants) > 0:
		return other.Kinds
	}
	var kinds schema.Kinds
	for _, v := range t.Variants {
		leaf := *api.Resolve(v)
		leaf.Variants = nil
		kinds |= impliedKinds(api, &leaf, other).Allowed()
	}
	return kinds
}
