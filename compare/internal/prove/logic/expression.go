package logic

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/internal/sets"
)

// Scope binds a name, and through its parent the others. Nil binds none.
type Scope[V Value] struct {
	parent *Scope[V]
	name   string
	value  Outcome[V]
}

// With returns a scope that binds one more name.
func (s *Scope[V]) With(name string, value Outcome[V]) *Scope[V] { return &Scope[V]{s, name, value} }

// Lookup returns what a name stands for, if it is bound.
func (s *Scope[V]) Lookup(name string) (Outcome[V], bool) {
	for ; s != nil; s = s.parent {
		if s.name == name {
			return s.value, true
		}
	}
	return nil, false
}

// Identity is equal for names that stand for the same, whatever they are called.
func (s *Scope[V]) Identity(name string) string {
	if value, isBound := s.Lookup(name); isBound {
		return value.Identity()
	}
	return name
}

// EvaluateAll returns the outcome of each of some expressions.
func (l Logic[V]) EvaluateAll(exprs []ast.Expr, names *Scope[V]) []Outcome[V] {
	return sets.Map(exprs, func(e ast.Expr) Outcome[V] { return l.values.Evaluate(e, names) })
}

// Junction is || where true decides it, and && where false does. That truth decides it even beside an error.
func (l Logic[V]) Junction(operands []ast.Expr, names *Scope[V], decidedBy bool) Outcome[V] {
	var deciding, yielding []sat.Formula
	for _, operand := range operands {
		o := l.values.Evaluate(operand, names)
		decides := l.Gives(o, decidedBy)
		if decides == sat.True {
			return l.Decided(sat.Constant(decidedBy))
		}
		deciding, yielding = append(deciding, decides), append(yielding, l.Gives(o, !decidedBy))
	}
	if decidedBy {
		return l.Boolean(l.p.Or(deciding...), l.p.And(yielding...))
	}
	return l.Boolean(l.p.And(yielding...), l.p.Or(deciding...))
}

// Loop is a call of all, exists, exists_one, filter or map, over elements of type E.
type Loop[V Value, E any] struct {
	Macro string

	// AtLeast holds if n or more elements pass a test.
	AtLeast func(n int, test func(E) sat.Formula) sat.Formula

	Condition func(E) Outcome[V] // nil for a map that keeps every element
	Result    func(E) Outcome[V] // what filter or map makes of an element

	// List returns the result of those two. Its function gives nothing for an element that is left out.
	List func(kept func(E) Outcome[V]) V
}

// Outcome returns what the loop gives.
func (loop Loop[V, E]) Outcome(l Logic[V]) Outcome[V] {
	gives := func(wanted bool) func(E) sat.Formula {
		return func(e E) sat.Formula {
			if loop.Condition == nil {
				return sat.Constant(wanted)
			}
			return l.Gives(loop.Condition(e), wanted)
		}
	}
	every := func(test func(E) sat.Formula) sat.Formula {
		return loop.AtLeast(1, func(e E) sat.Formula { return test(e).Not() }).Not()
	}
	// As with && and ||, one element decides all and exists, even beside an error. In the others any error counts.
	switch loop.Macro {
	case operators.All:
		return l.Boolean(every(gives(true)), loop.AtLeast(1, gives(false)))
	case operators.Exists:
		return l.Boolean(loop.AtLeast(1, gives(true)), every(gives(false)))
	}
	kept := func(e E) Outcome[V] { return l.OnlyIf(gives(true)(e), loop.Result(e)) }
	succeeds := every(func(e E) sat.Formula { return l.p.Or(gives(false)(e), l.Succeeds(kept(e))) })
	if loop.Macro == operators.Filter || loop.Macro == operators.Map {
		return l.OnlyIf(succeeds, Always(loop.List(kept)))
	}
	return l.OnlyIf(succeeds, l.Decided(l.p.And(loop.AtLeast(1, gives(true)), loop.AtLeast(2, gives(true)).Not())))
}
