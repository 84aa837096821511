package celtree

import (
	"maps"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	kubernetes "k8s.io/apiserver/pkg/cel"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Access is how a rule meets one value at or below its own.
type Access uint8

// The kinds of access. Each says less of what becomes of the value than the one before.
const (
	Unseen     Access = iota // at most it counts towards the size or the keys of what holds it
	ByPresence               // the rule asks whether it is there
	ByItself                 // the rule works on the value
	InWhole                  // the rule works on a list or object that holds it, as self == oldSelf does
)

// AccessOf returns how a rule meets the value at a path from self. It errs towards seeing.
func AccessOf(rule string, path schema.Path) Access { return accessOf(rule, path, ownValues) }

// StoredAccessOf is AccessOf for what a rule meets through oldSelf.
func StoredAccessOf(rule string, path schema.Path) Access {
	return accessOf(rule, path, depths{"oldSelf": 0, ".oldSelf": 0})
}

// ownValues are the names of a rule's value. A leading dot makes a name global.
var ownValues = depths{"self": 0, "oldSelf": 0, ".self": 0, ".oldSelf": 0}

func accessOf(rule string, path schema.Path, names depths) Access {
	e := Parse(rule)
	if e == nil {
		return InWhole
	}
	t := tracer{path: path}
	t.use(e, names)
	return t.access
}

// FieldsSeen returns the only fields that a rule can meet in the object at a path, unless it may see any.
func FieldsSeen(rule string, object schema.Path) (names []string, seesAny bool) {
	e := Parse(rule)
	if e == nil {
		return nil, true
	}
	// The rule meets each field that it does not name just as it meets this one.
	t := tracer{path: slices.Concat(object, schema.Path{schema.ToField("any other field")})}
	t.use(e, ownValues)
	return sets.Unique(t.siblings), t.access != Unseen
}

// tracer follows a path through an expression. A depth is how many of its steps lead to a value.
type tracer struct {
	path     schema.Path
	access   Access
	siblings []string // the fields that are selected where the last step is taken
}

// depths has the depth of each variable.
type depths map[string]int

const offPath = -1

var noStep schema.Step

func (d depths) with(variable ast.Expr, depth int) depths {
	bound := maps.Clone(d)
	bound[variable.AsIdent()] = depth
	return bound
}

// use notes that anything about an expression's value may count.
func (t *tracer) use(e ast.Expr, names depths) {
	if depth := t.depthOf(e, names); t.next(depth) != noStep {
		t.access = InWhole
	}
}

func (t *tracer) useAll(exprs []ast.Expr, names depths) {
	for _, e := range exprs {
		t.use(e, names)
	}
}

// next returns the step that leads on from a value, if any. Whatever is asked of the value
// at the end of the path sees it.
func (t *tracer) next(depth int) schema.Step {
	switch depth {
	case offPath:
		return noStep
	case len(t.path):
		t.access = max(t.access, ByItself)
		return noStep
	}
	return t.path[depth]
}

// into returns the depth of a part of a value, which is on the path if one of some steps is.
func (t *tracer) into(depth int, steps ...schema.Step) int {
	if step := t.next(depth); step != noStep && slices.Contains(steps, step) {
		if depth+1 == len(t.path) {
			t.access = max(t.access, ByPresence)
		}
		return depth + 1
	}
	return offPath
}

func (t *tracer) intoField(depth int, name string) int {
	unescaped, _ := kubernetes.Unescape(name)
	if depth != offPath && depth == len(t.path)-1 {
		t.siblings = append(t.siblings, name, unescaped)
	}
	return t.into(depth, schema.ToField(name), schema.ToField(unescaped), schema.ToValues)
}

func (t *tracer) depthOf(e ast.Expr, names depths) int {
	switch e.Kind() {
	case ast.IdentKind:
		if depth, bound := names[e.AsIdent()]; bound {
			return depth
		}
	case ast.SelectKind:
		return t.intoField(t.depthOf(e.AsSelect().Operand(), names), e.AsSelect().FieldName())
	case ast.CallKind:
		return t.depthOfCall(e.AsCall().FunctionName(), Operands(e.AsCall()), names)
	case ast.ListKind:
		t.useAll(e.AsList().Elements(), names)
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			t.useAll([]ast.Expr{entry.AsMapEntry().Key(), entry.AsMapEntry().Value()}, names)
		}
	case ast.StructKind:
		for _, field := range e.AsStruct().Fields() {
			t.use(field.AsStructField().Value(), names)
		}
	}
	return offPath
}

// depthOfCall takes a method's target as its first argument.
func (t *tracer) depthOfCall(name string, args []ast.Expr, names depths) int {
	if len(args) == 0 {
		return offPath
	}
	switch name {
	case operators.Has, "hasValue":
		t.depthOf(args[0], names)
	case "size":
		t.next(t.depthOf(args[0], names))
	case "value", "orValue", "or":
		t.useAll(args[1:], names)
		return t.depthOf(args[0], names)
	case operators.OptSelect:
		field, _ := args[1].AsLiteral().Value().(string)
		return t.intoField(t.depthOf(args[0], names), field)
	case operators.Index, operators.OptIndex:
		t.use(args[1], names)
		depth := t.depthOf(args[0], names)
		return t.into(depth, t.next(depth))
	case operators.In:
		t.use(args[0], names)
		if step := t.next(t.depthOf(args[1], names)); step != noStep && step != schema.ToValues {
			t.access = InWhole // of a map, only the keys count
		}
	case "all", "exists", "exists_one", "existsOne", "map", "filter":
		return t.depthOfLoop(name, args, names)
	default:
		t.useAll(args, names)
	}
	return offPath
}

func (t *tracer) depthOfLoop(name string, args []ast.Expr, names depths) int {
	over := t.depthOf(args[0], names)
	switch {
	case len(args) == 4 && name != "map": // an index or a key, and a value
		t.use(args[3], names.with(args[1], offPath).with(args[2], t.into(over, schema.ToItems, schema.ToValues)))
	case len(args) > 2: // an item, or a key
		t.useAll(args[2:], names.with(args[1], t.into(over, schema.ToItems)))
	}
	if name == "filter" && t.next(over) == schema.ToItems {
		return over
	}
	return offPath
}
