package pair

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/version"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// The served versions of a Kubernetes kind are views of the same stored objects. This file compares them with
// each other, and keeps the differences that the old side did not have.

// Drift is a field that another served version of its kind cannot hold, where the versions used to agree.
// Its place is in a version that has the field.
type Drift struct {
	*Place
	Versions  []string         // that cannot hold it
	Theirs    *schema.Type     // its type in those; nil where they lack it
	Converter schema.Converter // of a CRD; a built-in kind always has code of its own
}

// siblings notes the drifts. Roots holds the place of each kind, by its ID.
func (w *walker) siblings(roots map[string]*Place) {
	if !slices.ContainsFunc(w.Matches, changesShape) {
		return
	}
	olds, news := servedSiblings(w.OldRelease, w.OldAPI), servedSiblings(w.NewRelease, w.NewAPI)
	noted := map[*schema.Field]bool{} // kinds share types
	// A group that arrives whole, as on a cluster that did not have it, brings the differences of its past.
	hadGroup := map[string]bool{}
	for _, versions := range olds {
		hadGroup[versions[0].Group] = true
	}
	for _, kind := range sets.Keys(news, nil) {
		versions := news[kind]
		if len(versions) < 2 || !hadGroup[versions[0].Group] || w.isUnchangedCRD(versions[0]) {
			continue
		}
		known := map[gapKey]bool{}
		for _, old := range gapsAmong(w.OldRelease, w.OldAPI, olds[kind], nil) {
			known[old.byPath], known[old.byType] = true, true
		}
		gaps := gapsAmong(w.NewRelease, w.NewAPI, versions, known)
		gaps = slices.DeleteFunc(gaps, func(g gap) bool { return g.isOld || g.isExplained })
		w.noteDrifts(gaps, roots, noted)
	}
}

func changesShape(m Match) bool {
	switch m := m.(type) {
	case Field:
		return !m.IsKept() || m.OldField.Name != m.NewField.Name
	case Keyword:
		return m.Name == schema.Format || m.Name == schema.PreserveUnknown || m.Name == schema.Conversion
	case Resource, Retype, WireRetype, Swap, Opaque, MapValues:
		return true
	}
	return false
}

func (w *walker) isUnchangedCRD(r *schema.Resource) bool {
	return r.CRD != nil && !slices.ContainsFunc(w.ChangedCRDs, func(c ChangedCRD) bool { return c.New == r.CRD })
}

// noteDrifts notes one drift for the gaps at a path, in the first version that has the field.
func (w *walker) noteDrifts(gaps []gap, roots map[string]*Place, noted map[*schema.Field]bool) {
	for i, first := range gaps {
		field := first.field()
		isHere := func(g gap) bool { return g.byPath == first.byPath }
		if noted[field] || slices.ContainsFunc(gaps[:i], isHere) {
			continue
		}
		noted[field] = field != nil && !w.WrittenOut
		drift := Drift{Place: w.placeAlong(roots[first.in.ID()], first.way), Theirs: first.theirs, Converter: first.converter}
		for _, g := range gaps[i:] {
			if isHere(g) && g.in == first.in {
				drift.Versions = append(drift.Versions, g.other.Version)
			}
		}
		w.note(drift)
	}
}

// placeAlong makes the places that lead from a kind to one of its new fields.
func (w *walker) placeAlong(root *Place, way []hop) *Place {
	p := root
	for _, h := range way {
		p = w.below(w.below(p, schema.Step{}, nil, h.holder), h.step, nil, cmp.Or(typeOf(h.field), h.step.From(h.holder)))
		p.NewField = h.field
	}
	return p
}

// servedSiblings returns the served versions of each stored kind, in the order in which a server prefers them.
func servedSiblings(release *schema.Release, api *schema.API) map[string][]*schema.Resource {
	byKind := map[string][]*schema.Resource{}
	for _, r := range api.Resources {
		t := api.Types[r.Type]
		// A kind without either, such as a component's configuration, is only ever read.
		isStored := t != nil && (r.Keywords.Has(schema.Scope) || t.Field("metadata") != nil)
		if r.Served && isStored && !r.IsPastRemoval(release) && !t.IsPlainProto() {
			byKind[r.GroupKind()] = append(byKind[r.GroupKind()], r)
		}
	}
	for _, versions := range byKind {
		slices.SortFunc(versions, func(a, b *schema.Resource) int {
			return cmp.Or(version.CompareKubeAwareVersionStrings(b.Version, a.Version), cmp.Compare(a.Type, b.Type))
		})
	}
	return byKind
}
