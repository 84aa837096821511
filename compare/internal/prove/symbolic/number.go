package symbolic

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/schema"
)

// measure is what a variable stands for.
type measure uint8

const (
	value  measure = iota // its owner's number
	length                // its owner's length, as a string
	size                  // of a collection, or a count of some elements; it has an owner only if that is a call
	choice                // one of several whole numbers
)

type variable struct {
	measure    measure
	owner      *Term
	mayBeHuge  bool
	atLeast    func(n int) sat.Formula // set on a count
	definition func() sat.Formula      // what holds wherever the variable is used
}

func (v variable) isNatural() bool { return v.measure == length || v.measure == size }

func (p *Problem) newVariable(v variable) *linear.Sum {
	p.variables = append(p.variables, v)
	return new(linear.Of(linear.Variable(len(p.variables) - 1)))
}

// Number returns a number's value.
func (p *Problem) Number(t *Term) linear.Sum {
	switch {
	case t.number != nil:
	case t.Fixed != "":
		t.number = new(linear.Number(cmp.Or(t.Fixed.Rat(), new(big.Rat))))
	default:
		t.number = p.newVariable(variable{measure: value, owner: t, mayBeHuge: true})
	}
	return *t.number
}

// Length returns how many characters a string has.
func (p *Problem) Length(t *Term) linear.Sum {
	switch {
	case t.length != nil:
	case t.Fixed != "":
		t.length = new(linear.Int(utf8.RuneCountInString(t.Fixed.Text())))
	default:
		t.length = p.newVariable(variable{measure: length, owner: t})
	}
	return *t.length
}

// Whole returns the term of a sum that is known to be a whole number.
func (p *Problem) Whole(sum linear.Sum) *Term {
	if sum.IsConstant() {
		return p.Constant(schema.RatValue(sum.Constant))
	}
	return p.wholeNamed("sum "+sum.Key()+sum.Constant.RatString(), func() *linear.Sum { return &sum })
}

func (p *Problem) wholeNamed(key string, sum func() *linear.Sum) *Term {
	if p.computed[key] == nil {
		t := p.Unknown()
		t.number, t.isSum = sum(), true
		p.computed[key] = t
	}
	return p.computed[key]
}

// Count returns a count of something, given the formulas that say that it is at least n.
// Counts with one key are one count.
func (p *Problem) Count(key string, atLeast func(n int) sat.Formula) *Term {
	return p.wholeNamed("count "+key, func() *linear.Sum {
		var count *linear.Sum
		// A comparison with a constant is exact. One with another unknown sees only the first few steps.
		definition := func() sat.Formula {
			var links []sat.Formula
			for n := 1; n <= 3; n++ {
				links = append(links, p.Iff(p.threshold(count.Minus(linear.Int(n)), false), atLeast(n)))
			}
			return p.And(links...)
		}
		count = p.newVariable(variable{measure: size, atLeast: atLeast, definition: sync.OnceValue(definition)})
		return count
	})
}

// Option is a whole number, and the condition for it.
type Option struct {
	When sat.Formula
	Sum  linear.Sum
}

// OneOf returns a whole number that equals the option whose condition holds. At most one may hold.
func (p *Problem) OneOf(options []Option) *Term {
	key, mayBeHuge := "choice", false
	for _, o := range options {
		key += fmt.Sprint(" ", o.When, " ", o.Sum.Key(), o.Sum.Constant)
		mayBeHuge = mayBeHuge || p.MayBeHuge(o.Sum)
	}
	return p.wholeNamed(key, func() *linear.Sum {
		var chosen *linear.Sum
		definition := func() sat.Formula {
			var links []sat.Formula
			for _, o := range options {
				links = append(links, p.Implies(o.When, p.SameNumber(*chosen, o.Sum)))
			}
			return p.And(links...)
		}
		chosen = p.newVariable(variable{measure: choice, mayBeHuge: mayBeHuge, definition: sync.OnceValue(definition)})
		return chosen
	})
}

// MayBeHuge reports whether a sum could pass 64 bits. One made of lengths and counts cannot.
func (p *Problem) MayBeHuge(sum linear.Sum) bool {
	const modestBits = 32
	return sum.Constant.Num().BitLen() > modestBits || slices.ContainsFunc(sum.Addends, func(a linear.Addend) bool {
		return p.variables[a.Variable].mayBeHuge || a.Factor.Num().BitLen() > modestBits
	})
}

func (p *Problem) owners(sum linear.Sum) []*Term {
	var owners []*Term
	for _, a := range sum.Addends {
		owners = append(owners, p.variables[a.Variable].owner)
	}
	return owners
}

// SameNumber holds if a = b.
func (p *Problem) SameNumber(a, b linear.Sum) sat.Formula {
	return p.And(p.AtMost(a, b), p.AtMost(b, a))
}

// Below holds if a < b.
func (p *Problem) Below(a, b linear.Sum) sat.Formula { return p.AtMost(b, a).Not() }

// AtMost holds if a <= b.
func (p *Problem) AtMost(a, b linear.Sum) sat.Formula {
	difference := b.Minus(a)
	if difference.IsConstant() {
		return sat.Constant(difference.Constant.Sign() >= 0)
	}
	// Scaling gives each inequality one spelling. That flips it where the first factor is negative.
	first := difference.Addends[0]
	flipped := first.Factor.Sign() < 0
	sum := difference.Times(new(big.Rat).Inv(first.Factor))
	if v := p.variables[first.Variable]; len(sum.Addends) == 1 && v.isNatural() {
		return p.naturalBound(v, sum, flipped).Is(!flipped)
	}
	return p.threshold(sum, flipped).Is(!flipped)
}

// naturalBound returns the formula that says that a length or a count, plus a constant, is not below zero.
func (p *Problem) naturalBound(v variable, sum linear.Sum, strict bool) sat.Formula {
	if strict && sum.Constant.IsInt() {
		sum = sum.Minus(linear.Int(1))
	}
	sum.Constant = linear.Floor(sum.Constant)
	least := new(big.Int).Neg(sum.Constant.Num())
	switch {
	case least.Sign() <= 0:
		return sat.True
	case v.atLeast != nil && least.BitLen() < 31:
		return v.atLeast(int(least.Int64()))
	}
	return p.threshold(sum, false)
}

// threshold is an atom that bounds a sum from below.
type threshold struct {
	linear.Inequality
	formula sat.Formula
}

// threshold returns the atom that says that a sum is at least zero, or above it.
func (p *Problem) threshold(sum linear.Sum, strict bool) sat.Formula {
	bound := threshold{Inequality: linear.Inequality{Sum: sum, Strict: strict}}
	key := sum.Key()
	ladder := p.bounds[key]
	i, found := slices.BinarySearchFunc(ladder, bound, weakerFirst)
	if found {
		return ladder[i].formula
	}
	definitions := func(bool) sat.Formula {
		var all []sat.Formula
		for _, a := range sum.Addends {
			if define := p.variables[a.Variable].definition; define != nil {
				all = append(all, define())
			}
		}
		return p.And(all...)
	}
	bound.formula = p.Defined(Definition{Defining, definitions})
	p.atoms[bound.formula].test, p.atoms[bound.formula].bound = isAtLeast, bound.Inequality
	if i > 0 {
		p.Exclude(bound.formula, ladder[i-1].formula.Not())
	}
	if i < len(ladder) {
		p.Exclude(ladder[i].formula, bound.formula.Not())
	}
	p.bounds[key] = slices.Insert(ladder, i, bound)
	return bound.formula
}

func weakerFirst(a, b threshold) int {
	switch order := b.Sum.Constant.Cmp(a.Sum.Constant); {
	case order != 0 || a.Strict == b.Strict:
		return order
	case a.Strict:
		return 1
	}
	return -1
}
