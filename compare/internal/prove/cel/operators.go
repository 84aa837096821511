package cel

import (
	"math"
	"math/big"
	"regexp"
	"slices"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/schema"
)

// apply calls a function that is an error if any of its arguments is.
func (t *Translator) apply(f signature, arguments []outcome) outcome {
	return t.EachOf(arguments, func(args []operand) outcome {
		var result outcome
		understood := false
		switch len(args) {
		case 0:
			result, understood = t.optional(nil, sat.True), f.name == "optional.none"
		case 1:
			result, understood = t.unary(f.name, args[0])
		case 2:
			result, understood = t.binary(f.name, args[0], args[1])
		}
		if understood {
			return result
		}
		return t.call(f, args)
	})
}

// parsers maps each test of a string to the function that fails exactly where the test is false.
var parsers = map[string]string{"isIP": "ip", "isCIDR": "cidr", "isQuantity": "quantity", "isSemver": "semver"}

func (t *Translator) unary(name string, o operand) (outcome, bool) {
	isOptional := o.sort == some || o.sort == none
	switch {
	case name == operators.LogicalNot:
		return t.Negation(always(o)), true
	case name == operators.Negate && o.sort == integer:
		return t.whole(t.Number(o.Term).Negated()), true
	case name == "size":
		return t.size(o), true
	case name == "type" && (o.sort == plain || o.sort == integer) && o.Type().Kinds != schema.Any:
		return t.typeOf(o), !o.Type().Kinds.Overlaps(schema.Object | schema.Array)
	case name == "dyn", name == "int" && o.sort == integer, name == "double" && o.sort == double,
		name == "string" && t.is(o, schema.String) == sat.True:
		return always(o), true
	case name == "double" && o.sort == integer && o.Fixed == "":
		return t.toDouble(o), true
	case name == "double" && !o.isNumber() && o.Fixed == "" && o.known == nil:
		return t.parseDouble(o), true
	case name == "hasValue" && isOptional:
		return t.Decided(sat.Constant(o.sort == some)), true
	case name == "value" && o.sort == some:
		return always(*o.content), true
	case name == "value" && o.sort == none:
		return nil, true
	case name == "optional.of":
		return t.optional(always(o), sat.False), true
	case name == "isURL":
		return t.OnlyIf(t.is(o, schema.String), t.Decided(t.isURL(o))), true
	case parsers[name] != "":
		parsed := t.call(signature{name: parsers[name], arity: 1}, []operand{o})
		return t.OnlyIf(t.is(o, schema.String), t.Decided(t.Succeeds(parsed))), true
	}
	return nil, false
}

// toDouble keeps an integer's value, unless that is too large for a double to hold.
func (t *Translator) toDouble(o operand) outcome {
	const exact = 1 << 53
	rounded := t.call(signature{name: "double", arity: 1}, []operand{o})[0].Then
	isHigh := func(o operand) sat.Formula { return t.AtMost(linear.Int(exact), t.Number(o.Term)) }
	isLow := func(o operand) sat.Formula { return t.AtMost(t.Number(o.Term), linear.Int(-exact)) }
	t.Imply(isHigh(o), isHigh(rounded))
	t.Imply(isLow(o), isLow(rounded))
	isHuge := t.Or(isHigh(o), isLow(o))
	return outcome{{When: isHuge.Not(), Then: operand{Value: o.Value, sort: double}}, {When: isHuge, Then: rounded}}
}

// parseDouble converts what may be a string. That can spell NaN, which is no number to the solver.
func (t *Translator) parseDouble(o operand) outcome {
	isNaN := t.And(t.is(o, schema.String), t.matches(o, `^[Nn][Aa][Nn]$`))
	if o.mayBeNaN {
		isNaN = t.Or(isNaN, t.is(o, schema.Number).Not())
	}
	number := t.call(signature{name: "double", arity: 1}, []operand{o})
	return slices.Concat(t.OnlyIf(isNaN.Not(), number), t.OnlyIf(isNaN, always(t.literal(types.Double(math.NaN())))))
}

func (t *Translator) typeOf(o operand) outcome {
	return t.merged(outcome{
		{When: t.is(o, schema.String), Then: t.typeNamed("string")},
		{When: t.is(o, schema.Number), Then: t.typeNamed("int")},
		{When: t.is(o, schema.Boolean), Then: t.typeNamed("bool")},
		{When: t.is(o, symbolic.Null), Then: t.typeNamed("null_type")},
	})
}

func (t *Translator) size(o operand) outcome {
	var sizes outcome
	add := func(kind schema.Kinds, size func() *symbolic.Term) {
		if when := t.is(o, kind); when != sat.False {
			measured := t.operand(size(), integer)
			measured.most = ceilingOfSize(o, kind)
			sizes = append(sizes, choice{When: when, Then: measured})
		}
	}
	add(schema.String, func() *symbolic.Term { return t.Whole(t.length(o)) })
	add(schema.Array, func() *symbolic.Term { return t.items(o).size() })
	add(schema.Object, func() *symbolic.Term { return o.Entries().Size() })
	return sizes
}

func (t *Translator) length(o operand) linear.Sum {
	if o.joins != nil {
		return t.length(o.joins[0]).Plus(t.length(o.joins[1]))
	}
	return t.Length(o.Term)
}

func (t *Translator) binary(name string, a, b operand) (outcome, bool) {
	switch name {
	case operators.Equals, operators.NotEquals:
		equal, understood := t.equal(a, b)
		equal, fails := t.onAnyServer(a, b, equal)
		return t.OnlyIf(fails.Not(), t.Decided(equal.Is(name == operators.Equals))), understood
	case operators.Less, "isLessThan":
		return t.below(a, b, true)
	case operators.Greater, "isGreaterThan":
		return t.below(b, a, true)
	case operators.LessEquals:
		return t.below(b, a, false)
	case operators.GreaterEquals:
		return t.below(a, b, false)
	case "compareTo":
		return t.compare(a, b), a.sort == quantity && b.sort == quantity
	case operators.Add, operators.Subtract, operators.Multiply, operators.Divide, operators.Modulo:
		return t.arithmetic(name, a, b)
	case operators.In:
		return t.contains(b, a)
	case operators.Index:
		return t.index(a, b)
	case operators.OptSelect:
		return t.optionalField(a, b.Fixed.Text()), a.sort != opaque
	case operators.OptIndex:
		return t.optionalIndex(a, b)
	case "matches", "startsWith", "endsWith", "contains":
		return t.testString(name, a, b)
	case "validate":
		return t.validate(a, b)
	case "sets.contains", "sets.equivalent", "sets.intersects":
		return t.compareSets(name, a, b), true
	}
	return nil, false
}

// equal reports false for values that are not JSON, which only cel-go can compare.
func (t *Translator) equal(a, b operand) (sat.Formula, bool) {
	if b.sort == opaque || b.remainderOf != nil {
		a, b = b, a
	}
	isScalar := b.sort <= quantity && t.is(b, schema.Array) == sat.False && t.is(b, schema.Object) == sat.False
	switch {
	case a.Identity() == b.Identity():
		return sat.True, !a.mayBeNaN
	case a.list != nil, b.list != nil, a.sort == opaque && !isScalar:
		return sat.False, false
	case a.sort == some && b.sort == some:
		return t.equal(*a.content, *b.content)
	case a.sort >= typeName || b.sort >= typeName:
		return sat.False, true
	case a.remainderOf != nil && b.Fixed == "0":
		return t.Multiple(a.remainderOf[0].Term, t.Number(a.remainderOf[1].Term).Constant), true
	case a.isNumber() || b.isNumber():
		both := t.And(t.is(a, schema.Number), t.is(b, schema.Number))
		return t.And(both, t.SameNumber(t.Number(a.Term), t.Number(b.Term))), true
	case t.is(a, schema.String) == sat.True || t.is(b, schema.String) == sat.True:
		return t.And(t.is(a, schema.String), t.is(b, schema.String), t.SameText(a.Term, b.Term)), true
	}
	return t.EqualInCEL(a.Value, b.Value), !dependsOnSide(a, b)
}

// dependsOnSide reports whether a == b may be false where b == a is true. The list on the left says whether order counts.
func dependsOnSide(a, b operand) bool {
	if a.Fixed != "" && a.Fixed.Kinds() != schema.Object && len(a.Fixed.Items()) < 2 {
		return false
	}
	return len(b.Unordered()) > len(a.Unordered())
}

func (o operand) isNumber() bool { return o.sort == integer || o.sort == double || o.sort == quantity }

// below returns whether a < b has the wanted truth. What is neither a number nor a string is left to cel-go.
func (t *Translator) below(a, b operand, wanted bool) (outcome, bool) {
	if t.And(t.is(a, schema.String), t.is(b, schema.String)) == sat.True {
		return t.Decided(t.sortsBefore(a, b).Is(wanted)), true
	}
	if !a.isNumber() && !b.isNumber() {
		return nil, false
	}
	if neverExceeds(b, a) {
		return t.Decided(sat.Constant(!wanted)), true
	}
	comparable := t.And(t.is(a, schema.Number), t.is(b, schema.Number))
	return t.OnlyIf(comparable, t.Decided(t.Below(t.Number(a.Term), t.Number(b.Term)).Is(wanted))), true
}

func (t *Translator) compare(a, b operand) outcome {
	x, y := t.Number(a.Term), t.Number(b.Term)
	sign := func(n int) operand { return t.operand(t.Whole(linear.Int(n)), integer) }
	return t.merged(outcome{
		{When: t.Below(x, y), Then: sign(-1)}, {When: t.SameNumber(x, y), Then: sign(0)}, {When: t.Below(y, x), Then: sign(1)},
	})
}

func (t *Translator) arithmetic(name string, a, b operand) (outcome, bool) {
	if name == operators.Add && t.And(t.is(a, schema.String), t.is(b, schema.String)) == sat.True {
		joined := t.call(signature{name: name, arity: 2}, []operand{a, b})[0].Then
		joined.sort, joined.isText, joined.joins = plain, true, &[2]operand{a, b}
		return always(joined), true
	}
	if a.sort != integer || b.sort != integer {
		return nil, false
	}
	x, y := t.Number(a.Term), t.Number(b.Term)
	switch {
	case name == operators.Add:
		sum := t.whole(x.Plus(y))
		for i := range sum {
			sum[i].Then.most = ceilingOfSum(a, b)
		}
		return sum, true
	case name == operators.Subtract:
		return t.whole(x.Minus(y)), true
	case name == operators.Multiply && x.IsConstant():
		return t.whole(y.Times(x.Constant)), true
	case name == operators.Multiply && y.IsConstant():
		return t.whole(x.Times(y.Constant)), true
	case name == operators.Divide && y.IsConstant() && y.Constant.Sign() > 0 && !x.IsConstant():
		return t.quotient(a, b), true
	case name == operators.Modulo && y.IsConstant() && y.Constant.Sign() > 0 && !x.IsConstant():
		remainder := t.call(signature{name: name, arity: 2}, []operand{a, b})[0].Then
		remainder.sort, remainder.remainderOf = integer, &[2]operand{a, b}
		return always(remainder), true
	}
	return nil, false
}

// quotient divides an integer by a positive constant. CEL rounds towards zero.
func (t *Translator) quotient(a, b operand) outcome {
	result := t.call(signature{name: operators.Divide, arity: 2}, []operand{a, b})[0].Then
	result.sort = integer
	x, y, zero := t.Number(a.Term), t.Number(b.Term), linear.Int(0)
	rest := x.Minus(t.Number(result.Term).Times(y.Constant))
	isLeft := func(rest linear.Sum) sat.Formula { return t.And(t.AtMost(zero, rest), t.Below(rest, y)) }
	// It never fails. The atom is there so that the solver hears of the rest only where the quotient counts.
	counts := t.Defined(symbolic.Definition{Stage: symbolic.Defining, Follows: func(holds bool) sat.Formula {
		return t.And(sat.Constant(holds), t.Multiple(result.Term, big.NewRat(1, 1)), t.If(t.AtMost(zero, x), isLeft(rest), isLeft(rest.Negated())))
	}})
	return outcome{{When: counts, Then: result}}
}

// whole returns the result of integer arithmetic, which is an error if it passes 64 bits.
func (t *Translator) whole(sum linear.Sum) outcome {
	fits := sat.True
	if t.MayBeHuge(sum) {
		fits = t.And(t.AtMost(linear.Int(math.MinInt64), sum), t.AtMost(sum, linear.Int(math.MaxInt64)))
	}
	return t.OnlyIf(fits, always(t.operand(t.Whole(sum), integer)))
}

func (t *Translator) testString(name string, s, argument operand) (outcome, bool) {
	if name != "matches" && s.Identity() == argument.Identity() {
		return t.OnlyIf(t.is(s, schema.String), t.Decided(sat.True)), true
	}
	if argument.Fixed.Kinds() != schema.String || argument.sort != plain {
		return nil, false
	}
	pattern := argument.Fixed.Text()
	switch name {
	case "startsWith":
		pattern = "^" + regexp.QuoteMeta(pattern)
	case "endsWith":
		pattern = regexp.QuoteMeta(pattern) + "$"
	case "contains":
		pattern = regexp.QuoteMeta(pattern)
	}
	language, err := t.Library.Language(pattern)
	if err != nil {
		return nil, true
	}
	return t.OnlyIf(t.is(s, schema.String), t.Decided(t.Matches(s.Term, language))), true
}
