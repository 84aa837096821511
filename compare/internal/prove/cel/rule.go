// Package cel turns a validation rule into the condition under which a value passes it.
//
// Logic, comparisons, whole-number arithmetic, tests of strings and comprehensions keep their meaning,
// errors included. Any other call is an unknown, which cel-go runs when an example is built.
package cel

import (
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/parser"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// Library keeps the work on rules that problems can share. The zero value is ready for use.
type Library struct {
	parsed    memo.Map[string, *parsedRule]
	functions memo.Map[signature, function]
}

type parsedRule struct {
	expr         ast.Expr // nil if the rule does not parse
	readsOldSelf bool
}

// Without macros, `self.all(x, p)` stays a call, which says more than the loop that it stands for.
var plainParser = sync.OnceValue(func() *parser.Parser {
	p, _ := parser.NewParser(parser.EnableOptionalSyntax(true)) // that option cannot fail
	return p
})

func (l *Library) parse(text string) *parsedRule {
	rule, _ := l.parsed.Do(text, func() (*parsedRule, error) {
		tree, errors := plainParser().Parse(common.NewTextSource(text))
		if len(errors.GetErrors()) > 0 {
			return &parsedRule{}, nil
		}
		rule := &parsedRule{expr: tree.Expr()}
		for _, name := range identifiers(rule.expr) {
			rule.readsOldSelf = rule.readsOldSelf || name == "oldSelf"
		}
		return rule, nil
	})
	return rule
}

func identifiers(e ast.Expr) []string {
	var names []string
	ast.PostOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.IdentKind {
			names = append(names, e.AsIdent())
		}
	}))
	return names
}

// Translator translates the rules of one problem.
type Translator struct {
	*view.Reader
	library *Library
	passes  map[application]sat.Formula
	sampled map[string]bool // the functions whose samples were suggested
}

type application struct {
	rule schema.Validation
	to   view.Value
}

// NewTranslator returns a translator for the reader's present problem.
func NewTranslator(library *Library, reader *view.Reader) *Translator {
	return &Translator{reader, library, map[application]sat.Formula{}, map[string]bool{}}
}

// Passes holds if a rule lets a value through: it is true, or it does not run.
func (t *Translator) Passes(rule schema.Validation, self view.Value) sat.Formula {
	rule.Message = ""
	key := application{rule, self}
	if _, known := t.passes[key]; !known {
		t.passes[key] = t.Deferred(func() sat.Formula { return t.translate(rule, self) })
	}
	return t.passes[key]
}

func (t *Translator) translate(rule schema.Validation, self view.Value) sat.Formula {
	parsed := t.library.parse(rule.Rule)
	if parsed.expr == nil || !t.followsKubernetes(self) {
		return t.Defined()
	}
	if !parsed.readsOldSelf {
		return t.holds(parsed.expr, self, nil)
	}
	if self.IsStored() {
		return sat.True // it held when the value was written, of values that are gone
	}
	after := func(previous []view.Case) sat.Formula {
		oldSelf := t.withoutNull(t.read(previous))
		if rule.OptionalOldSelf {
			oldSelf = t.optional(oldSelf, sat.True)
		}
		return t.Implies(t.succeeds(oldSelf), t.holds(parsed.expr, self, (*scope)(nil).with("oldSelf", oldSelf)))
	}
	previous := self.Previous()
	passes := after(previous)
	// Little follows from two lists' being equal, but a rule cannot tell them apart.
	unchanged := t.Lazy(func() sat.Formula { return t.Iff(passes, after([]view.Case{{When: sat.True, Value: self}})) })
	for _, c := range previous {
		t.WhereEqual(self, c.Value, t.Implies(c.When, unchanged))
	}
	return passes
}

// holds says that an expression lets a value through.
func (t *Translator) holds(e ast.Expr, self view.Value, names *scope) sat.Formula {
	value := t.typed(self)
	if t.Schemas.Prunes() {
		return t.truth(t.evaluate(e, names.with("self", value)), true)
	}
	// A rule of protobuf's calls the value this, and may answer with a complaint that is empty if it has none.
	result := t.evaluate(e, names.with("self", value).with("this", value))
	return t.Or(t.truth(result, true), t.where(result, func(o operand) sat.Formula { return t.same(o, t.text("")) }))
}

// followsKubernetes reports whether a rule sees a value as a Kubernetes server would show it.
// In a protobuf message an absent field reads as zero.
func (t *Translator) followsKubernetes(self view.Value) bool {
	declared := self.Type()
	isScalar := !declared.Kinds.Overlaps(schema.Object|schema.Array) && declared.Scalar != "bytes" && declared.Wire == nil
	return t.Schemas.Prunes() || isScalar
}

// scope binds a name, and through its parent the others.
type scope struct {
	parent *scope
	name   string
	value  outcome
}

func (s *scope) with(name string, value outcome) *scope { return &scope{s, name, value} }

func (s *scope) lookup(name string) (outcome, bool) {
	for ; s != nil; s = s.parent {
		if s.name == name {
			return s.value, true
		}
	}
	return nil, false
}
