package accept

import (
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// Parts holds if a value meets all the subschemas of a resolved schema.
func (e *Encoder) Parts(s Schema, v view.Value) sat.Formula {
	conditions := make([]sat.Formula, len(s.Parts))
	for i, part := range s.Parts {
		conditions[i] = e.meets(s, part, v)
	}
	return e.And(conditions...)
}

// Part holds if a value meets the subschemas under one keyword.
func (e *Encoder) Part(s Schema, keyword schema.Keyword, v view.Value) sat.Formula {
	var conditions []sat.Formula
	for _, part := range s.Parts {
		if part.Keyword == keyword {
			conditions = append(conditions, e.meets(s, part, v))
		}
	}
	return e.And(conditions...)
}

func partsUnder(s Schema, keyword schema.Keyword) []schema.Subschema {
	return slices.DeleteFunc(slices.Clone(s.Parts), func(part schema.Subschema) bool { return part.Keyword != keyword })
}

func (e *Encoder) meets(s Schema, part schema.Subschema, v view.Value) sat.Formula {
	sub := s.Below(part.Type)
	accepts := func(entry view.Entry) sat.Formula { return e.Accepts(sub, entry.Value) }
	everyEntry := func(test func(view.Entry) sat.Formula) sat.Formula {
		return e.OfKind(schema.Object, v, func() sat.Formula { return v.Entries().All(test) })
	}
	switch part.Keyword {
	case schema.Also, schema.Then, schema.Else, schema.DependentSchemas:
		return e.Implies(e.applies(s, part, v), e.Accepts(sub, v))
	case schema.Not:
		return e.Accepts(sub, v).Not()
	case schema.PropertyNames:
		return everyEntry(func(entry view.Entry) sat.Formula { return e.Accepts(sub, e.Plain(entry.Key)) })
	case schema.PatternProperties:
		return everyEntry(func(entry view.Entry) sat.Formula {
			return e.Implies(e.matches(part.Name, entry.Key), accepts(entry))
		})
	case schema.UnevaluatedProperties:
		return everyEntry(func(entry view.Entry) sat.Formula {
			return e.Or(e.evaluates(s, v, entry), accepts(entry))
		})
	case schema.PrefixItems:
		index, _ := strconv.Atoi(part.Name) // the reader numbers them
		return e.OfKind(schema.Array, v, func() sat.Formula {
			return e.Every(v.InPrefix(index), func(item view.Value) sat.Formula { return e.Accepts(sub, item) })
		})
	case schema.UnevaluatedItems:
		return e.unevaluatedItems(s, part.Type, v)
	case schema.Contains:
		return e.OfKind(schema.Array, v, func() sat.Formula {
			least, most := count(s, schema.MinContains, 1), count(s, schema.MaxContains, -1)
			enough := v.Items().AtLeast(least, accepts)
			if most < 0 {
				return enough
			}
			return e.And(enough, v.Items().AtLeast(most+1, accepts).Not())
		})
	case schema.If, schema.Mapping, schema.ContentSchema:
		return sat.True
	}
	return e.Defined()
}

// UnderstandsPart reports whether Part states all that the subschemas under a keyword demand.
func UnderstandsPart(keyword schema.Keyword) bool {
	return slices.Contains([]schema.Keyword{
		schema.Also, schema.Not, schema.If, schema.Then, schema.Else, schema.DependentSchemas, schema.PropertyNames,
		schema.PatternProperties, schema.UnevaluatedProperties, schema.PrefixItems, schema.UnevaluatedItems,
		schema.Contains,
	}, keyword)
}

func count(s Schema, keyword schema.Keyword, otherwise int) int {
	n, err := strconv.Atoi(string(s.Keywords.Get(keyword)))
	if err != nil {
		return otherwise
	}
	return n
}

// applies holds if a subschema is held against the value itself, and counts towards its verdict.
func (e *Encoder) applies(s Schema, part schema.Subschema, v view.Value) sat.Formula {
	switch part.Keyword {
	case schema.Also:
		return sat.True
	case schema.DependentSchemas:
		return e.And(e.Is(v.Term, schema.Object), e.Exists(v.Field(part.Name)))
	case schema.If, schema.Then, schema.Else:
		if conditions := partsUnder(s, schema.If); len(conditions) > 0 {
			return e.Accepts(s.Below(conditions[0].Type), v).Is(part.Keyword != schema.Else)
		}
	}
	return sat.False
}

// mostChained bounds a chain of schemas that judge the same value, which may be a cycle.
const mostChained = 12

// Declares holds if a schema, or one beside it that the value matches, has a field of that name.
func (e *Encoder) Declares(s Schema, v view.Value, name string) sat.Formula {
	return e.anyApplying(e.Resolve(s), v, mostChained, func(one Schema) sat.Formula {
		return e.Names(one, e.Constant(schema.Quote(name)))
	})
}

// evaluates holds if a schema, or one beside it, has already judged an entry.
func (e *Encoder) evaluates(s Schema, v view.Value, entry view.Entry) sat.Formula {
	return e.anyApplying(s, v, mostChained, func(one Schema) sat.Formula {
		for _, f := range e.fields(one) {
			v.Sent(f.Name)
		}
		isOther := one.Type != s.Type
		judgesTheRest := one.Values != nil || isOther && len(partsUnder(one, schema.UnevaluatedProperties)) > 0
		return e.Or(sat.Constant(judgesTheRest), e.Names(one, entry.Key))
	})
}

// anyApplying holds if a test does of a resolved schema, or of one of its alternatives and parts that applies.
func (e *Encoder) anyApplying(s Schema, v view.Value, depth int, test func(Schema) sat.Formula) sat.Formula {
	if depth == 0 || !e.Steps.Spend(len(s.Variants)+len(s.Parts)) {
		return e.Defined()
	}
	options := []sat.Formula{test(s)}
	add := func(t *schema.Type, applies sat.Formula) {
		if applies != sat.False {
			options = append(options, e.And(applies, e.anyApplying(e.Resolve(s.Below(t)), v, depth-1, test)))
		}
	}
	for _, variant := range s.Variants {
		add(variant, e.Accepts(s.Below(variant), v))
	}
	for _, part := range s.Parts {
		add(part.Type, e.applies(s, part, v))
	}
	return e.Or(options...)
}

// laterItems holds if the items after those of prefixItems are of a type.
func (e *Encoder) laterItems(s Schema, items *schema.Type, v view.Value) sat.Formula {
	return e.OfKind(schema.Array, v, func() sat.Formula {
		return e.SomeLaterItem(s, v, func(item view.Value) sat.Formula { return e.Accepts(s.Below(items), item).Not() }).Not()
	})
}

// SomeLaterItem holds if an item after those of prefixItems passes a test.
func (e *Encoder) SomeLaterItem(s Schema, v view.Value, test func(view.Value) sat.Formula) sat.Formula {
	inPrefix := slices.Repeat([]sat.Formula{sat.True}, len(partsUnder(s, schema.PrefixItems)))
	return e.onlyAt(inPrefix, v, test).Not()
}

// onlyAt holds if a list's items pass a test only at the indexes whose conditions hold.
func (e *Encoder) onlyAt(indexes []sat.Formula, v view.Value, test func(view.Value) sat.Formula) sat.Formula {
	var early, conditions []sat.Formula
	for index, allowed := range indexes {
		early = append(early, e.And(allowed, e.Some(v.InPrefix(index), test)))
	}
	// No more items pass in all than do at those indexes.
	for n := 1; n <= len(early)+1; n++ {
		inAll := v.Items().AtLeast(n, func(item view.Entry) sat.Formula { return test(item.Value) })
		conditions = append(conditions, e.Implies(inAll, e.AtLeast(n, early)))
	}
	return e.And(conditions...)
}

// unevaluatedItems holds if the items that neither a schema nor one beside it has judged are of a type.
func (e *Encoder) unevaluatedItems(s Schema, items *schema.Type, v view.Value) sat.Formula {
	return e.OfKind(schema.Array, v, func() sat.Formula {
		longest := 0
		judgesAll := e.anyApplying(s, v, mostChained, func(one Schema) sat.Formula {
			longest = max(longest, len(partsUnder(one, schema.PrefixItems)))
			return sat.Constant(one.Items != nil || one.Type != s.Type && len(partsUnder(one, schema.UnevaluatedItems)) > 0)
		})
		inPrefix := make([]sat.Formula, longest)
		for index := range inPrefix {
			inPrefix[index] = e.anyApplying(s, v, mostChained, func(one Schema) sat.Formula {
				return sat.Constant(index < len(partsUnder(one, schema.PrefixItems)))
			})
		}
		return e.Or(judgesAll, e.onlyAt(inPrefix, v, func(item view.Value) sat.Formula {
			isContained := e.anyApplying(s, v, mostChained, func(one Schema) sat.Formula {
				if contains := partsUnder(one, schema.Contains); len(contains) > 0 {
					return e.Accepts(one.Below(contains[0].Type), item)
				}
				return sat.False
			})
			return e.Or(isContained, e.Accepts(s.Below(items), item)).Not()
		}))
	})
}

// Typical holds unless an object has a key that the alternative which it matches does not declare.
// Such a key is allowed, but clients do not send one.
func (e *Encoder) Typical(s Schema, v view.Value) sat.Formula {
	s = e.Resolve(s)
	return e.OfKind(schema.Object, v, func() sat.Formula {
		hasFields := e.anyApplying(s, v, mostChained, func(one Schema) sat.Formula {
			return sat.Constant(len(one.Fields) > 0)
		})
		return v.Entries().All(func(entry view.Entry) sat.Formula {
			isMentioned := e.anyApplying(s, v, mostChained, func(one Schema) sat.Formula {
				return sat.Constant(entry.Key.Fixed != "" && one.Field(entry.Key.Fixed.Text()) != nil)
			})
			return e.Or(hasFields.Not(), isMentioned, e.evaluates(s, v, entry))
		})
	})
}
