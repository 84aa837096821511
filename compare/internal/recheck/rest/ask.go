package rest

import (
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// judgeSteps bounds one use of the validators, and the making of one pool.
const judgeSteps = 400_000

// ask puts a pair to the prover. Unless that finds an example, the pool gets a second look.
// The pair's To may stand in for a schema that takes more, which has the last word on an example.
func (c *Checker) ask(p pair, actual *literal.Schema, origin pair) []Break {
	answer := c.decide(p)
	switch {
	case c.onlyProves() && answer.Proof == prove.Harmless:
		return nil
	case c.onlyProves():
		return []Break{{}}
	case answer.Proof == prove.ByExample && judge.Breaks(p.from, actual, answer.Value, budget.Of(judgeSteps)) == nil:
		answer = c.decide(pair{p.from, actual})
	}
	candidates := []schema.Value{answer.Value}
	if answer.Proof != prove.ByExample {
		candidates = c.poolFor(p)
	}
	before, sureOfFrom := judge.Validate(p.from, candidates, budget.Of(judgeSteps))
	after, sureOfTo := judge.Validate(actual, candidates, budget.Of(judgeSteps))
	vetoes := 0
	for i := 0; sureOfFrom && sureOfTo && i < len(candidates) && vetoes < mostVetoes; i++ {
		if before[i] != nil || after[i] == nil {
			continue
		}
		if answer.Proof == prove.ByExample || !c.isNeverSent(candidates[i], pair{p.from, actual}) {
			return []Break{{Value: candidates[i], Complaint: *after[i], origin: origin}}
		}
		vetoes++
	}
	if answer.Proof == prove.Harmless {
		return nil
	}
	return []Break{{origin: origin}}
}

// mostVetoes bounds the values of a pool that break only because they are of a sort that nobody sends.
const mostVetoes = 24

func (c *Checker) decide(p pair) prove.Answer {
	from, to := p.from.Type(), p.to.Type()
	return c.prover.Decide(prove.Question{
		Way:       []prove.Pair{{Old: from, New: to}},
		ProofOnly: c.onlyProves(),
		Reading:   accept.Reading{Literal: true},
		Concern: func(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
			return e.Implies(e.MayBeSent(from, to, v), e.Accepts(s, v))
		},
	})
}

// isNeverSent reports whether proofs assume that a value is not sent. It does not ask what either side accepts.
func (c *Checker) isNeverSent(value schema.Value, p pair) bool {
	return c.prover.IsPlainlyHarmless(prove.Question{
		Way:     []prove.Pair{{Old: anything, New: anything}},
		Reading: accept.Reading{Literal: true},
		Concern: func(e *accept.Encoder, _ accept.Schema, _ view.Value) sat.Formula {
			return e.MayBeSent(p.from.Type(), p.to.Type(), e.Plain(e.Constant(value))).Not()
		},
	})
}

var anything = &schema.Type{}
