package celtree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// Operands returns a call's arguments, after its target if it has one.
func Operands(call ast.CallExpr) []ast.Expr {
	if call.IsMemberFunction() {
		return slices.Concat([]ast.Expr{call.Target()}, call.Args())
	}
	return call.Args()
}

// boundBy returns how many of a call's first arguments name the variables of a macro.
func boundBy(call ast.CallExpr) int {
	if !call.IsMemberFunction() || len(call.Args()) < 2 {
		return 0
	}
	switch call.FunctionName() {
	case "all", "exists", "exists_one", "existsOne":
		return len(call.Args()) - 1
	case "transformList", "transformMap", "transformMapEntry":
		return 2
	case "map", "filter", "sortBy", "optMap", "optFlatMap", "bind":
		return 1
	}
	return 0
}

// Shape returns a text that is equal for expressions that differ at most in the names of the variables
// that they bind. The other variables are spelled by a function.
func Shape(e ast.Expr, free func(name string) string) string {
	var b strings.Builder
	var write func(e ast.Expr, bound []string)
	writeAll := func(label string, parts []ast.Expr, bound []string) {
		b.WriteString("(" + label)
		for _, part := range parts {
			write(part, bound)
		}
		b.WriteString(")")
	}
	write = func(e ast.Expr, bound []string) {
		switch e.Kind() {
		case ast.IdentKind:
			if i := slices.Index(bound, e.AsIdent()); i >= 0 {
				fmt.Fprintf(&b, "(bound %d)", i)
			} else {
				fmt.Fprintf(&b, "(free %q)", free(e.AsIdent()))
			}
		case ast.SelectKind:
			writeAll("."+e.AsSelect().FieldName(), []ast.Expr{e.AsSelect().Operand()}, bound)
		case ast.ListKind:
			writeAll(fmt.Sprint("list", e.AsList().OptionalIndices()), e.AsList().Elements(), bound)
		case ast.MapKind:
			b.WriteString("(map")
			for _, each := range e.AsMap().Entries() {
				entry := each.AsMapEntry()
				writeAll(fmt.Sprint(entry.IsOptional()), []ast.Expr{entry.Key(), entry.Value()}, bound)
			}
			b.WriteString(")")
		case ast.StructKind:
			b.WriteString("(struct " + e.AsStruct().TypeName())
			for _, each := range e.AsStruct().Fields() {
				field := each.AsStructField()
				writeAll(fmt.Sprint(field.Name(), field.IsOptional()), []ast.Expr{field.Value()}, bound)
			}
			b.WriteString(")")
		case ast.CallKind:
			outside, variables, inside := splitCall(e.AsCall())
			writeAll(fmt.Sprint(e.AsCall().FunctionName(), " ", len(variables)), outside, bound)
			writeAll("", inside, slices.Concat(variables, bound))
		default:
			fmt.Fprintf(&b, "(%T %#v)", e.AsLiteral(), e.AsLiteral())
		}
	}
	write(e, nil)
	return b.String()
}

// splitCall returns the variables that a call binds, and its operands outside and inside their scope.
func splitCall(call ast.CallExpr) (outside []ast.Expr, variables []string, inside []ast.Expr) {
	count := boundBy(call)
	if count == 0 {
		return Operands(call), nil, nil
	}
	for _, variable := range call.Args()[:count] {
		variables = append(variables, variable.AsIdent())
	}
	outside, inside = []ast.Expr{call.Target()}, call.Args()[count:]
	if call.FunctionName() == "bind" {
		outside, inside = append(outside, inside[0]), inside[1:]
	}
	return outside, variables, inside
}

// orderless are the functions that give the same result for a list in any order.
var orderless = []string{
	operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Conditional, operators.In,
	operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals, operators.Has, operators.OptSelect,
	operators.Subtract, operators.Multiply, operators.Divide, operators.Modulo, operators.Negate,
	"size", "min", "max", "contains", "equivalent", "intersects", "matches", "startsWith", "endsWith",
	"hasValue", "value", "orValue", "duration", "timestamp", "int", "double", "string",
}

// MayReadOrder reports whether an expression could tell a set from the same set in another order.
func MayReadOrder(e ast.Expr) bool {
	reads := false
	visit(e, func(e ast.Expr) {
		if e.Kind() != ast.CallKind {
			return
		}
		switch call := e.AsCall(); call.FunctionName() {
		case "all", "exists", "exists_one":
			reads = reads || boundBy(call) != 1
		case operators.Equals, operators.NotEquals:
			// A list that a rule spells out has an order, and compares by it.
			reads = reads || call.Args()[0].Kind() == ast.ListKind
		default:
			reads = reads || !slices.Contains(orderless, call.FunctionName())
		}
	})
	return reads
}
