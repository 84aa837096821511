// Package crd looks for an object that one version of a CRD took and kept whole, and that it no longer does.
// It goes by the schemas as a server holds them.
//
// The server's own code tries a pool of values at each difference, which is then put to the prover. That is
// first done for the least part of the schemas that can tell the difference, which kinds often repeat.
// Only if that part is not shown to be harmless is it done for whole objects.
package crd

import (
	"errors"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Checker checks differences. It is safe for concurrent use, and the zero value is ready for use.
type Checker struct {
	parts memo.Map[apiserver.PartKey, bool] // which are harmless
}

// Outcome is what a difference does.
type Outcome struct {
	Proof prove.Proof
	Break *judge.Break // set with an example
	Doubt string       // why it is undecided, if that is known
}

// HoldsIn reports whether the example shows a break in another change too.
func (o Outcome) HoldsIn(change *apiserver.Change, d apiserver.Difference) bool {
	from, to, err := change.Around(d)
	return err == nil && judge.Upgrade{From: from, To: to}.Judge(o.Break.Write) != nil
}

// Check takes one difference in a kind.
func (c *Checker) Check(kind *schema.Resource, change *apiserver.Change, d apiserver.Difference) Outcome {
	if part, inPart, key := change.Part(d); part != nil {
		isHarmless, _ := c.parts.Do(key, func() (bool, error) { return try(nil, part, inPart).Proof == prove.Harmless, nil })
		if isHarmless {
			return Outcome{Proof: prove.Harmless}
		}
	}
	outcome := try(kind, change, d)
	if outcome.Proof == prove.Harmless && change.IsBeyondProof(d) {
		return Outcome{Proof: prove.Undecided, Doubt: beyondProof[d.In]}
	}
	return outcome
}

// beyondProof says why a difference of each aspect may break a series of writes.
var beyondProof = map[apiserver.Aspect]string{
	apiserver.StatusSubresource: "a rule ties the status to fields that are now written apart from it",
	apiserver.Storing:           "the storage version gives oldSelf another default",
}

// trial is the work on one difference.
type trial struct {
	apiserver.Difference
	judge.Upgrade
	kind     *schema.Resource // nil for a part, where any doubt ends the trial
	from, to *schema.Type
	prover   *prove.Prover
}

func try(kind *schema.Resource, change *apiserver.Change, d apiserver.Difference) Outcome {
	from, to, err := change.Around(d)
	if errors.Is(err, apiserver.ErrNoLongerServed) {
		return Outcome{Proof: prove.Undecided, Doubt: err.Error()}
	}
	if err != nil {
		return Outcome{Proof: prove.Harmless} // no server takes such a schema, which is a finding of its own
	}
	noTypes := schema.NewAPI(schema.CRDs) // nothing in a CRD is a reference
	t := &trial{
		Difference: d, Upgrade: judge.Upgrade{From: from, To: to}, kind: kind,
		from: rootType(from, kind != nil), to: rootType(to, kind != nil), prover: prove.Team(noTypes, noTypes, 1)[0],
	}
	proof, found := prove.Undecided, t.tryPool()
	if found == nil {
		proof, found = t.prove()
	}
	if found != nil && kind != nil {
		found = t.Shrink(found)
	}
	if found == nil && proof == prove.Harmless {
		found = t.tryLargest()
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
		p.header["status"] = p.least(schemas{t.From.Root, t.To.Root}.below(schema.ToField("status")))
	}
	for _, w := range p.writes(t.Path, t.To.Root.HasTransitions()) {
		if found := t.Judge(w); found != nil {
			return found
		}
	}
	return nil
}

// tryLargest runs a new rule on the largest value, if the server's estimate lets it cost more than it may at run time.
func (t *trial) tryLargest() *judge.Break {
	from, to, now := t.Path.In(t.from), t.Path.In(t.to), t.To.Root
	for _, step := range t.Path {
		now = now.Below(step)
	}
	if t.In != apiserver.Limits && t.In != apiserver.Reading || len(sets.Without(to.Rules, from.Rules)) == 0 ||
		!hasBoundedList(from) || now == nil || !now.MayCostTooMuch() {
		return nil
	}
	way := t.wayAlong(t.Path)
	if slices.ContainsFunc(way, func(p prove.Pair) bool { return p.Old == nil || p.New == nil }) {
		return nil
	}
	var found *judge.Break
	for _, longText := range []bool{false, true} {
		const mostTries = 2 // each may take a second
		tries := 0
		t.decide(prove.Question{Way: way, Concern: notLargest(longText), ExampleOnly: true}, func(w judge.Write) bool {
			tries, found = tries+1, t.Judge(w)
			return found != nil || tries >= mostTries || t.From.Apply(w.Object, nil).Accepted()
		})
		if found != nil {
			return found
		}
	}
	return nil
}
