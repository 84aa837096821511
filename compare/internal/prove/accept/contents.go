package accept

import (
	"slices"
	"sync"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// acceptance returns a new atom for Accepts. What it means is worked out only if a solution depends on it.
func (e *Encoder) acceptance(declared Schema, v view.Value) sat.Formula {
	resolved := sync.OnceValues(func() (Schema, sat.Formula) {
		s := e.Resolve(declared)
		return s, e.And(e.Constraints(s, v), e.Rules(s.Rules, v))
	})
	accepts := e.Defined()
	e.Define(accepts, symbolic.Definition{Stage: symbolic.Defining, Follows: func(holds bool) sat.Formula {
		s, itself := resolved()
		fields := slices.DeleteFunc(slices.Clone(e.fields(s)), func(f *schema.Field) bool { return f.Undeclared })
		if holds {
			fields = e.putOff(accepts, s, fields, v)
		}
		return e.UnlessNull(s, v, e.And(itself, e.contents(s, fields, v))).Is(holds)
	}})
	return accepts
}

// putOff returns the fields that some condition speaks of. The others, which are most, are absent from any example.
// So what an object's being accepted implies for one of them is added only once that changes.
func (e *Encoder) putOff(accepts sat.Formula, s Schema, fields []*schema.Field, v view.Value) (now []*schema.Field) {
	var later []*schema.Field
	for _, f := range fields {
		if v.IsUnasked(f.Name) {
			later = append(later, f)
		} else {
			now = append(now, f)
		}
	}
	if len(later) > 0 {
		v.OnNewField(func(name string) {
			if i := slices.IndexFunc(later, func(f *schema.Field) bool { return f.Name == name }); i >= 0 {
				e.Imply(accepts, e.AcceptsField(s, later[i], v))
			}
		})
	}
	return now
}

// contents holds if some fields of a value, and its items and entries, are of their types.
func (e *Encoder) contents(s Schema, fields []*schema.Field, v view.Value) sat.Formula {
	var conditions []sat.Formula
	for _, f := range fields {
		conditions = append(conditions, e.AcceptsField(s, f, v))
	}
	if s.Items != nil {
		conditions = append(conditions, e.laterItems(s, s.Items, v), e.fitsSet(s, v))
	}
	if s.Values != nil {
		conditions = append(conditions, e.OfKind(schema.Object, v, func() sat.Formula {
			return v.Entries().All(func(entry view.Entry) sat.Formula {
				return e.Or(e.Names(s, entry.Key), e.Accepts(s.Below(s.Values), entry.Value))
			})
		}))
	}
	return e.And(conditions...)
}
