package recheck

import (
	"cmp"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/recheck/rest"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// This file says which breaks of a REST document the findings already tell of.

// excuse tells a checker what the findings have already said.
func (d *direction) excuse(checker *rest.Checker, alsoBreaks bool) {
	var reported []*pair.Place
	for _, k := range d.known {
		field, isField := k.Match.(pair.Field)
		switch {
		case alsoBreaks && (d.isStoppedBy(k) || changesText(k.Match)):
			reported = append(reported, k.At())
			for _, at := range append(schemasOf(k), k.At()) {
				// The model has no schema for {} as the items or the values.
				if old, new := written(at.Old), written(at.New); (old == nil) != (new == nil) && (!isField || at != k.At()) {
					checker.ReportedAlone(cmp.Or(old, new))
				}
			}
			for _, at := range schemasOf(k) {
				checker.ReportedAt(written(at.Old), written(at.New), topicsOf(k, at)...)
			}
		case k.Facts().Keyword == schema.Discriminator:
			checker.LetOverlap(written(k.At().Old))
			checker.LetOverlap(written(k.At().New))
		case isField && d.use == pair.InResponse && field.IsNew() && d.proofs[k.Finding].Read != prove.Harmless:
			checker.Tolerate(written(field.OldParent), field.NewField.Name) // a warning tells of it
		case isField && d.use != pair.InResponse && k.Kind == rules.Removed && k.Exception != nil:
			checker.Tolerate(written(field.NewParent), field.OldField.Name) // its sunset has come
		}
	}
	for _, p := range pair.Enclosing(reported...) {
		checker.ReportedWithin(written(p.Old), written(p.New))
	}
}

// schemasOf returns the places whose own keywords a finding is about.
func schemasOf(k Known) []*pair.Place {
	at := k.At()
	if _, isField := k.Match.(pair.Field); isField || written(at.Old) == nil || written(at.New) == nil {
		return []*pair.Place{cmp.Or(at.Parent, at)}
	}
	places := []*pair.Place{at}
	if k.Rule == rules.AccessChanged { // which decides whether an object must have the field
		for _, field := range append(places, at.Users...) {
			places = append(places, cmp.Or(field.Parent, field))
		}
	}
	return places
}

// topicsOf returns what a finding tells of at one of its schemasOf.
func topicsOf(k Known, at *pair.Place) []rest.Topic {
	keywords := func(names ...schema.Keyword) []rest.Topic {
		return sets.Map(names, func(name schema.Keyword) rest.Topic { return rest.Topic{Keyword: name} })
	}
	if field, isField := k.Match.(pair.Field); isField {
		return []rest.Topic{{Keyword: schema.Properties, Field: field.Field().Name}}
	}
	switch step := k.At().Step.Kind; {
	case at == k.At().Parent && step == schema.ValueStep:
		return keywords(schema.AdditionalProperties, schema.UnevaluatedProperties)
	case at == k.At().Parent && step == schema.ItemStep:
		return keywords(schema.Items, schema.UnevaluatedItems)
	case at != k.At() || at.IsNegated():
		return []rest.Topic{rest.Everything}
	}
	switch m := k.Match.(type) {
	case pair.Enum:
		return keywords(schema.EnumKeyword, schema.Const, schema.Nullable, schema.AnyOf, schema.OneOf) // a union of constants is an enum
	case pair.Null:
		return keywords(schema.Nullable)
	case pair.Keyword:
		switch m.Name {
		case schema.Closed:
			return keywords(schema.AdditionalProperties, schema.UnevaluatedProperties)
		case schema.MinContains, schema.MaxContains:
			return keywords(schema.Contains)
		case schema.Exclusive, schema.Discriminator, schema.ReadOnly, schema.WriteOnly:
		default:
			return keywords(rules.Spellings(m.Name)...)
		}
	case pair.Part:
		if keyword := m.Subschema().Keyword; keyword == schema.Not || keyword == schema.PropertyNames || keyword == schema.Contains {
			return keywords(keyword)
		}
	}
	return []rest.Topic{rest.Everything}
}

func written(t *schema.Type) schema.Written {
	if t == nil {
		return nil
	}
	return t.Written
}

// isStoppedBy reports whether a finding breaks the values of this direction. Under a not, it has the other one.
func (d *direction) isStoppedBy(k Known) bool {
	if d.use == pair.Unused {
		return k.Finding.Effect().Request == rules.Breaking && d.proofs[k.Finding].Written != prove.Harmless
	}
	return k.Effect.Breaks(d.use) || k.Effect.Worst() == rules.Breaking && k.At().IsNegated()
}

// changesText reports whether a parameter or header has another type. A validator of JSON cannot tell
// that both sides read the same text, so the rule's verdict stands.
func changesText(m pair.Match) bool {
	switch m.(type) {
	case pair.Retype, pair.Listed:
		return m.At().Textual && !isJudgedWithItsList(m.At())
	}
	return false
}

// isJudgedWithItsList reports whether a place lies in the items of a list that says more of them, as by contains.
// One of the two may still demand the former type, so such a list is checked as JSON.
func isJudgedWithItsList(p *pair.Place) bool {
	saysMore := func(t *schema.Type) bool { return t != nil && len(t.Parts)+len(t.Variants)+len(t.Enum) > 0 }
	for ; p.Parent != nil && p.Textual; p = p.Parent {
		if p.Step.Keyword == schema.Contains || p.Step.Kind == schema.ItemStep && (saysMore(p.Parent.Old) || saysMore(p.Parent.New)) {
			return true
		}
	}
	return false
}
