// Package symbolic solves conditions on JSON values that are not known yet.
//
// Conditions are formulas over atoms such as "this field is set" or "that string matches". Every fact
// that the solver assumes is true of all real values, so a problem that it finds impossible is impossible.
// The reverse does not hold: a value that it builds is a candidate, for a real validator to confirm.
package symbolic

import (
	"math/big"
	"sync"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/schema"
)

// Problem is some unknown values, and what is demanded of them.
type Problem struct {
	*sat.Circuit
	Steps   *budget.Steps
	Library *Library

	terms       int
	computed    map[string]*Term // constants, sums and results of calls, by what they are made of
	atoms       map[sat.Formula]*atom
	formulas    map[atomKey]sat.Formula
	variables   []variable
	bounds      map[string][]threshold // by linear.Sum.Key
	collections []*Collection
	probing     int // how many quantifiers are being named, one inside the other
	suggestions []schema.Value
	searched    map[searchKey]bool

	// guessed is set once the solver has assumed something that may be false. It can then still
	// find a value, but no longer prove that there is none.
	guessed bool
}

// New returns a problem that demands nothing.
func New(library *Library, steps *budget.Steps) *Problem {
	return &Problem{
		Circuit:  sat.New(steps),
		Steps:    steps,
		Library:  library,
		computed: map[string]*Term{},
		atoms:    map[sat.Formula]*atom{},
		formulas: map[atomKey]sat.Formula{},
		bounds:   map[string][]threshold{},
		searched: map[searchKey]bool{},
	}
}

// test is what an atom says.
type test uint8

const (
	nothing    test = iota // it means what its definition says
	isPresent              // term
	hasKind                // term, kind
	isTrue                 // term
	equalsText             // term, text
	sameText               // term, other
	matches                // term, language
	isMultiple             // term, step
	isAtLeast              // bound
)

// atomKey tells the atoms about terms apart.
type atomKey struct {
	test        test
	term, other *Term
	kind        schema.Kinds
	text        string
	language    *regular.Language
}

type atom struct {
	atomKey
	step  *big.Rat
	bound linear.Inequality

	// refine adds what follows from the atom's being true or false, and reports whether it added anything.
	refine func(literal sat.Formula, now Stage) bool
}

// atomFor returns the formula of an atom, and whether it is new.
func (p *Problem) atomFor(key atomKey) (sat.Formula, bool) {
	if f, known := p.formulas[key]; known {
		return f, false
	}
	f := p.Atom()
	p.formulas[key], p.atoms[f] = f, &atom{atomKey: key}
	return f, true
}

// Stage orders the work on a solution. Each stage starts only when the earlier ones have nothing
// to add, so that what is costly is done only for a problem that turns out to need it.
type Stage uint8

// The stages.
const (
	Defining   Stage = iota // plain definitions
	witnessing              // making an element of a list that something is known to hold for
	Completing              // conditions that a solution seldom runs into
	Guessing                // assumptions that make a solution easier to build
)

// Definition says what follows from an atom's being true, or false.
type Definition struct {
	Stage   Stage
	Follows func(holds bool) sat.Formula
}

// Defined returns a new atom. Each definition is worked out only if a solution depends on the atom.
func (p *Problem) Defined(definitions ...Definition) sat.Formula {
	f := p.Atom()
	p.atoms[f] = &atom{}
	p.Define(f, definitions...)
	return f
}

// Define adds definitions to an atom, such as a term's presence.
func (p *Problem) Define(f sat.Formula, definitions ...Definition) {
	type use struct {
		definition int
		literal    sat.Formula
	}
	done := map[use]bool{}
	p.atoms[f].refine = func(literal sat.Formula, now Stage) bool {
		added := false
		for i, definition := range definitions {
			if definition.Stage != now || done[use{i, literal}] {
				continue
			}
			done[use{i, literal}] = true
			if follows := definition.Follows(!literal.Negated()); follows != sat.True {
				p.Imply(literal, follows)
				added = true
			}
		}
		return added
	}
}

// Lazy returns an atom that stands for a formula, which is built only if a solution depends on it.
func (p *Problem) Lazy(build func() sat.Formula) sat.Formula {
	build = sync.OnceValue(build)
	return p.Defined(Definition{Defining, func(holds bool) sat.Formula { return build().Is(holds) }})
}

// Deferred is Lazy for a formula that is costly to build, and that most values meet. If it is taken on
// trust, nothing follows from its being true, and a solution may not meet it.
func (p *Problem) Deferred(build func() sat.Formula, onTrust bool) sat.Formula {
	build = sync.OnceValue(build)
	fails := When(false, Defining, func() sat.Formula { return build().Not() })
	if onTrust {
		return p.Defined(fails)
	}
	return p.Defined(fails, When(true, Completing, build))
}

// When returns a definition that says something only where the atom has one value.
func When(value bool, stage Stage, follows func() sat.Formula) Definition {
	return Definition{stage, func(holds bool) sat.Formula {
		if holds != value {
			return sat.True
		}
		return follows()
	}}
}

// Suggest names values that are worth trying as the input of a call.
func (p *Problem) Suggest(values ...schema.Value) { p.suggestions = append(p.suggestions, values...) }

// Solve returns the next solution, or nil if it finds none. It also stops as soon as abandon reports true.
func (p *Problem) Solve(abandon func() bool) *Solution {
	for !abandon() {
		literals, ok := p.Circuit.Solve()
		if !ok {
			return nil
		}
		if p.refine(literals, Defining) {
			continue
		}
		s := p.interpret(literals)
		if s == nil || p.refine(literals, witnessing) || s.addSlots() || p.refine(literals, Completing) {
			continue
		}
		if !s.runCalls() {
			continue
		}
		if p.refine(literals, Guessing) {
			p.guessed = true
			continue
		}
		return s
	}
	return nil
}

// Impossible reports whether Solve found nothing because there is nothing to find.
func (p *Problem) Impossible() bool { return !p.guessed && !p.Steps.Exhausted() }

// Discard makes Solve pass over a solution that was of no use.
func (p *Problem) Discard(s *Solution) { p.giveUpOn(s.literals) }

// giveUpOn rules out some literals together, though they may be possible.
func (p *Problem) giveUpOn(literals []sat.Formula) {
	p.guessed = true
	p.Exclude(literals...)
}

func (p *Problem) refine(literals []sat.Formula, now Stage) bool {
	added := false
	for _, literal := range literals {
		if a := p.atoms[literal.Positive()]; a.refine != nil && a.refine(literal, now) {
			added = true
		}
	}
	return added
}
