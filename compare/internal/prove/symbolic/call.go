package symbolic

import (
	"math/big"
	"slices"
	"strings"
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

	inputs []*Term
}

// Assignment gives values to some terms.
type Assignment map[*Term]schema.Value

// Result returns what a call returns. It is absent if the call fails.
func (p *Problem) Result(call Call) *Term {
	key := "call " + call.Key
	if p.computed[key] == nil {
		t := p.Optional()
		call.inputs, t.call = p.inputsOf(call.Arguments), &call
		p.computed[key] = t
	}
	return p.computed[key]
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
		if v.measure == length {
			numbers[a.Variable] = big.NewRat(int64(utf8.RuneCountInString(owner.Text())), 1)
		} else {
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

// trial is a literal that can be checked once some inputs have values.
type trial struct {
	literal sat.Formula
	inputs  []*Term
	hasCall bool
}

// runCalls looks for inputs on which the calls return what the solution takes them to. If it finds
// none, it rules out what stands in the way.
func (s *Solution) runCalls() bool {
	p := s.p
	var trials []trial
	for _, literal := range s.literals {
		a := p.atoms[literal.Positive()]
		subjects := p.subjects(a)
		if !p.canEvaluateAll(subjects) {
			continue
		}
		hasCall := slices.ContainsFunc(subjects, func(t *Term) bool { return t.call != nil })
		if hasCall || a.test != isPresent && a.test != hasKind {
			trials = append(trials, trial{literal, p.inputsOf(subjects), hasCall})
		}
	}
	ok := true
	for {
		first := slices.IndexFunc(trials, func(t trial) bool { return t.hasCall })
		if first < 0 {
			return ok
		}
		var group []trial
		group, trials = connected(trials, first)
		ok = s.runGroup(group) && ok
	}
}

// connected splits off the trials that share inputs with one, directly or through others.
func connected(trials []trial, first int) (group, rest []trial) {
	group, rest = []trial{trials[first]}, slices.Concat(trials[:first], trials[first+1:])
	for i := 0; i < len(group); i++ {
		inputs := group[i].inputs
		rest = slices.DeleteFunc(rest, func(other trial) bool {
			shares := slices.ContainsFunc(other.inputs, func(t *Term) bool { return slices.Contains(inputs, t) })
			if shares {
				group = append(group, other)
			}
			return shares
		})
	}
	return group, rest
}

func (s *Solution) runGroup(group []trial) bool {
	var inputs []*Term
	var literals []sat.Formula
	for _, t := range group {
		inputs, literals = append(inputs, t.inputs...), append(literals, t.literal)
	}
	inputs = s.p.inputsOf(inputs)
	candidates := make([][]schema.Value, len(inputs))
	exhaustive := true
	for i, input := range inputs {
		var all bool
		candidates[i], all = s.candidates(input)
		// The candidates are all of one kind, so they are exhaustive only if the solution demands that kind.
		isOfKind := s.p.Is(input, s.kind(input))
		if s.holds[isOfKind] {
			literals = append(literals, isOfKind)
		}
		exhaustive = exhaustive && all && s.holds[isOfKind]
	}
	if s.try(group, inputs, candidates) {
		return true
	}
	s.ruleOut(literals, exhaustive)
	return false
}

// try gives the inputs their candidates in turn, and checks each literal as soon as it can.
func (s *Solution) try(trials []trial, inputs []*Term, candidates [][]schema.Value) bool {
	var later []trial
	for _, t := range trials {
		if len(inputs) > 0 && slices.ContainsFunc(t.inputs, func(input *Term) bool { return input.ID >= inputs[0].ID }) {
			later = append(later, t)
		} else if !s.p.Steps.Spend(literalCost) || !s.p.evaluate(t.literal, s.chosen) {
			return false
		}
	}
	if len(inputs) == 0 {
		return true
	}
	for _, candidate := range candidates[0] {
		s.chosen[inputs[0]] = candidate
		if s.try(later, inputs[1:], candidates[1:]) {
			return true
		}
	}
	return false
}

// candidates returns values to try for an input, and whether it can have no others.
func (s *Solution) candidates(input *Term) ([]schema.Value, bool) {
	const some = 24
	kind := s.kind(input)
	if kind == schema.Boolean {
		return []schema.Value{schema.False, schema.True}, true
	}
	own, all := s.alternatives(input, some)
	if all {
		return own, true
	}
	var suggested []schema.Value
	for _, v := range s.p.suggestions {
		if kindOf(v) == kind && !slices.Contains(suggested, v) {
			suggested = append(suggested, v)
		}
		// A number in a rule may be a limit on the length of some part of the string.
		if n := v.Rat(); kind == schema.String && n != nil && n.Sign() > 0 && clamp(n) < mostElements {
			suggested = append(suggested, schema.Quote(strings.Repeat("a", clamp(n))))
		}
	}
	first := min(len(own), 1)
	return slices.Concat(own[:first], suggested, own[first:]), false
}
