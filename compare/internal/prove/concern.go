package prove

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Concern is the part of a schema that a question is about. It returns the condition that this part
// of a resolved schema, of either side, puts on a value.
type Concern func(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula

// Keywords concerns some keywords. It is nil if one of them is not about which values are valid.
func Keywords(keywords ...schema.Keyword) Concern {
	if slices.Contains(keywords, schema.PreserveUnknown) {
		return UnknownFields
	}
	if slices.Contains(keywords, schema.Embedded) {
		return Everything // it also brings required fields
	}
	if slices.ContainsFunc(keywords, func(k schema.Keyword) bool { return !accept.Understands(k) }) {
		return nil
	}
	return func(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
		conditions := make([]sat.Formula, len(keywords))
		for i, keyword := range keywords {
			conditions[i] = e.Keyword(s, keyword, v)
		}
		return e.UnlessNull(s, v, e.And(conditions...))
	}
}

// Enum concerns the list of allowed values.
func Enum(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
	return e.UnlessNull(s, v, e.Enum(s, v))
}

// Null concerns whether null is allowed.
func Null(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
	return e.Or(sat.Constant(s.Nullable), e.Is(v.Term, symbolic.Null).Not())
}

// Everything concerns all that a schema says of a value, and of what that holds.
func Everything(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
	return e.And(e.Accepts(s, v), keeps(s, v.LosesData(view.AnyField)))
}

// keeps holds unless the schema is To's, and the value loses something there.
func keeps(s accept.Schema, loses sat.Formula) sat.Formula {
	if s.Side == view.From {
		return sat.True
	}
	return loses.Not()
}

// UnknownFields concerns whether the fields that From keeps without declaring them stay.
func UnknownFields(_ *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
	return keeps(s, v.LosesData(view.UndeclaredField))
}

// Union concerns a oneOf or anyOf as a whole.
func Union(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
	return e.UnlessNull(s, v, e.Union(s, v))
}

// Part concerns the subschemas under a keyword. It is nil if no validator follows them.
func Part(keyword schema.Keyword) Concern {
	if !accept.UnderstandsPart(keyword) {
		return nil
	}
	return func(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
		if keyword != schema.Not && keyword != schema.Also {
			return e.Accepts(s, v) // the others change what one another, items and additionalProperties apply to
		}
		return e.UnlessNull(s, v, e.Part(s, keyword, v))
	}
}

// Rules concerns some CEL rules, each of which either side may have.
func Rules(some []schema.Validation) Concern {
	return func(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
		rules := sets.Filter(s.Rules, func(rule schema.Validation) bool { return slices.Contains(some, rule) })
		return e.Or(e.Rules(rules, v), e.Is(v.Term, symbolic.Null))
	}
}

// Requirement concerns whether an object must have a field.
func Requirement(name string) Concern {
	return func(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
		return e.Requires(s, s.Field(name), v)
	}
}

// Field concerns all that an object's schema says of one key, be it declared or not.
func Field(name string) Concern {
	return func(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
		f := s.Field(name)
		if f == nil || f.Undeclared {
			f = &schema.Field{Name: name, Type: s.Values}
		}
		loses := e.Some(v.Under(view.From).Field(name), func(field view.Value) sat.Formula {
			return e.Or(field.IsDropped(), field.LosesData(view.AnyField))
		})
		isKept := keeps(s, e.And(e.Is(v.Term, schema.Object), loses))
		conditions := []sat.Formula{e.Requires(s, s.Field(name), v)}
		if f.Type != nil {
			conditions = append(conditions, e.AcceptsField(s, f, v))
		} else if s.Keywords.Has(schema.Closed) || e.Schemas.Traits().ListsServed && s.Side == view.To {
			conditions = append(conditions, e.Exists(v.Field(name)).Not())
		}
		return e.And(append(conditions, isKept)...)
	}
}

// Itself concerns all that a schema says of a value, but not of what that holds.
func Itself(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
	return e.UnlessNull(s, v, e.And(e.Constraints(s, v), e.Rules(s.Rules, v)))
}
