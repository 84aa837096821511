// Package logic has the part of CEL that does not depend on its values: errors, Booleans, variables and loops.
// The translations of a CRD's rules and of protovalidate's share it, each with its own type of value.
package logic

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/ast"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
)

// Value is one value that an expression may have.
type Value interface {
	// Identity is equal for values that are the same.
	Identity() string
}

// Choice is the value that an expression has under some condition.
type Choice[V Value] struct {
	When sat.Formula
	Then V
}

// Outcome is the values that an expression may have. At most one condition holds, and where
// none does, the expression is an error.
type Outcome[V Value] []Choice[V]

// Always returns the outcome that is one value.
func Always[V Value](v V) Outcome[V] { return Outcome[V]{{sat.True, v}} }

// Identity is equal for outcomes that are the same.
func (o Outcome[V]) Identity() string {
	var text string
	for _, c := range o {
		text += fmt.Sprintf("[%d %s]", c.When, c.Then.Identity())
	}
	return text
}

// Values is what a translation says of its values.
type Values[V Value] struct {
	Evaluate func(ast.Expr, *Scope[V]) Outcome[V]
	Boolean  func(bool) V
	Is       func(v V, wanted bool) sat.Formula // holds if a value is that Boolean
	Merge    func(Outcome[V]) Outcome[V]        // joins the choices that have one value
}

// Logic combines the outcomes of one problem.
type Logic[V Value] struct {
	p      *symbolic.Problem
	values Values[V]
}

// New returns the logic of a problem.
func New[V Value](p *symbolic.Problem, values Values[V]) Logic[V] { return Logic[V]{p, values} }

// ValueCost is the steps that working on one value of an expression costs.
const ValueCost = 30

// Where holds if an expression has a value that passes a test.
func (l Logic[V]) Where(o Outcome[V], test func(V) sat.Formula) sat.Formula {
	options := make([]sat.Formula, len(o))
	for i, c := range o {
		options[i] = l.p.And(c.When, test(c.Then))
	}
	return l.p.Or(options...)
}

// Succeeds holds if none of some expressions is an error.
func (l Logic[V]) Succeeds(outcomes ...Outcome[V]) sat.Formula {
	each := make([]sat.Formula, len(outcomes))
	for i, o := range outcomes {
		each[i] = l.Where(o, func(V) sat.Formula { return sat.True })
	}
	return l.p.And(each...)
}

// Gives holds if an expression is the Boolean that is wanted.
func (l Logic[V]) Gives(o Outcome[V], wanted bool) sat.Formula {
	return l.Where(o, func(v V) sat.Formula { return l.values.Is(v, wanted) })
}

// Boolean returns one that is an error where neither condition holds.
func (l Logic[V]) Boolean(whenTrue, whenFalse sat.Formula) Outcome[V] {
	return l.OnlyIf(sat.True, Outcome[V]{{whenTrue, l.values.Boolean(true)}, {whenFalse, l.values.Boolean(false)}})
}

// Decided returns a Boolean that is never an error.
func (l Logic[V]) Decided(holds sat.Formula) Outcome[V] { return l.Boolean(holds, holds.Not()) }

// Negation is !. An error stays one.
func (l Logic[V]) Negation(o Outcome[V]) Outcome[V] {
	return l.Boolean(l.Gives(o, false), l.Gives(o, true))
}

// OnlyIf makes an expression an error where a condition fails.
func (l Logic[V]) OnlyIf(condition sat.Formula, o Outcome[V]) Outcome[V] {
	var kept Outcome[V]
	for _, c := range o {
		if when := l.p.And(c.When, condition); when != sat.False {
			kept = append(kept, Choice[V]{when, c.Then})
		}
	}
	return kept
}

// Each applies a function to every value of an expression. An error stays one.
func (l Logic[V]) Each(o Outcome[V], apply func(V) Outcome[V]) Outcome[V] {
	var results Outcome[V]
	for _, c := range o {
		if !l.p.Steps.Spend(ValueCost + len(results)) {
			return nil
		}
		results = append(results, l.OnlyIf(c.When, apply(c.Then))...)
	}
	return l.values.Merge(results)
}

// EachOf is Each for several expressions.
func (l Logic[V]) EachOf(outcomes []Outcome[V], apply func([]V) Outcome[V]) Outcome[V] {
	if len(outcomes) == 0 {
		return apply(nil)
	}
	return l.Each(outcomes[0], func(first V) Outcome[V] {
		return l.EachOf(outcomes[1:], func(rest []V) Outcome[V] { return apply(slices.Concat([]V{first}, rest)) })
	})
}

// Joined joins the choices whose values are the same by some test, and drops those that never hold.
func (l Logic[V]) Joined(o Outcome[V], same func(a, b V) bool) Outcome[V] {
	var joined Outcome[V]
	for _, c := range o {
		if i := slices.IndexFunc(joined, func(other Choice[V]) bool { return same(other.Then, c.Then) }); i >= 0 {
			joined[i].When = l.p.Or(joined[i].When, c.When)
		} else if c.When != sat.False {
			joined = append(joined, c)
		}
	}
	return joined
}
