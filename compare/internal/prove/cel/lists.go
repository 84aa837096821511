package cel

import (
	"math/big"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// same is equal for any two values.
func (t *Translator) same(a, b operand) sat.Formula {
	return t.Gives(t.apply(signature{name: operators.Equals, arity: 2}, []outcome{always(a), always(b)}), true)
}

// sameTyped holds if a rule takes two strings to be equal, as it does "60s" and "1m" in a duration.
func (t *Translator) sameTyped(a, b view.Value) sat.Formula {
	return t.Gives(t.apply(signature{name: operators.Equals, arity: 2}, []outcome{t.typed(a), t.typed(b)}), true)
}

func (t *Translator) listContains(list, wanted operand) sat.Formula {
	return t.items(list).atLeast(1, func(e element) sat.Formula {
		return t.Where(e.value, func(item operand) sat.Formula { return t.same(wanted, item) })
	})
}

func (t *Translator) contains(collection, wanted operand) (outcome, bool) {
	var results outcome
	if isList := t.is(collection, schema.Array); isList != sat.False {
		results = t.OnlyIf(isList, t.Decided(t.listContains(collection, wanted)))
	}
	if isMap := t.is(collection, schema.Object); isMap != sat.False {
		entry := collection.Lookup(wanted.Term)
		results = append(results, t.OnlyIf(t.And(isMap, t.Some(entry, t.isUnreadable).Not()), t.Decided(t.Exists(entry)))...)
	}
	return t.merged(results), collection.sort != opaque
}

func (t *Translator) compareSets(name string, a, b operand) outcome {
	// someOf holds if some item of one list is in the other, or is not.
	someOf := func(list, other operand, inside bool) sat.Formula {
		return t.items(list).atLeast(1, func(e element) sat.Formula {
			return t.Where(e.value, func(item operand) sat.Formula { return t.listContains(other, item).Is(inside) })
		})
	}
	var holds sat.Formula
	switch name {
	case "sets.intersects":
		holds = someOf(a, b, true)
	case "sets.contains":
		holds = someOf(b, a, false).Not()
	default:
		holds = t.Or(someOf(a, b, false), someOf(b, a, false)).Not()
	}
	return t.OnlyIf(t.And(t.is(a, schema.Array), t.is(b, schema.Array)), t.Decided(holds))
}

// mostIndexed bounds the positions in a list that are told apart.
const mostIndexed = 64

func (t *Translator) index(collection, key operand) (outcome, bool) {
	cases, understood := t.indexed(collection, key)
	return t.read(cases), understood
}

func (t *Translator) indexed(collection, key operand) (cases []view.Case, understood bool) {
	isUntyped := collection.Type().Kinds == schema.Any && collection.Fixed == ""
	kind := schema.Array
	switch position := key.Fixed.Rat(); {
	case collection.sort != plain || collection.list != nil || isUntyped:
		return nil, false
	case key.sort == plain:
		kind, cases, understood = schema.Object, collection.Lookup(key.Term), true
	case key.sort == integer && position != nil && position.Sign() >= 0 && position.Cmp(big.NewRat(mostIndexed, 1)) < 0:
		cases, understood = collection.At(int(position.Num().Int64())), true
	case key.sort == integer && position == nil:
		cases, understood = collection.AtUnknown(key.Term)
	}
	return t.Then([]view.Case{{When: t.is(collection, kind), Value: collection.Value}}, func(view.Value) []view.Case { return cases }), understood
}

func (t *Translator) optionalIndex(collection, key operand) (outcome, bool) {
	understood := true
	result := t.optionalPart(collection, func(o operand) (_ outcome, cases []view.Case) {
		cases, understood = t.indexed(o, key)
		return t.read(cases), cases
	})
	return result, understood
}

// isConstant reports whether an expression is a known value that its JSON says all about.
func isConstant(o outcome) bool {
	return len(o) == 1 && o[0].When == sat.True && o[0].Then.Fixed != "" && o[0].Then.sort <= integer && o[0].Then.compute == nil
}

// mapOf returns a map that a rule spells out. It reports false unless that is of strings and constants.
func (t *Translator) mapOf(literal ast.MapExpr, names *scope) (outcome, bool) {
	members := map[string]schema.Value{}
	for _, each := range literal.Entries() {
		entry := each.AsMapEntry()
		key, value := t.evaluate(entry.Key(), names), t.evaluate(entry.Value(), names)
		if !isConstant(key) || key[0].Then.Fixed.Kinds() != schema.String || !isConstant(value) {
			return nil, false
		}
		members[key[0].Then.Fixed.Text()] = value[0].Then.Fixed
	}
	return always(t.operand(t.Constant(schema.ObjectOf(members)), plain)), true
}

// listOf returns a list that a rule spells out.
func (t *Translator) listOf(items []outcome) outcome {
	if slices.ContainsFunc(items, func(o outcome) bool { return !isConstant(o) }) {
		return t.OnlyIf(t.Succeeds(items...), always(t.made(spelledOut{t, items})))
	}
	values := make([]schema.Value, len(items))
	for i, item := range items {
		values[i] = item[0].Then.Fixed
	}
	return always(t.operand(t.Constant(schema.ListOf(values)), plain))
}
