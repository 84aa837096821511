package protovalidate

import (
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"

	"github.com/apidelta/apidelta/schema"
)

// loops measures some CEL rules, since protovalidate runs them without a limit.
type loops struct {
	depth   int // of loops within loops
	longest int // of the lists that they spell out
}

var loopMacros = []string{"all", "exists", "exists_one", "filter", "map"}

func (l *loops) add(e ast.Expr, depth int) {
	if e == nil {
		return
	}
	l.depth = max(l.depth, depth)
	for _, child := range ast.NavigateExpr(ast.NewAST(e, nil), e).Children() {
		isBody := e.Kind() == ast.CallKind && slices.Contains(loopMacros, e.AsCall().FunctionName()) &&
			child.ID() != e.AsCall().Target().ID()
		if isBody {
			l.add(child, depth+1)
		} else {
			l.add(child, depth)
		}
	}
	if e.Kind() == ast.ListKind {
		l.longest = max(l.longest, e.AsList().Size())
	}
}

// affords reports whether the rules are sure to end soon on a value.
func (l *loops) affords(value schema.Value) bool {
	const mostTurns = 1e6
	elements := max(l.longest, strings.Count(string(value), ",")+1)
	return math.Pow(float64(elements), float64(l.depth)) <= mostTurns
}
