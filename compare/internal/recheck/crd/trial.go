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
	"github.com/apidelta/apidelta/schema"
)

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
	if u.From.HasStatus && refusesOwnDefault(u.From.Root.Field(status.Name)) {
		t.from.Field(status.Name).Type.Keywords.Set(schema.Default, "") // a create drops it unchecked
	}
	if t.embedsInStatus() {
		declare(t.to, status.Name, typeOf(u.To.Root.Field(status.Name), true))
	}
	return t
}

// refusesOwnDefault may be given nil.
func refusesOwnDefault(s *apiserver.Schema) bool {
	return s != nil && s.Structure().Default.Object != nil && !s.Create(s.Structure().Default.Object).Accepted()
}

// embedsInStatus reports whether a part of a status subresource becomes an embedded resource. A write of the status
// is not checked for that, but each later update of the object is, with the status that was stored.
func (t *trial) embedsInStatus() bool {
	if !t.To.HasStatus || !t.Path.StartsWith(schema.Path{status}) {
		return false
	}
	s := t.schemasAt(t.Path)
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

func (t *trial) schemasAt(path schema.Path) schemas {
	s := schemas{t.From.Root, t.To.Root}
	for _, step := range path {
		s = s.below(step)
	}
	return s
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
	p := newPool(t.Upgrade)
	if t.kind != nil {
		p.header = map[string]any{"apiVersion": t.kind.APIVersion(), "kind": t.kind.Kind, "metadata": map[string]any{"name": "a"}}
	}
	if t.In == apiserver.StatusSubresource && !t.Path.StartsWith(schema.Path{status}) {
		p.header["status"] = p.least(schemas{t.From.Root, t.To.Root}.below(status))
	}
	for _, w := range p.writes(t.Path, t.From.Root.HasTransitions() || t.To.Root.HasTransitions() || t.embedsInStatus()) {
		if found := t.Judge(w); found != nil {
			return found
		}
	}
	return nil
}
