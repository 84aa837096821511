package cel

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/google/cel-go/common/types/ref"

	"github.com/apidelta/apidelta/compare/internal/prove/logic"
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

// Identity is equal for operands that are the same.
func (o operand) Identity() string {
	if o.content != nil {
		return "some " + o.content.Identity()
	}
	if o.isText || o.isNumber() {
		return fmt.Sprint(o.Term.Name(), " ", o.sort) // whichever side reads it
	}
	return fmt.Sprint(o.Name(), " ", o.sort)
}

type (
	outcome = logic.Outcome[operand]
	choice  = logic.Choice[operand]
	scope   = logic.Scope[operand]
)

var always = logic.Always[operand]

func (t *Translator) operand(term *symbolic.Term, of sort) operand {
	return operand{Value: t.Plain(term), sort: of}
}

func (t *Translator) boolean(truth bool) operand {
	return t.operand(t.Constant(schema.Value(strconv.FormatBool(truth))), plain)
}

func (t *Translator) isBoolean(o operand, wanted bool) sat.Formula {
	return t.And(t.is(o, schema.Boolean), t.Truth(o.Term).Is(wanted))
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

// mostIntegers bounds the values of a sum of conditionals, which double with each addend.
const mostIntegers = 8

// merged joins the choices that have one value.
func (t *Translator) merged(o outcome) outcome {
	joined := t.Joined(o, func(a, b operand) bool {
		return a.Value == b.Value && a.sort == b.sort && a.isText == b.isText && a.content == b.content
	})
	isConstant := !slices.ContainsFunc(joined, func(c choice) bool { return c.Then.Fixed == "" })
	if len(joined) <= mostIntegers || isConstant && len(joined) <= 4*mostIntegers ||
		slices.ContainsFunc(joined, func(c choice) bool { return c.Then.sort != integer }) {
		return joined
	}
	options := make([]symbolic.Option, len(joined))
	for i, c := range joined {
		options[i] = symbolic.Option{When: c.When, Sum: t.Number(c.Then.Term)}
	}
	chosen := t.operand(t.OneOf(options), integer)
	chosen.most = ceilingOfAll(joined)
	return outcome{{When: t.Succeeds(joined), Then: chosen}}
}

// optional wraps what an expression has, and is empty where that is an error but the condition holds.
func (t *Translator) optional(content outcome, condition sat.Formula) outcome {
	empty := t.operand(t.Constant(schema.Null), none)
	wrapped := t.OnlyIf(t.And(condition, t.Succeeds(content).Not()), always(empty))
	for _, c := range content {
		wrapped = append(wrapped, choice{When: c.When, Then: operand{Value: c.Then.Value, sort: some, content: &c.Then}})
	}
	return wrapped
}

// readUnlessNull is read for a field, which a rule takes to be absent where it is null.
func (t *Translator) readUnlessNull(cases []view.Case) outcome {
	var values outcome
	for _, c := range cases {
		isSet := t.And(c.When, c.MayBe(symbolic.Null).Not())
		values = append(values, t.OnlyIf(isSet, t.typedUnlessNull(c.Value, sat.True))...)
	}
	return values
}

// read returns what a rule sees of a value.
func (t *Translator) read(cases []view.Case) outcome {
	var values outcome
	for _, c := range cases {
		values = append(values, t.OnlyIf(c.When, t.typed(c.Value))...)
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
		return slices.Concat(t.OnlyIf(when, typed), t.OnlyIf(when.Not(), always(operand{Value: v})))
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
		return as(isSet, t.OnlyIf(t.isDecoded(v), t.call(signature{name: conversion, arity: 1}, []operand{{Value: v, isText: true}})))
	case declared.Kinds == schema.String:
		return as(isSet, always(operand{Value: v, isText: true}))
	}
	return always(operand{Value: v})
}
