package prove

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// Question asks whether one difference makes To reject or prune a value that From accepts.
// From is the old version, and To the new, unless Reversed is set.
type Question struct {
	Way      []Step // from the whole value down to the difference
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

	// Defaulted names a field of the last step's object whose default differs. That can break any
	// constraint on the way, so those are asked about too, and Concern may be nil.
	Defaulted string

	// Moved names a field that the last step's object no longer declares, though a schema beside it does.
	Moved string

	// Readers are rules on the way that see the value at its end, which the sides type differently.
	// The question is then only whether that makes one of them fail, and Concern is nil.
	Readers []schema.Validation

	onlyReach bool // it asks only whether a value gets to the end of the way
}

// StepKind is a way from one schema to another.
type StepKind uint8

// The kinds of step. The first step of a way is of none, since nothing leads to it.
const (
	ToField       StepKind = iota + 1
	ToItem                 // of a list
	ToEntry                // under any key that is not declared
	ToAlternative          // of a union
	ToBeside               // another schema that judges the same value, such as a not
	ToWithin               // a schema that judges some part of the value, such as contains
)

// Step leads to a pair of schemas.
type Step struct {
	Kind     StepKind
	Name     string // of a field
	Old, New *schema.Type

	Overlaps bool // only a value that matches two alternatives of To's oneOf here is in question
}

func (s Step) staysAtValue() bool { return s.Kind == ToAlternative || s.Kind == ToBeside }

// isElsewhere reports whether a rule belongs to another place than the difference, or its items,
// and is none of its Readers.
func (q *Question) isElsewhere(rule schema.Validation) bool {
	last := q.Way[len(q.Way)-1]
	has := func(t *schema.Type) bool { return t != nil && slices.Contains(t.Rules, rule) }
	return !slices.Contains(q.Readers, rule) &&
		!slices.ContainsFunc([]*schema.Type{last.Old, last.New, last.Old.Items, last.New.Items}, has)
}

func (q *Question) schema(step Step, side view.Side) accept.Schema {
	if (side == view.From) == q.Reversed {
		return accept.Schema{Type: step.New, Side: side}
	}
	return accept.Schema{Type: step.Old, Side: side}
}
