package message

import (
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/compare/internal/prove/logic"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/internal/celtree"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/schema"
)

// passes holds if a rule's expression is true, or is a complaint that is empty.
func (r *reader) passes(e ast.Expr, names *scope) sat.Formula {
	if call := e.AsCall(); call.FunctionName() == operators.Conditional {
		condition := r.evaluate(call.Args()[0], names)
		branch := func(when bool, e ast.Expr) sat.Formula {
			if taken := r.Gives(condition, when); taken != sat.False {
				return r.And(taken, r.passes(e, names))
			}
			return sat.False
		}
		return r.Or(branch(false, call.Args()[2]), branch(true, call.Args()[1]))
	}
	if isComplaint(e) {
		return sat.False
	}
	result := r.evaluate(e, names)
	return r.Or(r.Gives(result, true), r.Where(result, func(v value) sat.Formula {
		if v.kind != pv.Text {
			return sat.False
		}
		return r.SameText(v.Term, r.Constant(`""`))
	}))
}

// isComplaint reports whether an expression is a string that cannot be empty, unless it is an error.
func isComplaint(e ast.Expr) bool {
	switch call := e.AsCall(); {
	case call.FunctionName() == operators.Add:
		return slices.ContainsFunc(call.Args(), isComplaint)
	case call.FunctionName() == "format" && call.IsMemberFunction():
		return strings.ReplaceAll(literalText(call.Target()), "%s", "") != ""
	}
	return literalText(e) != ""
}

func literalText(e ast.Expr) string {
	text, _ := e.AsLiteral().(types.String)
	return string(text)
}

func (r *reader) evaluate(e ast.Expr, names *scope) outcome {
	if !r.Steps.Spend(logic.ValueCost) {
		return nil
	}
	switch e.Kind() {
	case ast.LiteralKind:
		kind, literal := pv.ScalarOf(e.AsLiteral().Value())
		if kind == "" {
			return always(value{kind: null, name: "null"})
		}
		r.suggest(literal)
		return always(r.constant(kind, literal))
	case ast.IdentKind:
		if bound, ok := names.Lookup(e.AsIdent()); ok {
			return bound
		}
	case ast.SelectKind:
		if number, ok := r.enumValue(e, names); ok {
			return always(r.constant(pv.Integer, number))
		}
		return r.Each(r.evaluate(e.AsSelect().Operand(), names), func(v value) outcome { return r.selected(v, e.AsSelect().FieldName()) })
	case ast.ListKind:
		return r.listOf(e.AsList().Elements(), names)
	case ast.CallKind:
		return r.evaluateCall(e, names)
	}
	return r.unknownExpression(e, names)
}

// enumValue returns the number that a name such as shop.v1.Color.COLOR_RED stands for.
func (r *reader) enumValue(e ast.Expr, names *scope) (schema.Value, bool) {
	first, rest := e.AsSelect().Operand(), ""
	for first.Kind() == ast.SelectKind {
		first, rest = first.AsSelect().Operand(), "."+first.AsSelect().FieldName()+rest
	}
	if _, isBound := names.Lookup(first.AsIdent()); isBound || first.Kind() != ast.IdentKind {
		return "", false
	}
	if t := r.version.Lookup(first.AsIdent() + rest); t != nil {
		for _, v := range t.Enum {
			if v.Value.Text() == e.AsSelect().FieldName() {
				return schema.Value(strconv.Itoa(int(v.Number))), true
			}
		}
	}
	return "", false
}

func (r *reader) listOf(exprs []ast.Expr, names *scope) outcome {
	items := r.EvaluateAll(exprs, names)
	return r.OnlyIf(r.Succeeds(items...), always(r.spelledOut(items)))
}

// unknownExpression returns a value of which nothing is known, except that the same text gives the same value.
func (r *reader) unknownExpression(e ast.Expr, names *scope) outcome {
	return r.unknown(celtree.Shape(e, names.Identity))
}

// unknown is that for a function of some values.
func (r *reader) unknown(function string, args ...value) outcome {
	for _, arg := range args {
		function += " (" + arg.name + ")"
	}
	result := r.Result(symbolic.Call{Key: function})
	return outcome{{When: result.Present, Then: scalar(opaque, result)}}
}

// evaluateCall handles the calls that do not simply evaluate all their arguments first.
func (r *reader) evaluateCall(e ast.Expr, names *scope) outcome {
	call := e.AsCall()
	name, args := call.FunctionName(), call.Args()
	switch {
	case name == operators.LogicalAnd || name == operators.LogicalOr:
		return r.Junction(args, names, name == operators.LogicalOr)
	case name == operators.Conditional:
		condition := r.evaluate(args[0], names)
		return r.Each(r.Boolean(r.Gives(condition, true), r.Gives(condition, false)), func(v value) outcome {
			if v.Fixed == schema.True {
				return r.evaluate(args[1], names)
			}
			return r.evaluate(args[2], names)
		})
	case name == operators.Has && len(args) == 1 && args[0].Kind() == ast.SelectKind:
		selection := args[0].AsSelect()
		return r.Each(r.evaluate(selection.Operand(), names), func(v value) outcome { return r.hasField(v, selection.FieldName()) })
	case name == operators.OptSelect: // its second operand is a name, not a value
		return r.unknownExpression(e, names)
	case name == operators.In && args[1].Kind() == ast.MapKind:
		if keys, ok := literalKeys(args[1]); ok {
			return r.EachOf([]outcome{r.evaluate(args[0], names), r.listOf(keys, names)}, func(args []value) outcome {
				return r.apply(function{name: name}, args)
			})
		}
	case call.IsMemberFunction() && isLoop(name, args):
		return r.Each(r.evaluate(call.Target(), names), func(over value) outcome {
			if over.elements == nil {
				return r.unknownExpression(e, names)
			}
			return r.loop(name, over.elements, args, names)
		})
	case call.IsMemberFunction():
		args = slices.Concat([]ast.Expr{call.Target()}, args)
	}
	return r.EachOf(r.EvaluateAll(args, names), func(args []value) outcome {
		return r.apply(function{name, call.IsMemberFunction()}, args)
	})
}

// literalKeys returns the keys of a map that is written out, if none of its values can be an error.
func literalKeys(e ast.Expr) ([]ast.Expr, bool) {
	var keys []ast.Expr
	for _, entry := range e.AsMap().Entries() {
		if entry.AsMapEntry().Value().Kind() != ast.LiteralKind {
			return nil, false
		}
		keys = append(keys, entry.AsMapEntry().Key())
	}
	return keys, true
}

// fieldNamed returns a field of a message that CEL sees as one, or nil.
func (r *reader) fieldNamed(v value, name string) protoreflect.FieldDescriptor {
	switch {
	case v.known != nil:
		return v.known.Descriptor().Fields().ByName(protoreflect.Name(name))
	case r.isTransparent(v):
		return v.message.Fields().ByName(protoreflect.Name(name))
	}
	return nil
}

func (r *reader) selected(v value, name string) outcome {
	switch field := r.fieldNamed(v, name); {
	case v.kind == mapping:
		return r.index(v, r.constant(pv.Text, schema.Quote(name)))
	case field == nil:
		return r.unknown("."+name, v)
	case v.known != nil:
		return always(r.known(field, v.known.Get(field)))
	default:
		return r.read(v.part, field)
	}
}

func (r *reader) hasField(v value, name string) outcome {
	switch field := r.fieldNamed(v, name); {
	case v.kind == mapping:
		return r.Decided(r.contains(v.elements, r.constant(pv.Text, schema.Quote(name))))
	case field == nil:
		return r.unknown("has "+name, v)
	case v.known != nil:
		return r.Decided(sat.Constant(v.known.Has(field)))
	default:
		return r.Decided(r.has(v.part, field))
	}
}
