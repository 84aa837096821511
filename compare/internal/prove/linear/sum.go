// Package linear solves systems of linear inequalities over exact numbers, some of which must be
// multiples of a step, as integers are of 1.
package linear

import (
	"math/big"
	"slices"
	"strconv"
)

// Variable is an unknown number.
type Variable int

// Addend is a variable times a factor that is not zero.
type Addend struct {
	Variable Variable
	Factor   *big.Rat
}

// Sum is a constant plus some addends, in the order of their variables. It is never changed.
type Sum struct {
	Addends  []Addend
	Constant *big.Rat
}

// Number returns the sum that is a constant.
func Number(n *big.Rat) Sum { return Sum{Constant: n} }

// Int returns the sum that is a whole constant.
func Int(n int) Sum { return Number(big.NewRat(int64(n), 1)) }

// Of returns the sum that is one variable.
func Of(v Variable) Sum {
	return Sum{Addends: []Addend{{v, big.NewRat(1, 1)}}, Constant: new(big.Rat)}
}

// IsConstant reports whether the sum has no variable.
func (s Sum) IsConstant() bool { return len(s.Addends) == 0 }

// Times returns the sum multiplied by a constant.
func (s Sum) Times(factor *big.Rat) Sum {
	if factor.IsInt() && factor.Num().IsInt64() && factor.Num().Int64() == 1 {
		return s
	}
	product := Number(new(big.Rat).Mul(s.Constant, factor))
	if factor.Sign() == 0 {
		return product
	}
	for _, a := range s.Addends {
		product.Addends = append(product.Addends, Addend{a.Variable, new(big.Rat).Mul(a.Factor, factor)})
	}
	return product
}

// Negated returns the sum with its sign changed.
func (s Sum) Negated() Sum {
	negated := Sum{Addends: make([]Addend, len(s.Addends)), Constant: new(big.Rat).Neg(s.Constant)}
	for i, a := range s.Addends {
		negated.Addends[i] = Addend{a.Variable, new(big.Rat).Neg(a.Factor)}
	}
	return negated
}

// Plus adds two sums.
func (s Sum) Plus(other Sum) Sum {
	total := Sum{Addends: slices.Clone(s.Addends), Constant: new(big.Rat).Add(s.Constant, other.Constant)}
	for _, a := range other.Addends {
		i, found := total.index(a.Variable)
		if !found {
			total.Addends = slices.Insert(total.Addends, i, a)
			continue
		}
		total.Addends[i].Factor = new(big.Rat).Add(total.Addends[i].Factor, a.Factor)
		if total.Addends[i].Factor.Sign() == 0 {
			total.Addends = slices.Delete(total.Addends, i, i+1)
		}
	}
	return total
}

// Minus subtracts another sum.
func (s Sum) Minus(other Sum) Sum { return s.Plus(other.Negated()) }

func (s Sum) index(v Variable) (int, bool) {
	return slices.BinarySearchFunc(s.Addends, v, func(a Addend, v Variable) int { return int(a.Variable - v) })
}

// Factor returns what a variable is multiplied by, or nil if the sum lacks it.
func (s Sum) Factor(v Variable) *big.Rat {
	if i, found := s.index(v); found {
		return s.Addends[i].Factor
	}
	return nil
}

// At returns the sum's value. A variable that has no value counts as zero.
func (s Sum) At(values map[Variable]*big.Rat) *big.Rat {
	total := new(big.Rat).Set(s.Constant)
	for _, a := range s.Addends {
		if value := values[a.Variable]; value != nil {
			total.Add(total, new(big.Rat).Mul(a.Factor, value))
		}
	}
	return total
}

// Key is equal for sums that differ at most in their constant.
func (s Sum) Key() string {
	var key []byte
	for _, a := range s.Addends {
		key = append(key, a.Factor.RatString()...)
		key = append(key, 'x')
		key = strconv.AppendInt(key, int64(a.Variable), 10)
		key = append(key, ' ')
	}
	return string(key)
}

// Floor returns the greatest whole number that is not above n.
func Floor(n *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Div(n.Num(), n.Denom()))
}

// Divides reports whether n is a whole multiple of step.
func Divides(step, n *big.Rat) bool { return new(big.Rat).Quo(n, step).IsInt() }

// commonDivisor returns the greatest number of which both are whole multiples.
func commonDivisor(a, b *big.Rat) *big.Rat {
	left, right := new(big.Int).Mul(a.Num(), b.Denom()), new(big.Int).Mul(b.Num(), a.Denom())
	return new(big.Rat).SetFrac(new(big.Int).GCD(nil, nil, left, right), new(big.Int).Mul(a.Denom(), b.Denom()))
}

// commonMultiple returns the least number that is a whole multiple of both.
func commonMultiple(a, b *big.Rat) *big.Rat {
	product := new(big.Rat).Mul(a, b)
	return product.Quo(product, commonDivisor(a, b))
}
