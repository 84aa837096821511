package accept

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// An open object takes any value under a key that it does not know. So every new optional field would
// reject something, though no client sends it. This file leaves such values out of a question.

// guarded is a schema that describes a value under some condition.
type guarded struct {
	Schema
	when sat.Formula
}

// MayBeSent holds unless a value, or a part of it, has a field that To declares and From knows nothing of,
// has one that To withholds, or is not of the type that From implies. The schemas must be literal.
func (e *Encoder) MayBeSent(from, to *schema.Type, v view.Value) sat.Formula {
	return e.setsKnownFields(
		[]guarded{{Schema{from, view.From}, sat.True}}, []guarded{{Schema{to, view.To}, sat.True}}, v)
}

func (e *Encoder) setsKnownFields(from, to []guarded, v view.Value) sat.Formula {
	if e.declaresNothingNew(from, to) {
		return sat.True
	}
	return e.Lazy(func() sat.Formula {
		from, to := e.withInPlace(from, v), e.withInPlace(to, v)
		inItems := e.OfKind(schema.Array, v, func() sat.Formula {
			was, now := below(from, itemSchemas), below(to, itemSchemas)
			return v.Items().All(func(item view.Entry) sat.Formula { return e.setsKnownFields(was, now, item.Value) })
		})
		return e.And(e.hasImpliedType(from, to, v), inItems, e.OfKind(schema.Object, v, func() sat.Formula { return e.hasKnownFields(from, to, v) }))
	})
}

// hasImpliedType takes a schema with fields and no type for an object, where the other side says so.
// Likewise one with items is a list.
func (e *Encoder) hasImpliedType(from, to []guarded, v view.Value) sat.Formula {
	if e.ImpliesNoType {
		return sat.True
	}
	holdsOfSome := func(schemas []guarded, test func(*schema.Type) bool) sat.Formula {
		var options []sat.Formula
		for _, s := range schemas {
			if test(s.Type) {
				options = append(options, s.when)
			}
		}
		return e.Or(options...)
	}
	isUntyped := holdsOfSome(from, func(t *schema.Type) bool { return t.Kinds != schema.Any || len(t.Enum) > 0 }).Not()
	isNull := e.And(e.Is(v.Term, symbolic.Null), holdsOfSome(from, func(t *schema.Type) bool { return t.Nullable }))
	implies := func(kind schema.Kinds, describes func(*schema.Type) bool) sat.Formula {
		isStated := holdsOfSome(to, func(t *schema.Type) bool { return t.Kinds == kind })
		return e.And(isStated, holdsOfSome(from, describes))
	}
	object := implies(schema.Object, func(t *schema.Type) bool { return len(t.Fields) > 0 || t.Values != nil })
	list := implies(schema.Array, func(t *schema.Type) bool { return t.Items != nil })
	return e.Implies(e.And(isUntyped, e.Or(object, list)),
		e.Or(isNull, e.And(object, e.Is(v.Term, schema.Object)), e.And(list, e.Is(v.Term, schema.Array))))
}

func (e *Encoder) declaresNothingNew(from, to []guarded) bool {
	return len(to) == 0 || slices.EqualFunc(from, to, func(a, b guarded) bool { return e.Schemas.Same(a.Type, b.Type) })
}

func (e *Encoder) hasKnownFields(from, to []guarded, v view.Value) sat.Formula {
	var names []string
	withheld := map[string]bool{}
	for _, s := range to {
		for _, f := range s.Fields {
			if !f.Undeclared {
				names = append(names, f.Name)
			}
			withheld[f.Name] = withheld[f.Name] || f.Type.Keywords.Has(literal.Withheld)
		}
	}
	var conditions []sat.Formula
	for _, name := range sets.Unique(names) {
		var options []sat.Formula
		for _, s := range from {
			options = append(options, e.And(s.when, e.knows(s.Schema, name)))
		}
		ofField := func(t *schema.Type) []*schema.Type {
			if f := t.Field(name); f != nil && !f.Undeclared {
				return append(patternSchemas(t), f.Type)
			}
			return entrySchemas(t)
		}
		isKnown := e.And(e.Or(options...), sat.Constant(!withheld[name]))
		was, now := below(from, ofField), below(to, ofField)
		// Asking for a field has its price, and most are the same on both sides.
		if isKnown == sat.True && e.declaresNothingNew(was, now) {
			continue
		}
		conditions = append(conditions, e.Every(v.Field(name), func(field view.Value) sat.Formula {
			return e.And(isKnown, e.setsKnownFields(was, now, field))
		}))
	}
	was, now := below(from, entrySchemas), below(to, entrySchemas)
	if len(now) > 0 {
		conditions = append(conditions, v.Entries().All(func(entry view.Entry) sat.Formula {
			isField := entry.Key.Fixed != "" && slices.Contains(names, entry.Key.Fixed.Text())
			return e.Or(sat.Constant(isField), e.setsKnownFields(was, now, entry.Value))
		}))
	}
	return e.And(conditions...)
}

// knows holds if a schema names a key, or says what any key or any such key may hold.
func (e *Encoder) knows(s Schema, name string) sat.Formula {
	isKnown := s.Field(name) != nil || len(s.Enum) > 0 || constrains(s.Values)
	for field, needed := range schema.Dependents(s.Keywords.Get(schema.DependentRequired)) {
		isKnown = isKnown || field == name || needed == name
	}
	for _, part := range s.Parts {
		isKnown = isKnown || part.Keyword == schema.PropertyNames ||
			part.Keyword == schema.DependentSchemas && part.Name == name ||
			part.Keyword == schema.UnevaluatedProperties && constrains(part.Type) && part.Type.Kinds != schema.Nothing
	}
	if isKnown {
		return sat.True
	}
	return e.Names(s, e.Constant(schema.Quote(name)))
}

func constrains(t *schema.Type) bool {
	return t != nil && (t.Kinds != schema.Any || t.Nullable || t.HasBody() || len(t.Enum)+len(t.Keywords) > 0)
}

// withInPlace adds the schemas that judge the same value. A client means one alternative of a oneOf, or
// one that has a name, so what From's others declare is nothing to it.
func (e *Encoder) withInPlace(schemas []guarded, v view.Value) []guarded {
	all, seen := slices.Clone(schemas), map[guarded]bool{}
	add := func(s guarded) {
		if !seen[s] {
			all, seen[s] = append(all, s), true
		}
	}
	for i := 0; i < len(all) && e.Steps.Spend(1); i++ {
		s := all[i]
		for _, variant := range s.Variants {
			alternative := guarded{s.Below(variant), s.when}
			if s.Side == view.From && (s.Keywords.Has(schema.Exclusive) || variant.Name != "") {
				alternative.when = e.And(s.when, e.Accepts(alternative.Schema, v))
			}
			add(alternative)
		}
		for _, part := range s.Parts {
			if (schema.Step{Kind: schema.PartStep, Keyword: part.Keyword}).IsInPlace() {
				add(guarded{s.Below(part.Type), s.when})
			}
		}
	}
	return all
}

// below returns the schemas that some schemas have for a part of their value.
func below(schemas []guarded, pick func(*schema.Type) []*schema.Type) []guarded {
	var picked []guarded
	for _, s := range schemas {
		for _, t := range pick(s.Type) {
			if t != nil && (t.HasBody() || len(t.Enum) > 0 || t.Kinds != schema.Any) {
				picked = append(picked, guarded{s.Below(t), s.when})
			}
		}
	}
	return picked
}

func itemSchemas(t *schema.Type) []*schema.Type {
	return append(typesUnder(t, schema.PrefixItems, schema.Contains, schema.UnevaluatedItems), t.Items)
}

func patternSchemas(t *schema.Type) []*schema.Type { return typesUnder(t, schema.PatternProperties) }

func entrySchemas(t *schema.Type) []*schema.Type {
	return append(typesUnder(t, schema.PatternProperties, schema.UnevaluatedProperties), t.Values)
}

func typesUnder(t *schema.Type, keywords ...schema.Keyword) []*schema.Type {
	var types []*schema.Type
	for _, part := range t.Parts {
		if slices.Contains(keywords, part.Keyword) {
			types = append(types, part.Type)
		}
	}
	return types
}
