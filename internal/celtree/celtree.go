// Package celtree parses CEL rules, each text once.
package celtree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
)

var (
	// Without macros, `self.all(x, p)` stays a call, which says more than the loop that it stands for.
	plainParser = sync.OnceValue(func() *parser.Parser {
		p, _ := parser.NewParser(parser.EnableOptionalSyntax(true)) // that option cannot fail
		return p
	})
	parsed memo.Map[string, ast.Expr]
)

// Parse returns a rule's expression, or nil if it does not parse.
func Parse(rule string) ast.Expr {
	e, _ := parsed.Do(rule, func() (ast.Expr, error) {
		tree, errors := plainParser().Parse(common.NewTextSource(rule))
		if len(errors.GetErrors()) > 0 {
			return nil, nil
		}
		return tree.Expr(), nil
	})
	return e
}

// Respell spells a rule in one way, whatever its quotes, spaces and parentheses were.
// It leaves one that does not parse as it is.
func Respell(rule string) string {
	e := Parse(rule)
	if e == nil {
		return rule
	}
	text, _ := parser.Unparse(e, ast.NewSourceInfo(nil)) // an error leaves it empty
	return cmp.Or(text, rule)
}

// IsImmutability reports whether a rule only forbids a value to change.
func IsImmutability(rule string) bool {
	return strings.Contains(rule, "oldSelf") && slices.Contains([]string{"self == oldSelf", "oldSelf == self"}, Respell(rule))
}

func visit(e ast.Expr, each func(ast.Expr)) { ast.PostOrderVisit(e, ast.NewExprVisitor(each)) }

// Identifiers returns the names that an expression reads or binds.
func Identifiers(e ast.Expr) []string {
	var names []string
	visit(e, func(e ast.Expr) {
		if e.Kind() == ast.IdentKind {
			names = append(names, e.AsIdent())
		}
	})
	return names
}

// Selects returns the fields that a rule reads, each once. One called namespace is also spelled __namespace__.
func Selects(rule string) []string {
	var names []string
	if e := Parse(rule); e != nil {
		visit(e, func(e ast.Expr) {
			if e.Kind() == ast.SelectKind {
				names = append(names, strings.Trim(e.AsSelect().FieldName(), "_"))
			} else if e.Kind() == ast.CallKind && e.AsCall().FunctionName() == operators.OptSelect {
				names = append(names, strings.Trim(fmt.Sprint(e.AsCall().Args()[1].AsLiteral()), "_"))
			}
		})
	}
	return sets.Unique(names)
}

// Literals returns the constants in a rule, as Go values.
func Literals(rule string) []any {
	var values []any
	if e := Parse(rule); e != nil {
		visit(e, func(e ast.Expr) {
			if e.Kind() == ast.LiteralKind {
				values = append(values, e.AsLiteral().Value())
			}
		})
	}
	return values
}
