package symbolic

import (
	"math/big"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/schema"
)

// Solution is a set of atoms that meets a problem's demands, with numbers and strings that fit them.
type Solution struct {
	p        *Problem
	literals []sat.Formula
	holds    map[sat.Formula]bool

	system  linear.System
	numbers map[linear.Variable]*big.Rat
	texts   map[*Term]*text
	chosen  map[*Term]schema.Value // the inputs of calls
}

// literalCost is what interpreting a literal costs.
const literalCost = 10

// interpret finds numbers and strings for some literals. If it cannot, it rules them out and returns nil.
func (p *Problem) interpret(literals []sat.Formula) *Solution {
	p.Steps.Spend(literalCost * len(literals))
	s := &Solution{p: p, literals: literals, holds: map[sat.Formula]bool{}, chosen: map[*Term]schema.Value{}}
	for _, literal := range literals {
		s.holds[literal] = true
	}
	if !s.solveNumbers() || !s.solveTexts() {
		return nil
	}
	return s
}

// inequality returns what a literal about a bound says.
func (p *Problem) inequality(literal sat.Formula) linear.Inequality {
	q := p.atoms[literal.Positive()].bound
	if literal.Negated() {
		q.Sum, q.Strict = q.Sum.Negated(), !q.Strict
	}
	q.Because = []sat.Formula{literal}
	return q
}

func (s *Solution) solveNumbers() bool {
	p := s.p
	s.system.Multiples = map[linear.Variable][]linear.Multiple{}
	var used []sat.Formula
	for _, literal := range s.literals {
		switch a := p.atoms[literal.Positive()]; a.test {
		case isAtLeast:
			s.system.Inequalities = append(s.system.Inequalities, p.inequality(literal))
			for _, addend := range a.bound.Sum.Addends {
				s.declare(addend.Variable)
			}
		case isMultiple:
			v := a.term.number.Addends[0].Variable
			multiple := linear.Multiple{Step: a.step, Is: !literal.Negated(), Because: literal}
			s.system.Multiples[v] = append(s.system.Multiples[v], multiple)
		default:
			continue
		}
		used = append(used, literal)
	}
	solution := s.system.Solve(p.Steps)
	switch {
	case solution.Conflict != nil:
		p.Exclude(solution.Conflict...)
	case solution.Values == nil:
		p.giveUpOn(used)
	}
	s.numbers = solution.Values
	return s.numbers != nil
}

// declare adds what is always true of a variable.
func (s *Solution) declare(v linear.Variable) {
	about := s.p.variables[v]
	if about.measure == value || s.system.Multiples[v] != nil {
		return
	}
	s.system.Multiples[v] = []linear.Multiple{{Step: big.NewRat(1, 1), Is: true, Because: sat.True}}
	if about.isNatural() {
		s.system.Inequalities = append(s.system.Inequalities, linear.Inequality{Sum: linear.Of(v)})
	}
}

// largest stands for any length or size that is too great to write out.
const largest = 1 << 30

func clamp(n *big.Rat) int {
	if n.Cmp(big.NewRat(largest, 1)) >= 0 {
		return largest
	}
	return int(linear.Floor(n).Num().Int64())
}

// addSlots gives each element of a small collection a slot, and two of a large one. The others
// are made in their likeness.
func (s *Solution) addSlots() bool {
	const small = 6
	added := false
	for _, c := range slices.Clone(s.p.collections) {
		wanted := clamp(c.Size.At(s.numbers))
		if wanted > small {
			wanted = 2
		}
		if wanted > len(c.slots) {
			c.Slot(wanted - 1)
			added = true
		}
	}
	return added
}

// Has reports whether an optional term is present.
func (s *Solution) Has(t *Term) bool { return t.Present == sat.True || s.holds[t.Present] }

func (s *Solution) kind(t *Term) schema.Kinds {
	for _, kind := range everyKind {
		if f, asked := t.kinds[kind]; asked && s.holds[f] {
			return kind
		}
	}
	for _, kind := range everyKind {
		if f, asked := t.kinds[kind]; !asked || !s.holds[f.Not()] {
			return kind
		}
	}
	return Null
}
