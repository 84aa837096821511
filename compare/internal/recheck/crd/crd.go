// Package crd looks for an object that one version of a CRD took and kept whole, and that it no longer does.
// It goes by the schemas as a server holds them.
//
// The server's own code tries a pool of values at each difference, which is then put to the prover. That is
// first done for the least part of the schemas that can tell the difference, which kinds often repeat.
// Only if that part is not shown to be harmless is it done for whole objects.
package crd

import (
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// partAnswers is shared by all CRDs, since kinds and their copies repeat their types.
var partAnswers memo.Map[partQuestion, partAnswer]

type partQuestion struct {
	apiserver.PartKey
	isLowOnSteps bool
}

type partAnswer struct {
	isHarmless bool
	steps      budget.Run
}

// Checker checks the differences of one CRD, which share a budget.
type Checker struct {
	steps budget.Run
	width int                        // the fields of the wide objects that its trials led through, counted each time
	paid  map[apiserver.PartKey]bool // the parts whose steps it has counted

	costlier   map[*apiserver.Change][]apiserver.AddedCost
	costChecks int
}

// NewChecker returns a checker with a whole budget.
func NewChecker() *Checker {
	return &Checker{paid: map[apiserver.PartKey]bool{}, costlier: map[*apiserver.Change][]apiserver.AddedCost{}}
}

// Outcome is what a difference does.
type Outcome struct {
	Proof prove.Proof
	Break *judge.Break // set with an example
	Doubt string       // why it is undecided, if that is known

	places []schema.Path // the other differences that the example needs
}

var harmless = Outcome{Proof: prove.Harmless}

// HoldsIn reports whether the example shows a break in another change too.
func (o Outcome) HoldsIn(change *apiserver.Change, d apiserver.Difference) bool {
	from, to, err := change.Around(d, o.places...)
	return err == nil && judge.Upgrade{From: from, To: to}.Judge(o.Break.Write) != nil
}

// Check takes one difference in a kind.
func (c *Checker) Check(kind *schema.Resource, change *apiserver.Change, d apiserver.Difference) Outcome {
	if !c.isHarmlessInPart(change, d) {
		if !c.affords(change, d) {
			return Outcome{Proof: prove.Undecided}
		}
		if outcome := try(kind, change, d, &c.steps); outcome.Proof != prove.Harmless {
			return outcome
		}
		if change.IsBeyondProof(d) {
			return Outcome{Proof: prove.Undecided, Doubt: beyondProof[d.In]}
		}
	}
	if d.In == apiserver.Limits || d.In == apiserver.Reading {
		return c.checkCost(kind, change, d)
	}
	return harmless
}

// affords bounds the trials in objects of hundreds of fields, each of which costs as much as that is wide.
func (c *Checker) affords(change *apiserver.Change, d apiserver.Difference) bool {
	const wide, mostFields = 250, 250_000
	width := change.WidestAbove(d.Path)
	if width <= wide {
		return true
	}
	c.width += width
	return c.width <= mostFields
}

// isHarmlessInPart pays for an answer that another CRD has found too, so that it does not matter which came first.
func (c *Checker) isHarmlessInPart(change *apiserver.Change, d apiserver.Difference) bool {
	part, inPart := change.Part(d)
	if part == nil || !c.affords(part, inPart) {
		return false
	}
	key := part.KeyOf(inPart)
	q := partQuestion{key, !c.paid[key] && c.steps.IsLow()}
	answer, _ := partAnswers.Do(q, func() (partAnswer, error) {
		steps := &budget.Run{}
		if q.isLowOnSteps {
			steps = budget.Spent()
		}
		isHarmless := try(nil, part.WithoutKeptRules(inPart), inPart, steps).Proof == prove.Harmless
		return partAnswer{isHarmless, *steps}, nil
	})
	if !q.isLowOnSteps && !c.paid[key] {
		c.paid[key] = true
		c.steps.Add(answer.steps)
	}
	return answer.isHarmless
}

// beyondProof says why a difference of each aspect may break a series of writes.
var beyondProof = map[apiserver.Aspect]string{
	apiserver.StatusSubresource: "a rule ties the status to what is now written apart from it",
	apiserver.Storing:           "a rule now finds another default of the storage version in a stored object",
	apiserver.Sharing:           "a rule now finds a default of another version in a stored object",
	apiserver.Reading:           "a new object now gives oldSelf this default",
}
