package symbolic

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/schema"
)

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
	exhaustive := true
	for _, t := range group {
		inputs, literals = append(inputs, t.inputs...), append(literals, t.literal)
		exhaustive = exhaustive && !s.p.restsOnGuess(s.p.subjects(s.p.atoms[t.literal.Positive()]))
	}
	inputs = s.p.inputsOf(inputs)
	candidates := make([][]schema.Value, len(inputs))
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
	isOpen := func(input *Term) bool { return slices.Contains(inputs, input) }
	for _, t := range trials {
		if slices.ContainsFunc(t.inputs, isOpen) {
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

// oddValues are those that a function is most likely to treat differently from plain ones.
var oddValues = []schema.Value{`"A"`, `"0"`, `"-"`, `"a b"`, `"a.b"`, `""`, "-1", "64", "254", "1000000"}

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
	for _, v := range slices.Concat(s.p.suggestions, oddValues) {
		if kindOf(v) == kind && !slices.Contains(suggested, v) {
			suggested = append(suggested, v)
		}
		// A number in a rule may be a limit on the length of some part of the string.
		if n := v.Rat(); kind == schema.String && n != nil && n.Sign() > 0 && clamp(n) < mostElements {
			atLimit := strings.Repeat("a", clamp(n))
			suggested = append(suggested, schema.Quote(atLimit), schema.Quote(atLimit+"a"))
		}
	}
	first := min(len(own), 1)
	return slices.Concat(own[:first], suggested, own[first:]), false
}
