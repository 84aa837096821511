package cel

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/google/cel-go/common/types/ref"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// sort is what CEL knows of a value beyond its JSON.
type sort uint8

const (
	plain    sort = iota // a Boolean, string, list, map, object or null, as its term says
	integer              // exact, so that arithmetic on it is understood
	double               // compared exactly, but rounded by arithmetic
	quantity             // a duration, a time or a resource quantity, whose term is a number
	opaque               // the result of a call, of any type
	typeName             // a type, whose term is its name
	none                 // an empty optional
	some                 // an optional with content
)

// operand is one value that an expression may have.
type operand struct {
	view.Value
	sort    sort
	isText  bool     // set on a key, and on the result of a call that is known to be a string
	list    sequence // set on a list that the rule itself makes
	content *operand // of an optional

	mayBeNaN    bool        // set on an opaque value, which is NaN where its term is no number
	most        *big.Rat    // the ceiling of an integer, if it has one
	remainderOf *[2]operand // set on the result of %, so that a comparison with zero is understood
	joins       *[2]operand // set on two strings that were added, so that the length is

	// compute returns the value as cel-go has it. It is nil where the term's JSON says it all.
	compute func(symbolic.Assignment) ref.Val
	known   ref.Val // what compute returns, if that is always the same
}

// name is equal for operands that are the same.
func (o operand) name() string {
	if o.content != nil {
		return "some " + o.content.name()
	}
	if o.isText || o.isNumber() {
		return fmt.Sprint(o.Term.Name(), " ", o.sort) // whichever side reads it
	}
	return fmt.Sprint(o.Name(), " ", o.sort)
}

type choice struct {
	when sat.Formula
	operand
}

// outcome is the values that an expression may have. At most one condition holds, and where
// none does, the expression is an error.
type outcome []choice

func (o outcome) name() string {
	var name string
	for _, c := range o {
		name += fmt.Sprintf("[%d %s]", c.when, c.name())
	}
	return name
}

func always(o operand) outcome { return outcome{{sat.True, o}} }

func (t *Translator) operand(term *symbolic.Term, of sort) operand {
	return operand{Value: t.Plain(term), sort: of}
}

func (t *Translator) boolean(whenTrue, whenFalse sat.Formula) outcome {
	return t.merged(outcome{
		{whenTrue, t.operand(t.Constant(schema.True), plain)},
		{whenFalse, t.operand(t.Constant(schema.False), plain)},
	})
}

// decided returns a Boolean that is never an error.
func (t *Translator) decided(holds sat.Formula) outcome { return t.boolean(holds, holds.Not()) }

// where holds if an expression has a value that passes a test.
func (t *Translator) where(o outcome, test func(operand) sat.Formula) sat.Formula {
	options := make([]sat.Formula, len(o))
	for i, c := range o {
		options[i] = t.And(c.when, test(c.operand))
	}
	return t.Or(options...)
}

func (t *Translator) succeeds(o outcome) sat.Formula {
	return t.where(o, func(operand) sat.Formula { return sat.True })
}

// truth holds if an expression is the Boolean that is wanted.
func (t *Translator) truth(o outcome, wanted bool) sat.Formula {
	return t.where(o, func(o operand) sat.Formula {
		return t.And(t.is(o, schema.Boolean), t.Truth(o.Term).Is(wanted))
	})
}

// is holds if an operand is of a kind. What is known to be of it needs no atom, since a rule runs
// only on a value of the right type.
func (t *Translator) is(o operand, kind schema.Kinds) sat.Formula {
	switch {
	case o.list != nil:
		return sat.Constant(kind == schema.Array)
	case o.isNumber():
		return sat.Constant(kind == schema.Number)
	case o.sort != plain && o.sort != opaque:
		return sat.False
	case o.isText, o.sort == plain && o.Fixed.Kinds() == schema.String:
		return sat.Constant(kind == schema.String)
	case o.Type().Kinds == kind && !o.Type().Nullable:
		return sat.True
	}
	return o.MayBe(kind)
}

func (t *Translator) onlyIf(condition sat.Formula, o outcome) outcome {
	var kept outcome
	for _, c := range o {
		if when := t.And(c.when, condition); when != sat.False {
			kept = append(kept, choice{when, c.operand})
		}
	}
	return kept
}

// each applies a function to every value of an expression. An error stays one.
func (t *Translator) each(o outcome, apply func(operand) outcome) outcome {
	var results outcome
	for _, c := range o {
		if !t.Steps.Spend(operandCost) {
			return nil
		}
		results = append(results, t.onlyIf(c.when, apply(c.operand))...)
	}
	return t.merged(results)
}

// operandCost is what working on one value of an expression costs.
const operandCost = 30

// eachOf is each for several expressions.
func (t *Translator) eachOf(outcomes []outcome, apply func([]operand) outcome) outcome {
	if len(outcomes) == 0 {
		return apply(nil)
	}
	return t.each(outcomes[0], func(first operand) outcome {
		return t.eachOf(outcomes[1:], func(rest []operand) outcome {
			return apply(slices.Concat([]operand{first}, rest))
		})
	})
}

// mostIntegers bounds the values of a sum of conditionals, which double with each addend.
const mostIntegers = 8

// merged joins the choices that have one value.
func (t *Translator) merged(o outcome) outcome {
	var joined outcome
	for _, c := range o {
		same := slices.IndexFunc(joined, func(other choice) bool {
			return other.Value == c.Value && other.sort == c.sort && other.isText == c.isText && other.content == c.content
		})
		if same >= 0 {
			joined[same].when = t.Or(joined[same].when, c.when)
		} else if c.when != sat.False {
			joined = append(joined, c)
		}
	}
	isConstant := !slices.ContainsFunc(joined, func(c choice) bool { return c.Fixed == "" })
	if len(joined) <= mostIntegers || isConstant && len(joined) <= 4*mostIntegers ||
		slices.ContainsFunc(joined, func(c choice) bool { return c.sort != integer }) {
		return joined
	}
	options := make([]symbolic.Option, len(joined))
	for i, c := range joined {
		options[i] = symbolic.Option{When: c.when, Sum: t.Number(c.Term)}
	}
	chosen := t.operand(t.OneOf(options), integer)
	chosen.most = ceilingOfAll(joined)
	return outcome{{t.succeeds(joined), chosen}}
}

// optional wraps what an expression has, and is empty where that is an error but the condition holds.
func (t *Translator) optional(content outcome, condition sat.Formula) outcome {
	empty := t.operand(t.Constant(schema.Null), none)
	wrapped := t.onlyIf(t.And(condition, t.succeeds(content).Not()), always(empty))
	for _, c := range content {
		wrapped = append(wrapped, choice{c.when, operand{Value: c.Value, sort: some, content: &c.operand}})
	}
	return wrapped
}

// readUnlessNull is read for a field, which a rule takes to be absent where it is null.
func (t *Translator) readUnlessNull(cases []view.Case) outcome {
	var values outcome
	for _, c := range cases {
		isSet := t.And(c.When, c.MayBe(symbolic.Null).Not())
		values = append(values, t.onlyIf(isSet, t.typedUnlessNull(c.Value, sat.True))...)
	}
	return values
}

// read returns what a rule sees of a value.
func (t *Translator) read(cases []view.Case) outcome {
	var values outcome
	for _, c := range cases {
		values = append(values, t.onlyIf(c.When, t.typed(c.Value))...)
	}
	return values
}

func (t *Translator) typed(v view.Value) outcome {
	if v.Type().Nullable {
		return t.typedUnlessNull(v, t.Is(v.Term, symbolic.Null).Not())
	}
	return t.typedUnlessNull(v, sat.True)
}

func (t *Translator) typedUnlessNull(v view.Value, isSet sat.Formula) outcome {
	declared := v.Type()
	as := func(when sat.Formula, typed outcome) outcome {
		if when == sat.True {
			return typed
		}
		return slices.Concat(t.onlyIf(when, typed), t.onlyIf(when.Not(), always(operand{Value: v})))
	}
	conversion := formatPrefix + declared.Keywords.Get(schema.Format).Text()
	switch {
	case declared.Kinds == schema.Integer:
		return as(isSet, always(operand{Value: v, sort: integer}))
	case declared.Kinds == schema.Number:
		return as(isSet, always(operand{Value: v, sort: double}))
	case declared.Kinds == schema.Integer|schema.String || v.Fixed.Kinds() == schema.Integer:
		return as(t.Is(v.Term, schema.Number), always(operand{Value: v, sort: integer}))
	case declared.TypeByFormat() != "" && t.Schemas.Prunes():
		return as(isSet, t.call(signature{name: conversion, arity: 1}, []operand{{Value: v, isText: true}}))
	case declared.Kinds == schema.String:
		return as(isSet, always(operand{Value: v, isText: true}))
	}
	return always(operand{Value: v})
}
