package prove

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

// defaultBreaks holds if the field's default makes a constraint at the start of a way fail.
func (s statement) defaultBreaks(way []Pair, v view.Value) sat.Formula {
	from, to := s.resolved(way[0], view.From), s.resolved(way[0], view.To)
	misread := s.misreadsAt(way, v)
	if was, now := from.Field(s.Defaulted), to.Field(s.Defaulted); len(way) == 1 && was != nil && now != nil {
		misread = s.Or(misread, s.Some(v.Field(s.Defaulted), func(field view.Value) sat.Formula {
			return s.misreads(s.takingAnyDefault(from.Below(was.Type)), s.takingAnyDefault(to.Below(now.Type)), field)
		}))
	}
	if misread == sat.False {
		return sat.False
	}
	inStored := s.And(s.Stored.Present, s.takesDefault(s.Way, s.StoredRoot(view.To)))
	return s.And(misread, s.Or(s.takesDefault(way, v), inStored))
}

// takingAnyDefault resolves a named type, unless it has constraints that the default itself may fail. Only a server
// tells that, by refusing a CRD, so such a type stays unknown.
func (s statement) takingAnyDefault(named accept.Schema) accept.Schema {
	resolved := s.Resolve(named)
	if len(resolved.Rules) > 0 || resolved.Keywords.Has(schema.MinProperties) || resolved.Keywords.Has(schema.MaxProperties) {
		return named
	}
	return resolved
}

// misreadsAt is misreads for the start of a way.
func (s statement) misreadsAt(way []Pair, v view.Value) sat.Formula {
	from, to := s.resolved(way[0], view.From), s.resolved(way[0], view.To)
	if !s.entersHeader(way) {
		to = to.Below(withoutEmbedding(to.Type))
	}
	return s.misreads(from, to, v)
}

// entersHeader reports whether the defaulted field lies in what a server checks of an embedded resource.
func (s statement) entersHeader(way []Pair) bool {
	field := s.Defaulted
	if len(way) > 1 {
		field = way[1].Name
	}
	return field == "apiVersion" || field == "kind" || field == "metadata"
}

func withoutEmbedding(t *schema.Type) *schema.Type {
	plain := *t
	plain.Keywords = slices.Clone(t.Keywords)
	plain.Keywords.Flag(schema.Embedded, false)
	return &plain
}

// misreads holds if one of To's constraints fails on a value as To reads it, but not as From does.
// It leaves out those that are new, which are asked about by themselves.
func (s statement) misreads(from, to accept.Schema, v view.Value) sat.Formula {
	to = to.Below(withoutNew(from.Type, to.Type))
	// Each counts by itself: one that only the new default meets must not excuse another.
	before, unharmed := s.EachConstraint(to, v.Under(view.From)), s.EachConstraint(to, v)
	for i, now := range unharmed {
		unharmed[i] = s.Implies(before[i], now)
	}
	for i := range to.Rules {
		unharmed = append(unharmed, s.stillPasses(to.Rules[i:i+1], v))
	}
	return s.UnlessNull(to, v, s.And(unharmed...)).Not()
}

func withoutNew(from, to *schema.Type) *schema.Type {
	kept := *to
	kept.Keywords = slices.DeleteFunc(slices.Clone(to.Keywords), func(s schema.Setting) bool {
		return !from.Keywords.Has(s.Keyword)
	})
	kept.Rules = slices.DeleteFunc(slices.Clone(to.Rules), func(rule schema.Validation) bool {
		parsesAlike := func(old schema.Validation) bool {
			return old.Rule == rule.Rule || celtree.Respell(old.Rule) == celtree.Respell(rule.Rule)
		}
		return !slices.ContainsFunc(from.Rules, parsesAlike)
	})
	return &kept
}

// takesDefault holds if the defaulted field is left out of a value.
func (s statement) takesDefault(way []Pair, v view.Value) sat.Formula {
	if len(way) > 1 {
		return s.below(way[0], way[1], v, func(part view.Value) sat.Formula { return s.takesDefault(way[1:], part) })
	}
	if sent := v.Sent(s.Defaulted); sent != nil {
		return s.Or(sent.Present.Not(), s.Is(sent, symbolic.Null))
	}
	return sat.True
}
