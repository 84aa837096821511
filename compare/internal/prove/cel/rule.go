// Package cel turns a validation rule into the condition under which a value passes it.
//
// Logic, comparisons, whole-number arithmetic, tests of strings and comprehensions keep their meaning,
// errors included. Any other call is an unknown, which cel-go runs when an example is built.
package cel

import (
	"slices"

	"github.com/google/cel-go/common/ast"

	"github.com/apidelta/apidelta/compare/internal/prove/logic"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// Library keeps the work on rules that problems can share. The zero value is ready for use.
type Library struct {
	functions memo.Map[signature, function]
	contents  memo.Map[*schema.Type, contents]
}

// Translator translates the rules of one problem.
type Translator struct {
	*view.Reader
	logic.Logic[operand]
	library  *Library
	passes   map[application]sat.Formula
	compared map[comparison]sat.Formula
	sampled  map[string]bool // the functions whose samples were suggested
}

type application struct {
	rule schema.Validation
	to   view.Value
}

// NewTranslator returns a translator for the reader's present problem.
func NewTranslator(library *Library, reader *view.Reader) *Translator {
	t := &Translator{Reader: reader, library: library, passes: map[application]sat.Formula{}, sampled: map[string]bool{}}
	t.compared = map[comparison]sat.Formula{}
	t.Logic = logic.New(reader.Problem, logic.Values[operand]{Evaluate: t.evaluate, Boolean: t.boolean, Is: t.isBoolean, Merge: t.merged})
	reader.SameTyped = t.sameTyped
	return t
}

// Passes holds if a rule lets a value through: it is true, or it does not run.
// If it is taken on trust, only its failing is looked into.
func (t *Translator) Passes(rule schema.Validation, self view.Value, onTrust bool) sat.Formula {
	rule.Message = ""
	key := application{rule, self}
	if _, known := t.passes[key]; !known {
		t.passes[key] = t.Deferred(func() sat.Formula { return t.translate(rule, self, onTrust) }, onTrust)
	}
	return t.passes[key]
}

func (t *Translator) translate(rule schema.Validation, self view.Value, onTrust bool) sat.Formula {
	e := celtree.Parse(rule.Rule)
	if e == nil || !t.followsKubernetes(self) {
		return t.Defined()
	}
	isTransition := readsStored(e)
	// A rule that sees nothing of what the sides read differently has one verdict for both.
	if before := self.Under(view.From); before != self && t.Schemas.Prunes() &&
		(!isTransition || !self.IsBelowNewDefault()) && !sees(rule, self.Reread(), celtree.ByPresence) {
		return t.Passes(rule, before, onTrust)
	}
	if !isTransition {
		return t.holds(e, self, nil)
	}
	if self.IsStored() && !rule.OptionalOldSelf {
		return sat.True
	}
	if self.IsStored() {
		// It held when the value was written, of values that are gone. That of an example was created as it is.
		return t.Defined(
			symbolic.When(false, symbolic.Defining, func() sat.Formula { return sat.False }),
			symbolic.When(true, symbolic.Guessing, func() sat.Formula { return t.holdsAfter(rule, self, nil) }))
	}
	previous := self.Previous()
	passes := t.holdsAfter(rule, self, previous)
	if celtree.MayReadOrder(e) && sees(rule, self.Unordered(), celtree.ByItself) {
		return passes
	}
	// Little follows from two lists' being equal, but this rule cannot tell them apart.
	unchanged := t.Lazy(func() sat.Formula { return t.Iff(passes, t.PassesUnchanged(rule, self)) })
	for _, c := range previous {
		t.WhereEqual(self, c.Value, t.Implies(c.When, unchanged))
	}
	return passes
}

func readsStored(e ast.Expr) bool { return slices.Contains(celtree.Identifiers(e), "oldSelf") }

// PassesUnchanged holds unless a transition rule refuses an update that leaves its value as it is.
func (t *Translator) PassesUnchanged(rule schema.Validation, self view.Value) sat.Formula {
	switch e := celtree.Parse(rule.Rule); {
	case e == nil:
		return t.Defined()
	case !readsStored(e):
		return sat.True
	}
	return t.holdsAfter(rule, self, []view.Case{{When: sat.True, Value: self}})
}

// holdsAfter says that a transition rule lets a value take the place of another, or of none.
func (t *Translator) holdsAfter(rule schema.Validation, self view.Value, previous []view.Case) sat.Formula {
	isSet := t.Some(previous, func(v view.Value) sat.Formula { return v.MayBe(symbolic.Null).Not() })
	holdsWith := func(oldSelf outcome) sat.Formula {
		if rule.OptionalOldSelf {
			oldSelf = t.optional(oldSelf, isSet.Not())
		}
		runs := t.Or(isSet, sat.Constant(rule.OptionalOldSelf))
		return t.Implies(runs, t.holds(celtree.Parse(rule.Rule), self, (*scope)(nil).With("oldSelf", oldSelf)))
	}
	passes := holdsWith(t.readUnlessNull(previous))
	if len(previous) > 0 && t.Schemas.Prunes() && readsBareJSON(rule, self.Type()) {
		return t.If(t.isLinked(), passes, holdsWith(t.bare(previous)))
	}
	return passes
}

// sees reports whether a rule has at least some access to one of the parts of its value.
func sees(rule schema.Validation, parts []schema.Path, least celtree.Access) bool {
	return slices.ContainsFunc(parts, func(path schema.Path) bool { return celtree.AccessOf(rule.Rule, path) >= least })
}

// holds says that an expression lets a value through.
func (t *Translator) holds(e ast.Expr, self view.Value, names *scope) sat.Formula {
	return t.Gives(t.evaluate(e, names.With("self", t.typed(self))), true)
}

// followsKubernetes reports whether a rule sees a value as a Kubernetes server would show it.
// In a protobuf message an absent field reads as zero.
func (t *Translator) followsKubernetes(self view.Value) bool {
	declared := self.Type()
	isScalar := !declared.Kinds.Overlaps(schema.Object | schema.Array)
	return t.Schemas.Prunes() || isScalar && declared.Scalar != "bytes" && declared.Wire == nil
}
