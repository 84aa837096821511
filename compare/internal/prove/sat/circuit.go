// Package sat decides Boolean formulas that grow while they are solved.
//
// A solution names only the atoms that it depends on. The caller gives those their meaning: it
// adds what they imply, or a lemma that rules them out together, and solves again.
package sat

import (
	"encoding/binary"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
)

// Formula is an atom or a conjunction, or the negation of one. Equal formulas are equal numbers.
type Formula int32

// The constants.
const (
	True Formula = iota
	False
)

// Constant returns True or False.
func Constant(holds bool) Formula {
	if holds {
		return True
	}
	return False
}

// Not returns the negation.
func (f Formula) Not() Formula { return f ^ 1 }

// Negated reports whether f is the negation of an atom or a conjunction.
func (f Formula) Negated() bool { return f&1 == 1 }

// Positive returns f without its negation.
func (f Formula) Positive() Formula { return f &^ 1 }

// Is returns f if holds is true, and otherwise its negation.
func (f Formula) Is(holds bool) Formula {
	if holds {
		return f
	}
	return f.Not()
}

// node is an atom or a conjunction, with its state in the search.
type node struct {
	operands []Formula    // none for an atom
	implied  [2][]Formula // what follows from the node, and from its negation
	watchers [2][]clause  // the clauses to visit when the node, or its negation, becomes false
	encoded  bool         // its clauses are in the solver

	value  truth
	level  int
	reason clause // what forced the value; nil for a decision
	mark   int    // the last walk that visited it
}

// Circuit holds formulas and what is asserted of them.
type Circuit struct {
	steps        *budget.Steps
	nodes        []node
	conjunctions map[string]Formula
	asserted     []Formula
	pending      []clause // added since the last search

	trail      []Formula // what is true so far, in order
	decisions  []int     // where each level starts in trail
	propagated int
	walk       int
	refuted    bool
}

// New returns a circuit that asserts nothing.
func New(steps *budget.Steps) *Circuit {
	return &Circuit{steps: steps, nodes: []node{{value: yes, encoded: true}}, conjunctions: map[string]Formula{}}
}

func (c *Circuit) node(f Formula) *node { return &c.nodes[f>>1] }

// Atom returns a new proposition.
func (c *Circuit) Atom() Formula {
	c.steps.Spend(nodeCost)
	c.nodes = append(c.nodes, node{})
	return Formula(len(c.nodes)-1) << 1
}

// nodeCost is what making a node costs, compared with visiting one.
const nodeCost = 20

// few is more operands than most formulas have. Room for so many costs no allocation.
const few = 8

// And returns the conjunction.
func (c *Circuit) And(operands ...Formula) Formula {
	if slices.Contains(operands, False) {
		return False
	}
	isTrue := func(f Formula) bool { return f == True }
	sorted := slices.DeleteFunc(append(make([]Formula, 0, few), operands...), isTrue)
	slices.Sort(sorted)
	sorted = slices.Compact(sorted)
	switch len(sorted) {
	case 0:
		return True
	case 1:
		return sorted[0]
	}
	key := make([]byte, 0, 4*few)
	for i, f := range sorted {
		if i > 0 && sorted[i-1] == f.Not() {
			return False
		}
		key = binary.LittleEndian.AppendUint32(key, uint32(f))
	}
	conjunction, known := c.conjunctions[string(key)]
	if !known {
		conjunction = c.Atom()
		c.node(conjunction).operands = slices.DeleteFunc(slices.Clone(operands), isTrue)
		c.conjunctions[string(key)] = conjunction
	}
	return conjunction
}

// Or returns the disjunction. A solution prefers its earlier operands.
func (c *Circuit) Or(operands ...Formula) Formula { return c.And(negations(operands)...).Not() }

func negations(formulas []Formula) []Formula {
	negated := make([]Formula, len(formulas))
	for i, f := range formulas {
		negated[i] = f.Not()
	}
	return negated
}

// Implies holds unless the condition does and the consequence does not.
func (c *Circuit) Implies(condition, consequence Formula) Formula {
	return c.Or(condition.Not(), consequence)
}

// If is one formula where a condition holds, and another where it does not.
func (c *Circuit) If(condition, then, otherwise Formula) Formula {
	if then == otherwise {
		return then
	}
	return c.Or(c.And(condition.Not(), otherwise), c.And(condition, then))
}

// Iff holds where both formulas do, or neither.
func (c *Circuit) Iff(a, b Formula) Formula { return c.If(a, b, b.Not()) }

// Tally returns a formula for each count from 0 to most, which holds if at least so many operands do.
func (c *Circuit) Tally(operands []Formula, most int) []Formula {
	atLeast := slices.Repeat([]Formula{False}, min(most, len(operands))+1)
	atLeast[0] = True
	for _, operand := range operands {
		for n := len(atLeast) - 1; n > 0 && !c.steps.Exhausted(); n-- {
			atLeast[n] = c.Or(atLeast[n], c.And(atLeast[n-1], operand))
		}
	}
	return atLeast
}

// AtLeast holds if n or more of the operands do.
func (c *Circuit) AtLeast(n int, operands []Formula) Formula {
	if n > len(operands) {
		return False
	}
	return c.Tally(operands, n)[n]
}

// Assert demands that f holds.
func (c *Circuit) Assert(f Formula) {
	c.asserted = append(c.asserted, f)
	c.add(f)
}

// Imply demands the consequence wherever an atom, or its negation, holds.
func (c *Circuit) Imply(atom, consequence Formula) {
	implied := &c.node(atom).implied[atom&1]
	*implied = append(*implied, consequence)
	c.add(atom.Not(), consequence)
}

// Exclude records that the formulas cannot all hold. Unlike an assertion, it makes no solution
// depend on them.
func (c *Circuit) Exclude(formulas ...Formula) { c.add(negations(formulas)...) }

func (c *Circuit) add(options ...Formula) {
	for _, f := range options {
		c.encode(f.Positive())
	}
	c.pending = append(c.pending, options)
}

// encode ties a conjunction to its operands. Formulas that nothing demands never cost the search anything.
func (c *Circuit) encode(f Formula) {
	n := c.node(f)
	if n.encoded || n.operands == nil {
		return
	}
	n.encoded = true
	for _, operand := range n.operands {
		c.add(f.Not(), operand)
	}
	c.add(append(negations(n.operands), f)...)
}
