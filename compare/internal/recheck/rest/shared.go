package rest

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/schema"
)

// A comparison assumes that nobody sets a new field. This file tells where another schema for the same value may know better.

// isShared reports whether two schemas cannot be compared apart from others that judge the same value.
// Those may know a field that is new to the two, or state another type than the one that is implied.
func isShared(p pair, others schemas) bool {
	return slices.ContainsFunc(others, hasContents) || slices.ContainsFunc(others, statesType) && gainsType(p)
}

// mayKnow is false where some schemas say nothing of a field, nor of undeclared keys.
func mayKnow(all schemas, name string) bool {
	speaksOfIt := func(p literal.Part) bool {
		isOtherField := p.Keyword == schema.Properties && p.Name != name
		return !isOtherField && (!p.IsInPlace() || p.Keyword == schema.DependentSchemas)
	}
	return slices.ContainsFunc(all, func(s *literal.Schema) bool {
		return len(s.Constants()) > 0 || namesKeys(s) || slices.Contains(s.Required(), name) || slices.ContainsFunc(s.Parts(), speaksOfIt)
	})
}

// knowsChangedField reports whether some schemas describe a field that only one of two others declares, at any depth.
func (c *Checker) knowsChangedField(others schemas, p pair, seen map[pair]bool) bool {
	if len(others) == 0 || seen[p] || c.same(p) {
		return false
	}
	seen[p] = true
	from, to, others := inPlace(p.from), inPlace(p.to), inPlace(others...)
	for _, holder := range slices.Concat(from, to) {
		for _, part := range slices.DeleteFunc(slices.Clone(holder.Parts()), literal.Part.IsInPlace) {
			was, now := withSameStep(from, part), withSameStep(to, part)
			knowing := slices.DeleteFunc(describing(others, part), func(s *literal.Schema) bool { return s.Keywords().Has(schema.Never) })
			if len(was) != len(now) && len(knowing) > 0 {
				return true
			}
			for i := range min(len(was), len(now)) {
				isOwn := func(other *literal.Schema) bool { return other.Target() == was[i].Target() }
				if c.knowsChangedField(slices.DeleteFunc(slices.Clone(knowing), isOwn), pair{was[i], now[i]}, seen) {
					return true
				}
			}
		}
	}
	return false
}

// withSameStep returns the subschemas that some schemas have under a part's keyword and name.
func withSameStep(all schemas, part literal.Part) (found schemas) {
	for _, s := range all {
		if sub := s.Part(part.Keyword, part.Name); sub != nil {
			found = append(found, sub)
		}
	}
	return found
}

// inPlace returns some schemas, and all that judge the same value as they do.
func inPlace(all ...*literal.Schema) schemas { return literal.Closure(all, literal.Part.IsInPlace) }

// companions returns the schemas that may judge a value together with one part of a holder. The holder
// itself is there without that part. Of a union, a client means one alternative.
func companions(holder *literal.Schema, part literal.Part) schemas {
	others := slices.DeleteFunc(slices.Clone(holder.Parts()), func(p literal.Part) bool {
		return p == part || part.IsAlternative() && p.Keyword == part.Keyword
	})
	return inPlace(literal.New(holder.Keywords(), others...))
}

// hasContents reports whether a schema speaks of what a value holds.
func hasContents(s *literal.Schema) bool {
	return slices.ContainsFunc(s.Parts(), func(p literal.Part) bool { return !p.IsInPlace() || p.Keyword == schema.DependentSchemas }) ||
		namesKeys(s) || s.Keywords().Has(schema.RequiredSet)
}

func statesType(s *literal.Schema) bool {
	return s.Keywords().Has(schema.TypeKeyword) || len(s.Constants()) > 0
}

func gainsType(p pair) bool {
	return !slices.ContainsFunc(conjuncts(p.from), statesType) && slices.ContainsFunc(inPlace(p.to), statesType)
}

// namesKeys reports whether a schema may name an object's keys without requiring or declaring them.
func namesKeys(s *literal.Schema) bool {
	holdsSomething := func(v schema.Value) bool {
		return v.Kinds()&(schema.Object|schema.Array) != 0 && v != "{}" && v != "[]"
	}
	return s.Keywords().Has(schema.DependentRequired) || slices.ContainsFunc(s.Constants(), holdsSomething)
}

// describing returns the subschemas that some schemas have for what may be the same field or item as a part's.
func describing(all schemas, part literal.Part) (found schemas) {
	for _, s := range all {
		for _, p := range s.Parts() {
			isOtherField := p.Keyword == schema.Properties && part.Keyword == schema.Properties && p.Name != part.Name
			if !p.IsInPlace() && !isOtherField {
				found = append(found, p.Schema)
			}
		}
	}
	return found
}
