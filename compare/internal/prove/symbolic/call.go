package symbolic

import (
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/schema"
)

// Call is a function that the solver does not understand, such as isURL. Its result is an unknown
// like any other, which is the same wherever the call is. To build a value, the solver runs it.
type Call struct {
	Key       string // equal for calls that have the same result
	Arguments []*Term

	// Run returns the result, or the empty Value for an error. It is nil if the call cannot be run.
	Run func(Assignment) schema.Value

	inputs  []*Term
	isGuess bool // Run gives only one of the values that the result could be
}

// Assignment gives values to some terms.
type Assignment map[*Term]schema.Value

// Result returns what a call returns. It is absent if the call fails.
func (p *Problem) Result(call Call) *Term {
	key := "call " + call.Key
	if p.computed[key] == nil {
		t := p.Optional()
		call.inputs, call.isGuess = p.inputsOf(call.Arguments), p.restsOnGuess(call.Arguments)
		t.call = &call
		p.computed[key] = t
	}
	return p.computed[key]
}

func (p *Problem) restsOnGuess(terms []*Term) bool {
	return slices.ContainsFunc(terms, func(t *Term) bool {
		return t != nil && (t.call != nil && t.call.isGuess || t.isSum && p.restsOnGuess(p.owners(*t.number)))
	})
}

// itemOf takes a slot of a list that a call returns to hold the item at that position.
func (p *Problem) itemOf(list *Term, index int) *Call {
	call := &Call{inputs: list.call.inputs, isGuess: true}
	if list.call.Run != nil {
		call.Run = func(values Assignment) schema.Value {
			if items := p.Evaluate(list, values).Items(); index < len(items) {
				return items[index]
			}
			return ""
		}
	}
	return call
}

// Passes holds if a string passes a check that can only be run. Checks with one name are one check.
func (p *Problem) Passes(t *Term, name string, check func(string) bool) sat.Formula {
	if t.Fixed != "" {
		return sat.Constant(check(t.Fixed.Text()))
	}
	run := func(values Assignment) schema.Value {
		if check(p.Evaluate(t, values).Text()) {
			return schema.True
		}
		return ""
	}
	return p.Result(Call{Key: name + " of " + t.Name(), Arguments: []*Term{t}, Run: run}).Present
}

// CanEvaluate reports whether a term's value follows from those of its inputs.
func (p *Problem) CanEvaluate(t *Term) bool {
	switch {
	case t == nil:
		return false
	case t.call != nil:
		return t.call.Run != nil
	case t.isSum:
		return p.canEvaluateAll(p.owners(*t.number))
	}
	return true
}

func (p *Problem) canEvaluateAll(terms []*Term) bool {
	return !slices.ContainsFunc(terms, func(t *Term) bool { return !p.CanEvaluate(t) })
}

// Evaluate returns a term's value, given those of its inputs.
func (p *Problem) Evaluate(t *Term, values Assignment) schema.Value {
	switch {
	case t.Fixed != "":
		return t.Fixed
	case values[t] != "":
		return values[t]
	case t.call != nil:
		p.Steps.Spend(runCost)
		return t.call.Run(values)
	case t.isSum:
		return schema.RatValue(t.number.At(p.measure(*t.number, values)))
	}
	return ""
}

// runCost is what running a call costs.
const runCost = 100

func (p *Problem) measure(sum linear.Sum, values Assignment) map[linear.Variable]*big.Rat {
	numbers := map[linear.Variable]*big.Rat{}
	for _, a := range sum.Addends {
		v := p.variables[a.Variable]
		owner := p.Evaluate(v.owner, values)
		switch v.measure {
		case length:
			numbers[a.Variable] = big.NewRat(int64(utf8.RuneCountInString(owner.Text())), 1)
		case size:
			numbers[a.Variable] = big.NewRat(int64(len(owner.Items())), 1)
		default:
			numbers[a.Variable] = owner.Rat()
		}
	}
	return numbers
}

// subjects returns the terms that an atom is about. One is nil if it is about a size.
func (p *Problem) subjects(a *atom) []*Term {
	switch a.test {
	case nothing:
		return []*Term{nil}
	case isAtLeast:
		return p.owners(a.bound.Sum)
	case sameText:
		return []*Term{a.term, a.other}
	}
	return []*Term{a.term}
}

// evaluate reports whether a literal is true of some values.
func (p *Problem) evaluate(literal sat.Formula, values Assignment) bool {
	a := p.atoms[literal.Positive()]
	if a.test == isAtLeast {
		return p.inequality(literal).Holds(p.measure(a.bound.Sum, values))
	}
	var holds bool
	switch v := p.Evaluate(a.term, values); a.test {
	case isPresent:
		holds = v != ""
	case hasKind:
		holds = kindOf(v) == a.kind
	case isTrue:
		holds = v == schema.True
	case equalsText:
		holds = v.Text() == a.text
	case sameText:
		holds = v.Text() == p.Evaluate(a.other, values).Text()
	case matches:
		holds = a.language.Contains(v.Text())
	case isMultiple:
		holds = v.Rat() == nil || linear.Divides(a.step, v.Rat())
	}
	return holds != literal.Negated()
}
