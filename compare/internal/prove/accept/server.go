package accept

import (
	"math"
	"math/big"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// This file has what a Kubernetes server does otherwise than JSON Schema says.

// asHeld returns a condition on a number and a keyword's value. A server drops the fraction of that value
// before it holds an integer against it.
func (e *Encoder) asHeld(v view.Value, setting *big.Rat, condition func(*big.Rat) sat.Formula) sat.Formula {
	float, _ := setting.Float64()
	fits := float >= math.MinInt64 && float < math.MaxInt64
	if !e.Schemas.Prunes() || fits && setting.IsInt() {
		return condition(setting)
	}
	whole := big.NewRat(math.MinInt64, 1) // what amd64 makes of a float that is too large
	if fits {
		whole.SetInt64(int64(float))
	}
	isInteger := e.And(e.Is(v.Term, schema.Integer), e.inRange("int64", v))
	return e.Or(e.And(isInteger.Not(), condition(setting)), e.And(isInteger, condition(whole)))
}

// roundsTo holds if a server takes a fraction for the whole number in an enum, as it does 1.5 for 1.
// That makes a poor example, so it is left to the second look.
func (e *Encoder) roundsTo(s Schema, v view.Value, allowed schema.Value) sat.Formula {
	if !e.Literal || !e.Schemas.Prunes() || allowed.Kinds() != schema.Integer || s.Kinds.Allowed()&schema.Number != schema.Number {
		return sat.False
	}
	n, whole := e.Number(v.Term), linear.Number(allowed.Rat())
	above, below := e.Below(whole.Minus(linear.Int(1)), n), e.Below(n, whole.Plus(linear.Int(1)))
	switch allowed.Rat().Sign() {
	case 1:
		above = e.AtMost(whole, n)
	case -1:
		below = e.AtMost(n, whole)
	}
	return e.And(e.Is(v.Term, schema.Number), above, below)
}

// Survives holds if a further schema, such as that of a storage version, prunes nothing that was sent.
func (e *Encoder) Survives(t *schema.Type, v view.Value) sat.Formula { return e.survives(t, false, v) }

func (e *Encoder) survives(t *schema.Type, keeps bool, v view.Value) sat.Formula {
	if t == nil || v.Fixed != "" { // what is known is a default
		return sat.True
	}
	keeps = keeps || t.Keywords.Has(schema.PreserveUnknown)
	isNullFor := func(t *schema.Type, v view.Value) sat.Formula {
		return e.And(sat.Constant(!t.Nullable), v.MayBe(symbolic.Null))
	}
	ofEntry := func(entry view.Entry) sat.Formula {
		below := t.Values
		if f := t.Field(entry.Key.Fixed.Text()); f != nil && !f.Undeclared {
			below = f.Type
		}
		if below == nil {
			return sat.Constant(keeps || entry.Fixed != "")
		}
		return e.And(isNullFor(below, entry.Value).Not(), e.survives(below, false, entry.Value))
	}
	ofItem := func(item view.Entry) sat.Formula {
		if t.Items != nil && t.Items.Keywords.Has(schema.Default) {
			return e.And(isNullFor(t.Items, item.Value).Not(), e.survives(t.Items, keeps, item.Value))
		}
		return e.survives(t.Items, keeps, item.Value)
	}
	return e.Lazy(func() sat.Formula {
		for _, f := range t.Fields {
			v.Sent(f.Name)
		}
		return e.And(
			e.OfKind(schema.Object, v, func() sat.Formula { return v.Entries().All(ofEntry) }),
			e.OfKind(schema.Array, v, func() sat.Formula { return v.Items().All(ofItem) }),
		)
	})
}
