package cel

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/apidelta/apidelta/compare/internal/prove/logic"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

// element is what one turn of a loop sees: an item, or a map's key with the value under it.
type element struct {
	value, underKey outcome
	index           func() outcome // set on an item of a list that is not known
}

// sequence is what a loop runs over.
type sequence interface {
	// atLeast holds if n or more elements pass a test.
	atLeast(n int, test func(element) sat.Formula) sat.Formula
	size() *symbolic.Term
	// describe returns a text that is equal for equal sequences, and functions that do the same to each element.
	describe(one func(element) string) string
}

// given is a list or a map of the value that is validated.
type given struct {
	t        *Translator
	elements view.Elements
}

func (g given) element(e view.Entry) element {
	if e.Key == nil {
		index := func() outcome { return always(g.t.operand(g.elements.Index(e), integer)) }
		return element{value: g.t.typed(e.Value), index: index}
	}
	return element{value: always(operand{Value: g.t.Plain(e.Key), isText: true}), underKey: g.t.typed(e.Value)}
}

func (g given) atLeast(n int, test func(element) sat.Formula) sat.Formula {
	return g.elements.AtLeast(n, func(e view.Entry) sat.Formula { return test(g.element(e)) })
}

func (g given) size() *symbolic.Term { return g.elements.Size() }

func (g given) describe(one func(element) string) string {
	return g.elements.Describe(func(e view.Entry) string { return one(g.element(e)) })
}

// spelledOut is a list whose items a rule names one by one.
type spelledOut struct {
	t     *Translator
	items []outcome
}

func (s spelledOut) atLeast(n int, test func(element) sat.Formula) sat.Formula {
	results := make([]sat.Formula, len(s.items))
	for i, item := range s.items {
		results[i] = test(element{value: item})
	}
	return s.t.AtLeast(n, results)
}

func (s spelledOut) size() *symbolic.Term { return s.t.count(s) }

func (s spelledOut) describe(one func(element) string) string {
	var text string
	for _, item := range s.items {
		text += "(" + one(element{value: item}) + ")"
	}
	return text
}

// mapped is the result of filter or map. Its function gives nothing for an element that is left out.
type mapped struct {
	t       *Translator
	source  sequence
	apply   func(element) outcome
	filters bool
}

func (m mapped) atLeast(n int, test func(element) sat.Formula) sat.Formula {
	return m.source.atLeast(n, func(e element) sat.Formula {
		result := m.apply(e)
		return m.t.And(m.t.Succeeds(result), test(element{value: result}))
	})
}

func (m mapped) size() *symbolic.Term {
	if !m.filters {
		return m.source.size()
	}
	return m.t.count(m)
}

func (m mapped) describe(one func(element) string) string {
	return m.source.describe(func(e element) string { return one(element{value: m.apply(e)}) })
}

func nameOf(s sequence) string {
	return s.describe(func(e element) string { return e.value.Identity() })
}

func (t *Translator) count(s sequence) *symbolic.Term {
	return t.Count(nameOf(s), func(n int) sat.Formula {
		return s.atLeast(n, func(element) sat.Formula { return sat.True })
	})
}

// made returns the operand of a list that a rule makes.
func (t *Translator) made(list sequence) operand {
	return operand{Value: t.Plain(t.Result(symbolic.Call{Key: "list " + nameOf(list)})), list: list}
}

func (t *Translator) items(list operand) sequence {
	if list.list != nil {
		return list.list
	}
	return given{t, list.Items()}
}

// comprehension is a call of a macro that loops.
type comprehension struct {
	macro     string
	variables []string
	condition ast.Expr // nil for a map that keeps every element
	result    ast.Expr // set for a map
}

func comprehensionOf(macro string, args []ast.Expr) (comprehension, bool) {
	loop := comprehension{macro: macro}
	if len(args) < 2 || len(args) > 3 {
		return loop, false
	}
	variables, last := args[:len(args)-1], args[len(args)-1]
	switch macro {
	case operators.All, operators.Exists, operators.ExistsOne, "existsOne", operators.Filter:
		loop.condition = last
	case operators.Map:
		variables, loop.result = args[:1], last
		if len(args) == 3 {
			loop.condition = args[1]
		}
	default:
		return loop, false
	}
	for _, variable := range variables {
		loop.variables = append(loop.variables, variable.AsIdent())
	}
	return loop, true
}

func (t *Translator) comprehend(loop comprehension, over operand, whole ast.Expr, names *scope) outcome {
	isList, isMap := t.is(over, schema.Array), t.is(over, schema.Object)
	readsIndex := len(loop.variables) == 2 && slices.Contains(celtree.Identifiers(loop.condition), loop.variables[0])
	if readsIndex && isList != sat.False && (over.list != nil || over.Fixed != "") {
		return t.unknown(whole, names)
	}
	var results outcome
	if isList != sat.False {
		loop := loop
		if !readsIndex {
			loop.variables = loop.variables[len(loop.variables)-1:]
		}
		results = t.OnlyIf(isList, t.loop(loop, t.items(over), names))
	}
	if isMap != sat.False {
		results = append(results, t.OnlyIf(isMap, t.loop(loop, given{t, over.Entries()}, names))...)
	}
	return t.merged(results)
}

// body returns a function that evaluates an expression for an element, once.
func (t *Translator) body(loop comprehension, e ast.Expr, names *scope) func(element) outcome {
	known := map[string]outcome{}
	return func(of element) outcome {
		key := of.value.Identity()
		if _, ok := known[key]; !ok {
			inner := names.With(loop.variables[0], of.value)
			if len(loop.variables) == 2 && of.index != nil {
				inner = names.With(loop.variables[0], of.index()).With(loop.variables[1], of.value)
			} else if len(loop.variables) == 2 {
				inner = inner.With(loop.variables[1], of.underKey)
			}
			known[key] = t.evaluate(e, inner)
		}
		return known[key]
	}
}

func (t *Translator) loop(loop comprehension, over sequence, names *scope) outcome {
	l := logic.Loop[operand, element]{
		Macro: loop.macro, AtLeast: over.atLeast, Result: func(e element) outcome { return e.value },
		List: func(kept func(element) outcome) operand { return t.made(mapped{t, over, kept, loop.condition != nil}) },
	}
	if loop.condition != nil {
		l.Condition = t.body(loop, loop.condition, names)
	}
	if loop.result != nil {
		l.Result = t.body(loop, loop.result, names)
	}
	return l.Outcome(t.Logic)
}
