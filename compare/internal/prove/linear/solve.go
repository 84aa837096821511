package linear

import (
	"maps"
	"math/big"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
)

// Inequality says that a sum is at least zero or, if it is strict, above zero.
type Inequality struct {
	Sum     Sum
	Strict  bool
	Because []sat.Formula
}

// Holds reports whether the inequality is true of some values.
func (q Inequality) Holds(values map[Variable]*big.Rat) bool {
	sign := q.Sum.At(values).Sign()
	return sign > 0 || sign == 0 && !q.Strict
}

// Multiple says that a variable is a whole multiple of a step, or that it is not.
type Multiple struct {
	Step    *big.Rat
	Is      bool
	Because sat.Formula
}

// System is what is demanded of some variables.
type System struct {
	Inequalities []Inequality
	Multiples    map[Variable][]Multiple
}

// Solution has values that are close to zero, or else a conflict. It has neither where the system
// could not be decided.
type Solution struct {
	Values   map[Variable]*big.Rat
	Conflict []sat.Formula // the reasons of some demands that cannot all be met
}

// rowCost is what deriving an inequality costs, for each of its variables.
const rowCost = 40

// Solve eliminates one variable after another, as Fourier and Motzkin did, and then picks their
// values in the reverse order.
func (s System) Solve(steps *budget.Steps) Solution {
	// Each inequality waits under its last variable, which is eliminated first.
	rows := map[Variable][]Inequality{}
	variables := slices.Collect(maps.Keys(s.Multiples))
	for _, q := range s.Inequalities {
		rows[q.last()] = append(rows[q.last()], s.tightened(q))
		for _, a := range q.Sum.Addends {
			variables = append(variables, a.Variable)
		}
	}
	slices.Sort(variables)
	variables = slices.Compact(variables)
	for _, v := range slices.Backward(variables) {
		rows[v] = strongest(rows[v])
		if conflict := s.conflictOfOwnBounds(v, rows[v]); conflict != nil {
			return Solution{Conflict: conflict}
		}
		for _, q := range eliminate(v, rows[v], steps) {
			switch {
			case !q.Sum.IsConstant():
				rows[q.last()] = append(rows[q.last()], s.tightened(q))
			case !q.Holds(nil):
				return Solution{Conflict: q.Because}
			}
		}
	}
	values := map[Variable]*big.Rat{}
	for _, v := range variables {
		for value := range s.Candidates(v, rows[v], values) {
			values[v] = value
			break
		}
		if values[v] == nil || steps.Exhausted() {
			return Solution{}
		}
	}
	return Solution{Values: values}
}

func (q Inequality) last() Variable { return q.Sum.Addends[len(q.Sum.Addends)-1].Variable }

// step returns the least number that a variable must be a multiple of, or nil, and the reasons.
func (s System) step(v Variable) (step *big.Rat, because []sat.Formula) {
	for _, m := range s.Multiples[v] {
		if !m.Is {
			continue
		}
		because = append(because, m.Because)
		if step == nil {
			step = m.Step
		} else {
			step = commonMultiple(step, m.Step)
		}
	}
	return step, because
}

// tightened rounds an inequality whose variables all move in steps: x > 0.5 becomes x >= 1.
func (s System) tightened(q Inequality) Inequality {
	unit, because := new(big.Rat), slices.Clone(q.Because)
	for _, a := range q.Sum.Addends {
		step, reasons := s.step(a.Variable)
		if step == nil {
			return q
		}
		unit = commonDivisor(unit, new(big.Rat).Mul(step, a.Factor))
		because = append(because, reasons...)
	}
	sum := q.Sum.Times(new(big.Rat).Inv(unit))
	if q.Strict && sum.Constant.IsInt() {
		sum = sum.Minus(Int(1))
	}
	sum.Constant = Floor(sum.Constant)
	return Inequality{Sum: sum, Because: because}
}

// strongest drops the inequalities that a parallel one implies.
func strongest(rows []Inequality) []Inequality {
	var kept []Inequality
	index := map[string]int{}
	for _, q := range rows {
		key := q.Sum.Key()
		i, known := index[key]
		if !known {
			index[key] = len(kept)
			kept = append(kept, q)
		} else if order := q.Sum.Constant.Cmp(kept[i].Sum.Constant); order < 0 || order == 0 && q.Strict {
			kept[i] = q
		}
	}
	return kept
}

// eliminate returns what follows from each lower bound of a variable being below each upper bound.
func eliminate(v Variable, rows []Inequality, steps *budget.Steps) []Inequality {
	var derived []Inequality
	for _, lower := range rows {
		for _, upper := range rows {
			up, down := lower.Sum.Factor(v), upper.Sum.Factor(v)
			if up.Sign() < 0 || down.Sign() > 0 {
				continue
			}
			if !steps.Spend(rowCost * (len(lower.Sum.Addends) + len(upper.Sum.Addends))) {
				return nil
			}
			because := slices.Concat(lower.Because, upper.Because)
			slices.Sort(because)
			derived = append(derived, Inequality{
				Sum:     lower.Sum.Times(new(big.Rat).Neg(down)).Plus(upper.Sum.Times(up)),
				Strict:  lower.Strict || upper.Strict,
				Because: slices.Compact(because),
			})
		}
	}
	return derived
}

// conflictOfOwnBounds finds the conflicts that come from what a variable must not be a multiple of.
func (s System) conflictOfOwnBounds(v Variable, rows []Inequality) []sat.Formula {
	if !slices.ContainsFunc(s.Multiples[v], func(m Multiple) bool { return !m.Is }) {
		return nil
	}
	step, because := s.step(v)
	for _, m := range s.Multiples[v] {
		if m.Is {
			continue
		}
		because = append(because, m.Because)
		if step != nil && Divides(m.Step, step) {
			return because
		}
	}
	own := slices.DeleteFunc(slices.Clone(rows), func(q Inequality) bool { return len(q.Sum.Addends) > 1 })
	if !s.HasFewValues(v, own) {
		return nil
	}
	for range s.Candidates(v, own, nil) {
		return nil
	}
	for _, q := range own {
		because = append(because, q.Because...)
	}
	return because
}
