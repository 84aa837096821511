// Package crd looks for an object that one version of a CRD took and kept whole, and that it no longer does.
// It goes by the schemas as a server holds them.
//
// The server's own code tries a pool of values at each difference, which is then put to the prover. That is
// first done for the least part of the schemas that can tell the difference, which kinds often repeat.
// Only if that part is not shown to be harmless is it done for whole objects.
package crd

import (
	"errors"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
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
	apiserver.StatusSubresource: "a rule ties the status to fields that are now written apart from it",
	apiserver.Storing:           "the storage version gives oldSelf another default",
}

var status = schema.ToField("status")

// trial is the work on one difference.
type trial struct {
	apiserver.Difference
	judge.Upgrade
	kind     *schema.Resource // nil for a part, where any doubt ends the trial
	from, to *schema.Type
	prover   *prove.Prover
}

func newTrial(kind *schema.Resource, d apiserver.Difference, u judge.Upgrade, steps *budget.Run) *trial {
	noTypes := schema.NewAPI(schema.CRDs) // nothing in a CRD is a reference
	t := &trial{Difference: d, Upgrade: u, kind: kind, prover: prove.New(noTypes, noTypes, steps)}
	t.from, t.to = rootType(u.From, kind != nil), rootType(u.To, kind != nil)
	if t.embedsInStatus() {
		declare(t.to, status.Name, typeOf(u.To.Root.Field(status.Name), true))
	}
	return t
}

// embedsInStatus reports whether a part of a status subresource becomes an embedded resource. A write of the status
// is not checked for that, but each later update of the object is, with the status that was stored.
func (t *trial) embedsInStatus() bool {
	if !t.To.HasStatus || len(t.Path) == 0 || t.Path[0] != status {
		return false
	}
	s := schemas{t.From.Root, t.To.Root}
	for _, step := range t.Path {
		s = s.below(step)
	}
	return s[0] != nil && s[1] != nil && !s[0].Structure().XEmbeddedResource && s[1].Structure().XEmbeddedResource
}

func try(kind *schema.Resource, change *apiserver.Change, d apiserver.Difference, steps *budget.Run) Outcome {
	from, to, err := change.Around(d)
	if errors.Is(err, apiserver.ErrNoLongerServed) {
		return Outcome{Proof: prove.Undecided, Doubt: err.Error()}
	}
	if err != nil {
		return harmless // no server takes such a schema, which is a finding of its own
	}
	t := newTrial(kind, d, judge.Upgrade{From: from, To: to}, steps)
	proof, found := prove.Undecided, t.tryPool()
	if found == nil {
		proof, found = t.prove()
	}
	if found != nil && kind != nil {
		found = t.Shrink(found)
	}
	if found != nil {
		proof = prove.ByExample
	}
	return Outcome{Proof: proof, Break: found}
}

func (t *trial) prove() (prove.Proof, *judge.Break) {
	proof := prove.Harmless
	for _, q := range t.questions() {
		var found *judge.Break
		q.ProofOnly = t.kind == nil
		answer := t.decide(q, func(w judge.Write) bool {
			found = t.Judge(w)
			return found != nil
		})
		if answer == prove.ByExample {
			return answer, found
		}
		if answer == prove.Undecided {
			proof = answer
		}
	}
	return proof, nil
}

// decide asks about the objects that the old side stores whole, until a function takes one.
func (t *trial) decide(q prove.Question, takes func(judge.Write) bool) prove.Proof {
	q.Old, q.New, q.Literal = t.kind, t.kind, true
	if t.From.Storage != nil {
		storage := rootType(t.From.Storage, true)
		q.Given = func(e *accept.Encoder, v view.Value) sat.Formula { return e.Survives(storage, v) }
	}
	q.Judge = func(example judge.Example) judge.Verdict {
		if w := judge.WriteOf(example); w.Object != nil && takes(w) {
			return judge.Rejected
		}
		return judge.Refuted
	}
	return t.prover.Decide(q).Proof
}

func (t *trial) tryPool() *judge.Break {
	p := pool{Upgrade: t.Upgrade, valid: map[*apiserver.Schema][]any{}}
	if t.kind != nil {
		p.header = map[string]any{"apiVersion": t.kind.APIVersion(), "kind": t.kind.Kind, "metadata": map[string]any{"name": "a"}}
	}
	if t.In == apiserver.StatusSubresource && (len(t.Path) == 0 || t.Path[0].Name != "status") {
		p.header["status"] = p.least(schemas{t.From.Root, t.To.Root}.below(status))
	}
	for _, w := range p.writes(t.Path, t.From.Root.HasTransitions() || t.To.Root.HasTransitions() || t.embedsInStatus()) {
		if found := t.Judge(w); found != nil {
			return found
		}
	}
	return nil
}
