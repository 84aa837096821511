// Package celtree parses CEL rules, each text once.
package celtree

import (
	"cmp"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/parser"

	"github.com/apidelta/apidelta/internal/memo"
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

// Text spells an expression in one way, whatever its quotes, spaces and parentheses were.
// It is empty for one that cannot be spelled.
func Text(e ast.Expr) string {
	if e == nil {
		return ""
	}
	text, _ := parser.Unparse(e, ast.NewSourceInfo(nil))
	return text
}

// Respell is Text for a rule. It leaves one that does not parse as it is.
func Respell(rule string) string { return cmp.Or(Text(Parse(rule)), rule) }

// Identifiers returns the names that an expression reads or binds.
func Identifiers(e ast.Expr) []string {
	var names []string
	ast.PostOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.IdentKind {
			names = append(names, e.AsIdent())
		}
	}))
	return names
}
