package accept

import (
	"math/big"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// fitsSet holds unless a CRD's set or map list has more items than there are values for them. That follows from
// its other conditions, but the solver cannot count that far.
func (e *Encoder) fitsSet(s Schema, v view.Value) sat.Formula {
	if !e.Schemas.Prunes() || !s.Keywords.Has(schema.ListType) {
		return sat.True
	}
	most := valuesOf(s.Items)
	if keys := s.Keywords.Get(schema.ListMapKeys).Items(); len(keys) > 0 && !s.Items.Nullable {
		most = big.NewRat(1, 1)
		for _, key := range keys {
			count := valuesOf(schema.ToField(key.Text()).From(s.Items))
			if count == nil {
				return sat.True
			}
			most.Mul(most, count)
		}
	}
	if most == nil {
		return sat.True
	}
	return e.OfKind(schema.Array, v, func() sat.Formula { return e.AtMost(e.measure(schema.Array, v), linear.Number(most)) })
}

// valuesOf returns a number that the count of a type's values does not exceed, or nil.
func valuesOf(t *schema.Type) *big.Rat {
	if t == nil || t.Nullable {
		return nil
	}
	least, most := t.Keywords.Get(schema.Minimum).Rat(), t.Keywords.Get(schema.Maximum).Rat()
	switch {
	case len(t.Enum) > 0:
		return big.NewRat(int64(len(t.Enum)), 1)
	case t.Kinds == schema.Boolean:
		return big.NewRat(2, 1)
	case t.Kinds == schema.Integer && least != nil && most != nil && least.Cmp(most) <= 0:
		return most.Add(most.Sub(most, least), big.NewRat(1, 1))
	}
	return nil
}
