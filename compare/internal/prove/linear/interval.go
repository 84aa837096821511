package linear

import (
	"iter"
	"maps"
	"math/big"
	"slices"
)

// reach is how many steps from its start the search for a value goes, each way.
const reach = 2000

// interval is a range of numbers. A nil end is infinite.
type interval struct{ low, high *big.Rat }

// within returns the range that some inequalities leave a variable, given the values of the others.
func within(v Variable, rows []Inequality, values map[Variable]*big.Rat) interval {
	var in interval
	for _, q := range rows {
		factor := q.Sum.Factor(v)
		bound := q.Sum.Minus(Of(v).Times(factor)).At(values)
		bound.Neg(bound.Quo(bound, factor))
		if factor.Sign() > 0 && (in.low == nil || bound.Cmp(in.low) > 0) {
			in.low = bound
		}
		if factor.Sign() < 0 && (in.high == nil || bound.Cmp(in.high) < 0) {
			in.high = bound
		}
	}
	return in
}

func (in interval) contains(n *big.Rat) bool {
	return (in.low == nil || n.Cmp(in.low) >= 0) && (in.high == nil || n.Cmp(in.high) <= 0)
}

// isNarrow reports whether the search for a value tries every one that there is.
func (in interval) isNarrow(step *big.Rat) bool {
	if in.low == nil || in.high == nil {
		return false
	}
	width := new(big.Rat).Sub(in.high, in.low)
	return width.Sign() <= 0 || step != nil && width.Quo(width, step).Cmp(big.NewRat(reach-1, 1)) < 0
}

// start returns the point of the range that is closest to zero.
func (in interval) start() *big.Rat {
	switch {
	case in.low != nil && in.low.Sign() > 0:
		return in.low
	case in.high != nil && in.high.Sign() < 0:
		return in.high
	}
	return new(big.Rat)
}

// Candidates yields values for a variable that meet its multiples and some inequalities that
// mention it, given the values of the others. Round numbers near zero come first.
func (s System) Candidates(v Variable, rows []Inequality, values map[Variable]*big.Rat) iter.Seq[*big.Rat] {
	return func(yield func(*big.Rat) bool) {
		trial := map[Variable]*big.Rat{}
		maps.Copy(trial, values)
		step, _ := s.step(v)
		for n := range within(v, rows, values).points(step) {
			trial[v] = n
			if slices.ContainsFunc(rows, func(q Inequality) bool { return !q.Holds(trial) }) ||
				slices.ContainsFunc(s.Multiples[v], func(m Multiple) bool { return Divides(m.Step, n) != m.Is }) {
				continue
			}
			if !yield(n) {
				return
			}
		}
	}
}

// points yields the range's multiples of a step. With no step, it tries ever finer decimals.
func (in interval) points(step *big.Rat) iter.Seq[*big.Rat] {
	return func(yield func(*big.Rat) bool) {
		if step != nil {
			in.walk(step, reach, yield)
			return
		}
		const decimals, each = 20, 12
		step := big.NewRat(1, 1)
		for range decimals {
			if !in.walk(step, each, yield) {
				return
			}
			step = new(big.Rat).Quo(step, big.NewRat(10, 1))
		}
		yield(in.start())
	}
}

// walk yields multiples of a step on both sides of the start, and reports whether more are wanted.
func (in interval) walk(step *big.Rat, count int, yield func(*big.Rat) bool) bool {
	below := Floor(new(big.Rat).Quo(in.start(), step))
	below.Mul(below, step)
	above := new(big.Rat).Add(below, step)
	for i := range count {
		if i > 0 && !in.contains(below) && !in.contains(above) {
			break
		}
		if in.contains(below) && !yield(below) || in.contains(above) && !yield(above) {
			return false
		}
		below, above = new(big.Rat).Sub(below, step), new(big.Rat).Add(above, step)
	}
	return true
}

// HasFewValues reports whether Candidates yields every value that some bounds of its own leave a variable.
func (s System) HasFewValues(v Variable, rows []Inequality) bool {
	step, _ := s.step(v)
	return within(v, rows, nil).isNarrow(step)
}
