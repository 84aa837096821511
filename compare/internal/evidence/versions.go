package evidence

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// versions lets the versions of a CRD that have the same schema share their evidence.
type versions struct {
	proved map[repeat]*inquiry
	alike  map[[2]*schema.Resource]bool
}

// repeat is equal for the findings that tell of one edit in each version of a kind.
type repeat struct {
	group, kind string
	way         string
	statement   rules.Statement
}

// repeatOf reports false for a finding that can have no twin.
func repeatOf(f *rules.Finding) (repeat, bool) {
	way := localWay(f.At())
	kind := way[0].Resource
	if kind == nil || !f.At().Graph.WrittenOut {
		return repeat{}, false
	}
	key := repeat{kind.Group, kind.Kind, "", f.Statement}
	for _, p := range way {
		// An alternative has no name to find its twin by.
		if p.Step.Kind == schema.VariantStep || p.Step.Kind == schema.PartStep {
			return repeat{}, false
		}
		key.way += string(schema.Quote(p.Step.String()))
	}
	return key, true
}

// copyTo gives a finding the evidence of its twin in another version, and reports whether it has one.
// If not, the finding is noted as the twin of those to come.
func (v *versions) copyTo(c *inquiry) bool {
	f := c.Finding
	key, mayRepeat := repeatOf(f)
	if !mayRepeat {
		return false
	}
	kind := f.At().Kind()
	twin := v.proved[key]
	if twin == nil || !v.areAlike(f.At().Graph, twin.At().Kind(), kind) {
		v.proved[key] = c
		return false
	}
	c.found = twin.found
	c.found.Value, c.found.Stored = inVersion(twin.found.Value, kind), inVersion(twin.found.Stored, kind)
	return true
}

func (v *versions) areAlike(g *pair.Graph, a, b *schema.Resource) bool {
	sameIn := func(api *schema.API) bool {
		x, y := api.Resources[a.ID()], api.Resources[b.ID()]
		same := func(k schema.Keyword) bool { return x.Keywords.Get(k) == y.Keywords.Get(k) }
		// A rule at the root can read apiVersion.
		return same(schema.StatusSubresource) && same(schema.ScaleSubresource) &&
			len(api.Types[x.Type].Rules) == 0 && schema.Equal(api.Types[x.Type], api.Types[y.Type])
	}
	both := [2]*schema.Resource{a, b}
	if _, known := v.alike[both]; !known {
		v.alike[both] = sameIn(g.OldAPI) && sameIn(g.NewAPI)
	}
	return v.alike[both]
}

func inVersion(object schema.Value, kind *schema.Resource) schema.Value {
	members := object.Members()
	if members == nil {
		return object
	}
	members["apiVersion"] = schema.Quote(kind.APIVersion())
	return schema.ObjectOf(members)
}
