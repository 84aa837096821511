package pair

import (
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// A CRD shows most edits to the Go types that it is generated from. This file keeps the others: those
// that no CRD can show, such as a pointer or a tombstone, and those that were never regenerated.

// crdSources matches the Go of two releases, if another surface describes some of it. It returns no graph or one.
func (p *Plan) crdSources() []*Graph {
	old, new := p.old.GoModel, p.new.GoModel
	if old == nil || new == nil {
		return nil
	}
	for name, was := range old.Types {
		if now := new.Types[name]; now != nil && isCRDSource(p.old, was) && isDescribedElsewhere(now) {
			g := p.graph(old, new)
			g.CRDSources = true
			return []*Graph{g}
		}
	}
	return nil
}

// isCRDSource leaves out the structs that are another project's, and those that protobuf tells of.
func isCRDSource(release *schema.Release, t *schema.Type) bool {
	if !isDescribedElsewhere(t) || t.Go.Vendored != "" || t.Pos.File == "" {
		return false
	}
	return !slices.ContainsFunc(release.APIs, func(api *schema.API) bool { return api.Numbered && api.Types[t.Name] != nil })
}

// IsUngenerated reports whether a match is an edit to Go that the files generated from it lack.
func IsUngenerated(m Match) bool {
	g := m.At().Graph
	return g.Regenerated || g.CRDSources && !isOnlyInGo(m)
}

func isOnlyInGo(m Match) bool {
	switch m := m.(type) {
	case Tombstone, Fresh, GoField, Constants:
		return true
	case Keyword:
		return m.Name == schema.Unmarshaler
	}
	return false
}

func (w *walker) keepWhatCRDsLack() {
	w.ShareSearch(sets.Map(w.Matches, Match.At))
	crds := generatedCRDs{}
	w.Matches = slices.DeleteFunc(w.Matches, func(m Match) bool {
		if isOnlyInGo(m) {
			holder := m.At().Enclosing()
			return holder == nil || !w.isOwn(holder)
		}
		return !crds.lack(m)
	})
}

// generatedCRDs has the old and the new CRD of each kind that was asked about.
type generatedCRDs map[string][2]*schema.API

func (known generatedCRDs) of(root *Place) (old, new *schema.API) {
	crds, ok := known[root.Resource.GroupKind()]
	if !ok {
		crds = [2]*schema.API{root.Graph.OldRelease.CRDOf(root.Resource), root.Graph.NewRelease.CRDOf(root.Resource)}
		known[root.Resource.GroupKind()] = crds
	}
	return crds[0], crds[1]
}

// lack reports whether, in some kind, the CRD stayed as it was where Go changed, so that they now disagree.
func (known generatedCRDs) lack(m Match) bool {
	at, aspect := aspectOf(m)
	if aspect == nil {
		return false
	}
	g := at.Graph
	inGo := aspect(g.NewAPI, at.New)
	if inGo == aspect(g.OldAPI, at.Old) {
		return false
	}
	return slices.ContainsFunc(at.Ways(), func(way Way) bool {
		old, new := known.of(way[0])
		if old == nil || new == nil {
			return false
		}
		was, now := follow(old, way), follow(new, way)
		if _, isKind := m.(Resource); !isKind && (was == nil || now == nil) {
			return false
		}
		return aspect(new, now) != inGo && aspect(new, now) == aspect(old, was)
	})
}

// aspect returns what a type of Go or of a CRD says about the subject of one match.
type aspect func(*schema.API, *schema.Type) schema.Value

// aspectOf also returns the place whose types are to be asked. It returns nil where a CRD can show nothing.
func aspectOf(m Match) (*Place, aspect) {
	var keyword schema.Keyword
	switch m := m.(type) {
	case Resource:
		return m.Place, func(api *schema.API, _ *schema.Type) schema.Value {
			r := api.Resources[m.Resource.ID()]
			return schema.Value(strconv.FormatBool(r != nil && r.Served))
		}
	case Field:
		// An embedded struct that is not at hand may hold any field.
		if m.Field().Inline || m.IsGone() && m.NewParent.EmbedsUnknown() {
			return nil, nil
		}
		return m.Parent, func(_ *schema.API, t *schema.Type) schema.Value { return presenceIn(t, m.Field().Name) }
	case Keyword:
		keyword = m.Name
	case Enum:
		keyword = schema.EnumKeyword
	case Null:
		keyword = schema.Nullable
	case CELRule:
		keyword = schema.CELKeyword
	case Retype, Opaque:
		if at := m.At(); at.Graph.NewAPI.Resolve(at.New).Ref != "" {
			return nil, nil // a type that is not at hand may have the same shape
		}
		return m.At(), func(api *schema.API, t *schema.Type) schema.Value {
			generated := api.AsGenerated(t)
			return generated.Get(schema.TypeKeyword) + generated.Get(schema.Format)
		}
	default:
		return nil, nil
	}
	return m.At(), func(api *schema.API, t *schema.Type) schema.Value { return api.AsGenerated(t).Get(keyword) }
}

func presenceIn(object *schema.Type, name string) schema.Value {
	if f := object.Field(name); f != nil {
		return schema.Value(strconv.FormatBool(f.Presence == schema.Required))
	}
	return ""
}

// follow returns what a CRD has at the end of a way through Go, or nil.
func follow(crd *schema.API, way Way) *schema.Type {
	kind := crd.Resources[way[0].Resource.ID()]
	if kind == nil || len(way) == 1 {
		return resourceType(kind)
	}
	t := crd.Types[kind.Type]
	for _, p := range way[1:] {
		if t != nil && p.Step.Kind != schema.NoStep {
			t = p.Step.From(t)
		}
	}
	return t
}
