package prove

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// Question asks whether one difference makes To reject or prune a value that From accepts.
// From is the old version, and To the new, unless Reversed is set.
type Question struct {
	Way      []Pair // from the whole value down to the difference
	Concern  Concern
	Reversed bool

	accept.Reading

	// Old and New are set where the whole value is a manifest.
	Old, New *schema.Resource

	// Typical leaves out objects that mix the fields of several alternatives, which no client sends.
	Typical bool

	// ProofOnly spares the search for an example. The answer is then Harmless or Undecided.
	ProofOnly bool

	// ExampleOnly says that a proof would be of no use.
	ExampleOnly bool

	// Rewritten rules, or the name of a Required field, may say that Concern is about nothing else of the last step's schemas.
	Rewritten []schema.Validation
	Required  string

	// Defaulted names a field of the last step's object whose default differs. That can break any
	// constraint on the way, so those are asked about too, and Concern may be nil.
	Defaulted string

	// Moved names a field that the last step's object no longer declares, though a schema beside it does.
	Moved string

	// Readers are rules on the way that see the value at its end, which the sides type differently.
	// The question is then only whether that makes one of them fail, and Concern is nil.
	Readers []schema.Validation

	// Reread says that the sides may prune, default or type the value at the end of the way differently.
	// That can break any constraint on the way, so those are asked about too.
	Reread bool

	// Given, if it is set, is a further condition on the values in question, as From sees them.
	Given func(e *accept.Encoder, v view.Value) sat.Formula

	// Judge, if it is set, confirms examples in place of the format's validators.
	Judge func(judge.Example) judge.Verdict

	onlyReach bool // it asks only whether a value gets to the end of the way
}

// Pair is an old and a new schema on a question's way, and the step that leads to them. The first has no step.
type Pair struct {
	schema.Step
	Old, New *schema.Type

	Overlaps bool // only a value that matches two alternatives of To's oneOf here is in question
}

// entersSomePart reports whether the schemas apply to a part of the value that has no name, as contains does.
func (p Pair) entersSomePart() bool { return p.Kind == schema.PartStep && !p.IsInPlace() }

// isElsewhere reports whether a rule belongs to another place than the difference, or its items,
// and is none of its Readers.
func (q *Question) isElsewhere(rule schema.Validation) bool {
	last := q.Way[len(q.Way)-1]
	has := func(t *schema.Type) bool { return t != nil && slices.Contains(t.Rules, rule) }
	return !slices.Contains(q.Readers, rule) &&
		!slices.ContainsFunc([]*schema.Type{last.Old, last.New, last.Old.Items, last.New.Items}, has)
}

func (q *Question) schema(step Pair, side view.Side) accept.Schema {
	if (side == view.From) == q.Reversed {
		return accept.Schema{Type: step.New, Side: side}
	}
	return accept.Schema{Type: step.Old, Side: side}
}
