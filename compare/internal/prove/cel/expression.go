package cel

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	kubernetes "k8s.io/apiserver/pkg/cel"

	"github.com/apidelta/apidelta/compare/internal/prove/logic"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

func (t *Translator) evaluate(e ast.Expr, names *scope) outcome {
	if !t.Steps.Spend(logic.ValueCost) {
		return nil
	}
	switch e.Kind() {
	case ast.LiteralKind:
		literal := t.literal(e.AsLiteral())
		if literal.Fixed != "" {
			t.Suggest(literal.Fixed)
		}
		return always(literal)
	case ast.IdentKind:
		if value, bound := names.Lookup(e.AsIdent()); bound {
			return value
		}
		if typeNames[e.AsIdent()] {
			return always(t.typeNamed(e.AsIdent()))
		}
	case ast.SelectKind:
		selection := e.AsSelect()
		return t.Each(t.evaluate(selection.Operand(), names), func(o operand) outcome {
			return t.selected(o, selection.FieldName())
		})
	case ast.ListKind:
		if len(e.AsList().OptionalIndices()) == 0 {
			return t.listOf(t.EvaluateAll(e.AsList().Elements(), names))
		}
	case ast.MapKind:
		if constant, ok := t.mapOf(e.AsMap(), names); ok {
			return constant
		}
	case ast.CallKind:
		return t.evaluateCall(e, names)
	}
	return t.unknown(e, names)
}

// unknown returns a value of which nothing is known, except that the same expression gives the same value.
func (t *Translator) unknown(e ast.Expr, names *scope) outcome {
	key := celtree.Shape(e, names.Identity)
	result := t.Result(symbolic.Call{Key: key})
	return outcome{{When: result.Present, Then: t.operand(result, opaque)}}
}

// evaluateCall handles the calls that do not simply evaluate all their arguments first.
func (t *Translator) evaluateCall(e ast.Expr, names *scope) outcome {
	call := e.AsCall()
	name, args := call.FunctionName(), call.Args()
	if call.IsMemberFunction() {
		if space := call.Target(); isNamespace(space, names) {
			name = space.AsIdent() + "." + name
		} else {
			return t.evaluateMethod(e, names)
		}
	}
	switch {
	case name == operators.LogicalAnd || name == operators.LogicalOr:
		return t.Junction(args, names, name == operators.LogicalOr)
	case name == operators.Conditional:
		parts := t.EvaluateAll(args, names)
		then, otherwise := t.OnlyIf(t.Gives(parts[0], true), parts[1]), t.OnlyIf(t.Gives(parts[0], false), parts[2])
		return t.merged(slices.Concat(otherwise, then))
	case name == operators.Has && len(args) == 1 && args[0].Kind() == ast.SelectKind:
		selection := args[0].AsSelect()
		return t.Each(t.evaluate(selection.Operand(), names), func(o operand) outcome {
			return t.has(o, selection.FieldName())
		})
	case name == "cel.bind" && len(args) == 3:
		return t.evaluate(args[2], names.With(args[0].AsIdent(), t.evaluate(args[1], names)))
	}
	return t.apply(signature{name: name, arity: len(args)}, t.EvaluateAll(args, names))
}

// isNamespace reports whether the target of a call only qualifies its name, as in sets.contains.
func isNamespace(target ast.Expr, names *scope) bool {
	_, bound := names.Lookup(target.AsIdent())
	return target.Kind() == ast.IdentKind && !bound
}

// unknownMacros bind a variable, so their arguments cannot be evaluated on their own.
var unknownMacros = []string{"transformList", "transformMap", "transformMapEntry", "sortBy"}

func (t *Translator) evaluateMethod(e ast.Expr, names *scope) outcome {
	call := e.AsCall()
	name, args := call.FunctionName(), call.Args()
	if slices.Contains(unknownMacros, name) {
		return t.unknown(e, names)
	}
	target := t.evaluate(call.Target(), names)
	if loop, isLoop := comprehensionOf(name, args); isLoop {
		return t.Each(target, func(over operand) outcome { return t.comprehend(loop, over, e, names) })
	}
	isOptionalMacro := (name == "optMap" || name == "optFlatMap") && len(args) == 2
	return t.Each(target, func(o operand) outcome {
		switch {
		case isOptionalMacro && o.sort == none:
			return always(o)
		case isOptionalMacro && o.sort == some:
			mapped := t.evaluate(args[1], names.With(args[0].AsIdent(), always(*o.content)))
			if name == "optMap" {
				return t.optional(mapped, sat.False)
			}
			return mapped
		case isOptionalMacro, (name == "or" || name == "orValue") && o.sort == opaque:
			return t.unknown(e, names)
		case name == "or" && o.sort == some:
			return always(o)
		case name == "orValue" && o.sort == some:
			return always(*o.content)
		case (name == "or" || name == "orValue") && o.sort == none && len(args) == 1:
			return t.evaluate(args[0], names)
		}
		arguments := slices.Concat([]outcome{always(o)}, t.EvaluateAll(args, names))
		return t.apply(signature{name: name, arity: len(arguments), isMethod: true}, arguments)
	})
}

// field returns an object's field, or a map's entry. It is an error where there is none.
func (t *Translator) field(o operand, name string) outcome {
	if isStruct(o) {
		return t.OnlyIf(t.is(o, schema.Object), t.readUnlessNull(casesOf(o, name)))
	}
	return t.OnlyIf(t.is(o, schema.Object), t.read(casesOf(o, name)))
}

func casesOf(o operand, name string) []view.Case {
	if isStruct(o) {
		return o.Field(unescaped(name))
	}
	return o.Field(name)
}

// isStruct tells an object from a map, which may require some of its keys.
func isStruct(o operand) bool {
	return slices.ContainsFunc(o.Type().Fields, func(f *schema.Field) bool { return !f.Undeclared })
}

func unescaped(name string) string {
	if plain, ok := kubernetes.Unescape(name); ok {
		return plain
	}
	return name
}

// isSet returns whether an object has a field. It is an error where the field is there and cannot be read.
func (t *Translator) isSet(o operand, name string) outcome {
	return t.OnlyIf(t.Some(casesOf(o, name), t.isUnreadable).Not(), t.Decided(t.Succeeds(t.field(o, name))))
}

func (t *Translator) selected(o operand, name string) outcome {
	switch o.sort {
	case none, some:
		return t.optionalField(o, name)
	case opaque:
		return t.call(signature{name: operators.Index, arity: 2}, []operand{o, t.text(name)})
	}
	return t.field(o, name)
}

func (t *Translator) has(o operand, name string) outcome {
	switch o.sort {
	case none:
		return t.Decided(sat.False)
	case some:
		return t.has(*o.content, name)
	case opaque:
		return t.call(signature{name: operators.In, arity: 2}, []operand{t.text(name), o})
	}
	// Null has no fields. Whether asking for one is an error depends on how it was reached.
	ofNull := t.call(signature{name: fmt.Sprint("has ", name), arity: 1}, []operand{o})
	isObject := t.is(o, schema.Object)
	return t.merged(slices.Concat(
		t.OnlyIf(isObject, t.isSet(o, name)), t.OnlyIf(isObject.Not(), ofNull)))
}

// optionalPart returns a part of a value as an optional, which is empty if the value or the part is missing.
// The function also returns the cases of the part, if it knows them: one that cannot be read is an error.
func (t *Translator) optionalPart(o operand, part func(operand) (outcome, []view.Case)) outcome {
	switch o.sort {
	case none:
		return always(o)
	case some:
		o = *o.content
	}
	content, cases := part(o)
	return t.optional(content, t.Some(cases, t.isUnreadable).Not())
}

func (t *Translator) optionalField(o operand, name string) outcome {
	return t.optionalPart(o, func(holder operand) (outcome, []view.Case) {
		if holder.sort != plain {
			return t.selected(holder, name), nil
		}
		return t.field(holder, name), casesOf(holder, name)
	})
}

func (t *Translator) text(s string) operand { return t.operand(t.Constant(schema.Quote(s)), plain) }

var typeNames = map[string]bool{
	"bool": true, "int": true, "double": true, "string": true, "list": true, "map": true, "null_type": true,
}

func (t *Translator) typeNamed(name string) operand {
	return t.operand(t.Constant(schema.Quote(name)), typeName)
}
