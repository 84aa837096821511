package rest

import (
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// judgeSteps bounds one use of the validators, and the making of one pool.
const judgeSteps = 400_000

// ask puts a pair to the prover. Unless that finds an example, the pool gets a second look.
// The pair's To may stand in for an actual schema that takes more, which has the last word on an example.
func (c *Checker) ask(p pair, actual *literal.Schema, origin pair) []Break {
	whole := pair{p.from, actual}
	found := func(b *Break) []Break {
		if b == nil {
			return nil
		}
		b.origin, b.demand = origin, actual
		return []Break{*b}
	}
	if all := listedValues(p.from); all != nil {
		if b, triedAll := c.try(all, whole); b != nil || triedAll {
			return found(b)
		}
	}
	proof, b := c.decideFor(p, whole)
	if proof == prove.ByExample && b == nil {
		proof, b = c.decideFor(whole, whole)
	}
	if proof != prove.ByExample && !c.onlyProves() {
		b, _ = c.try(c.poolFor(p), whole)
	}
	if b == nil && proof != prove.Harmless {
		b = &Break{}
	}
	return found(b)
}

// listedValues returns all that a schema can accept if it has an enum or a const, and else nil.
func listedValues(s *literal.Schema) []schema.Value {
	for _, conjunct := range conjuncts(s) {
		if values := conjunct.Constants(); len(values) > 0 {
			return append(values, schema.Null)
		}
	}
	return nil
}

// try has the validator judge some values, and returns the first that breaks. It also reports whether each got a verdict.
func (c *Checker) try(values []schema.Value, p pair) (*Break, bool) {
	valid, sureOfFrom := judge.Accepted(p.from, values, budget.Of(judgeSteps))
	kept, sureOfTo := judge.Accepted(p.to, valid, budget.Of(judgeSteps))
	if !sureOfFrom || !sureOfTo {
		return nil, false
	}
	lost := sets.Without(valid, kept)
	for _, value := range lost[:min(len(lost), mostVetoes)] {
		if !c.isNeverSent(value, p) {
			b := confirmed(value, p)
			return b, b != nil
		}
	}
	return nil, len(lost) <= mostVetoes
}

// confirmed returns the break that a value shows, or nil.
func confirmed(value schema.Value, p pair) *Break {
	if complaint := judge.Breaks(p.from, p.to, value, budget.Of(judgeSteps)); complaint != nil {
		return &Break{Value: value, Complaint: *complaint}
	}
	return nil
}

// mostVetoes bounds the values of a pool that break only because they are of a sort that nobody sends.
const mostVetoes = 24

func (c *Checker) decide(p pair) prove.Answer { return c.prover.Decide(c.question(p)) }

// decideFor also returns the break that an example shows of the actual schemas, if it does.
func (c *Checker) decideFor(p, actual pair) (prove.Proof, *Break) {
	var b *Break
	q := c.question(p)
	q.Judge = func(example judge.Example) judge.Verdict {
		if b = confirmed(example.Value, actual); b == nil && (p == actual || confirmed(example.Value, p) == nil) {
			return judge.Refuted
		}
		return judge.Rejected
	}
	proof := c.prover.Decide(q).Proof
	return proof, b
}

func (c *Checker) question(p pair) prove.Question {
	from, to := p.from.Type(), p.to.Type()
	return prove.Question{
		Way:       []prove.Pair{{Old: from, New: to}},
		ProofOnly: c.onlyProves(),
		Reading:   c.reading(),
		Concern: func(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
			return e.Implies(e.MayBeSent(from, to, v), e.Accepts(s, v))
		},
	}
}

// reading implies no type for the mirror: an alternative that loses its type now also matches the values of the others.
func (c *Checker) reading() accept.Reading {
	return accept.Reading{Literal: true, ImpliesNoType: c.onlyProves()}
}

// isNeverSent reports whether proofs assume that a value is not sent. It does not ask what either side accepts.
func (c *Checker) isNeverSent(value schema.Value, p pair) bool {
	return c.prover.IsPlainlyHarmless(prove.Question{
		Way:     []prove.Pair{{Old: anything, New: anything}},
		Reading: c.reading(),
		Concern: func(e *accept.Encoder, _ accept.Schema, _ view.Value) sat.Formula {
			return e.MayBeSent(p.from.Type(), p.to.Type(), e.Plain(e.Constant(value))).Not()
		},
	})
}

var anything = &schema.Type{}
