package message

import (
	"math/big"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/schema"
)

// function is a name in CEL. A method's target is its first argument.
type function struct {
	name     string
	isMethod bool
}

// apply calls a function. What is not understood is an unknown, which protovalidate runs when an example is built.
func (r *reader) apply(f function, args []value) outcome {
	result, understood := outcome(nil), false
	switch {
	case len(args) > 0 && args[0].kind == pv.Text && textTests[f.name] != nil:
		result, understood = r.testText(f, args)
	case len(args) == 1:
		result, understood = r.unary(f, args[0])
	case len(args) == 2:
		result, understood = r.binary(f, args[0], args[1])
	}
	if understood {
		return result
	}
	return r.call(f, args...)
}

func (r *reader) unary(f function, v value) (outcome, bool) {
	switch name := f.name; {
	case name == operators.LogicalNot:
		return r.Negation(always(v)), true
	case name == operators.Negate && v.kind == pv.Integer:
		return r.exact(v.kind, r.Number(v.Term).Negated()), true
	case name == "size" && v.elements != nil:
		return always(scalar(pv.Integer, r.sizeOf(v.elements))), true
	case name == "size" && (v.kind == pv.Text || v.kind == pv.Bytes):
		return always(scalar(pv.Integer, r.lengthOf(v))), true
	case name == "unique" && v.kind == list:
		return r.Decided(r.isUnique(v.elements)), true
	case name == "isNan" && v.kind == pv.Float:
		return r.Decided(r.isNaN(v)), true
	case name == "isInf" && v.kind == pv.Float:
		return r.Decided(r.isAmong(v.Term, pv.Infinity, "-"+pv.Infinity)), true
	}
	return r.convert(f, v)
}

func (r *reader) convert(f function, v value) (outcome, bool) {
	switch name := f.name; {
	case name == "dyn", name == "string" && v.kind == pv.Text, name == "double" && v.kind == pv.Float:
		return always(v), true
	case name == "int" && v.isWhole():
		return r.exact(pv.Integer, r.Number(v.Term)), true
	case name == "uint" && v.isWhole():
		return r.exact(pv.Unsigned, r.Number(v.Term)), true
	case v.fixed() != "":
		return nil, false
	case name == "double" && v.isWhole():
		rounded := scalar(pv.Float, v.Term)
		rounded.isRounded = true
		return always(rounded), true
	case name == "int" && v.kind == pv.Float:
		return r.truncate(f, v), true
	case name == "bytes" && v.kind == pv.Text:
		return r.encode(v), true
	case name == "string" && v.kind == pv.Bytes:
		return r.decode(v), true
	}
	return nil, false
}

// truncate returns the integer part of a float. Where floats lie far apart, only its sign is known.
func (r *reader) truncate(f function, v value) outcome {
	result := r.call(f, v)
	x, n, one, far := r.Number(v.Term), r.Number(result[0].Then.Term), linear.Int(1), linear.Int(1<<30)
	isPart := func(x, n linear.Sum) sat.Formula {
		isNear := r.If(r.Below(x, far), r.And(r.AtMost(n, x), r.Below(x, n.Plus(one))), r.AtMost(far, n))
		return r.Implies(r.AtMost(linear.Int(0), x), isNear)
	}
	r.Imply(result[0].When, r.And(isPart(x, n), isPart(x.Negated(), n.Negated())))
	return result
}

func (r *reader) binary(f function, a, b value) (outcome, bool) {
	switch f.name {
	case operators.Equals:
		return r.equal(a, b), true
	case operators.NotEquals:
		return r.Negation(r.equal(a, b)), true
	case operators.Less, operators.LessEquals:
		return r.ordered(a, b, f.name == operators.LessEquals)
	case operators.Greater, operators.GreaterEquals:
		return r.ordered(b, a, f.name == operators.GreaterEquals)
	case operators.Add, operators.Subtract, operators.Multiply, operators.Modulo:
		return r.arithmetic(f, a, b)
	case "matches", "startsWith", "endsWith", "contains":
		return r.search(f.name, a, b)
	case "getField":
		if b.kind == pv.Text && b.Fixed != "" {
			return r.selected(a, b.Fixed.Text()), true
		}
	case operators.In:
		if b.elements != nil {
			return r.Decided(r.contains(b.elements, a)), true
		}
	case operators.Index:
		if a.elements != nil {
			return r.index(a, b), true
		}
	}
	return nil, false
}

func (v value) isWhole() bool  { return v.kind == pv.Integer || v.kind == pv.Unsigned }
func (v value) isNumber() bool { return v.isWhole() || v.kind == pv.Float }
func (v value) isTime() bool   { return v.kind == pv.Duration || v.kind == pv.Timestamp }

// isSmall reports whether a value is a constant near which floats hold every integer.
func (v value) isSmall() bool {
	n := v.fixed().Rat()
	return n != nil && new(big.Rat).Abs(n).Cmp(big.NewRat(1<<53, 1)) < 0
}

// areOnOneScale reports whether two values compare as their terms do. A large integer is rounded when it meets a float.
func areOnOneScale(a, b value) bool {
	if a.isNumber() && b.isNumber() {
		return a.isWhole() == b.isWhole() && !a.isRounded && !b.isRounded || a.isSmall() || b.isSmall()
	}
	return a.isTime() && a.kind == b.kind
}

func (p *problem) isNaN(v value) sat.Formula {
	if v.kind != pv.Float || v.isRounded {
		return sat.False
	}
	return p.AtMost(linear.Number(pv.NaN.Rat()), p.Number(v.Term))
}

// sameScalar holds if two scalars of one kind are equal.
func (p *problem) sameScalar(a, b value) sat.Formula {
	switch a.kind {
	case pv.Bool:
		return p.Iff(p.Truth(a.Term), p.Truth(b.Term))
	case pv.Text, pv.Bytes:
		return p.SameText(a.Term, b.Term)
	}
	return p.And(p.SameNumber(p.Number(a.Term), p.Number(b.Term)), p.isNaN(a).Not())
}

func (r *reader) equal(a, b value) outcome {
	if a.kind == null || b.remainderOf != nil {
		a, b = b, a
	}
	switch {
	case a.remainderOf != nil && b.fixed() == "0":
		return r.Decided(r.Multiple(a.remainderOf[0].Term, a.remainderOf[1].Fixed.Rat()))
	case areOnOneScale(a, b), a.kind == b.kind && (a.kind == pv.Bool || a.kind == pv.Text || a.kind == pv.Bytes):
		return r.Decided(r.sameScalar(a, b))
	case b.kind == null && a.kind != opaque && (a.kind != pv.Nested || r.isTransparent(a)):
		return r.Decided(sat.Constant(a.kind == null))
	case a.kind == list && b.kind == list:
		return r.equalLists(a, b)
	}
	return r.call(function{name: operators.Equals}, a, b)
}

// ordered returns whether a comes before b. With NaN it does not, where a CRD's older CEL has an error.
func (r *reader) ordered(a, b value, orEqual bool) (outcome, bool) {
	if a.kind == b.kind && (a.kind == pv.Text || a.kind == pv.Bytes) {
		return r.orderedTexts(a, b, orEqual), true
	}
	x, y := asNumber(a, b), asNumber(b, a)
	if !areOnOneScale(x, y) {
		return nil, false
	}
	before := r.Below(r.Number(x.Term), r.Number(y.Term))
	if orEqual {
		before = r.AtMost(r.Number(x.Term), r.Number(y.Term))
	}
	fails := r.Or(r.isNoNumber(a), r.isNoNumber(b))
	return r.OnlyIf(fails.Not(), r.Decided(r.And(before, r.isNaN(x).Not(), r.isNaN(y).Not()))), true
}

// isNoNumber holds of a value of any type that cannot be ordered against a number.
func (r *reader) isNoNumber(v value) sat.Formula {
	if v.kind != opaque {
		return sat.False
	}
	return r.And(r.isNaN(scalar(pv.Float, v.Term)), r.Result(symbolic.Call{Key: "no number in " + v.Term.Name()}).Present)
}

// asNumber takes a value of any type for a float where it is ordered against a small constant.
// What is no number stands among the NaNs.
func asNumber(v, other value) value {
	if v.kind == opaque && other.isNumber() && other.isSmall() {
		return scalar(pv.Float, v.Term)
	}
	return v
}

func (r *reader) arithmetic(f function, a, b value) (outcome, bool) {
	kind := a.kind
	switch {
	case a.isWhole() && a.kind == b.kind:
	case f.name == operators.Subtract && a.kind == pv.Timestamp && b.kind == pv.Timestamp:
		kind = pv.Duration
	case (f.name == operators.Add || f.name == operators.Subtract) && a.isTime() && b.kind == pv.Duration:
	default:
		return nil, false
	}
	switch x, y := r.Number(a.Term), r.Number(b.Term); {
	case f.name == operators.Add:
		return r.exact(kind, x.Plus(y)), true
	case f.name == operators.Subtract:
		return r.exact(kind, x.Minus(y)), true
	case f.name == operators.Multiply && x.IsConstant():
		return r.exact(kind, y.Times(x.Constant)), true
	case f.name == operators.Multiply && y.IsConstant():
		return r.exact(kind, x.Times(y.Constant)), true
	case f.name == operators.Modulo && y.IsConstant() && y.Constant.Sign() > 0 && !x.IsConstant():
		remainder := r.call(f, a, b)[0].Then
		remainder.remainderOf = []value{a, b}
		return always(remainder), true
	}
	return nil, false
}

// exact returns the result of arithmetic, which is an error if its kind cannot hold it.
func (r *reader) exact(kind pv.Kind, sum linear.Sum) outcome {
	least, greatest := kind.Range()
	fits := r.AtMost(linear.Number(least), sum)
	if kind == pv.Duration || kind == pv.Timestamp || r.MayBeHuge(sum) {
		fits = r.between(sum, least, greatest)
	}
	return r.OnlyIf(fits, always(scalar(kind, r.Whole(sum))))
}

// neverFail are functions that have a result for all arguments of the right types.
var neverFail = []string{"lowerAscii", "upperAscii", "trim", "split", "replace", "reverse", "bytes", operators.Equals}

// call returns the result of a function whose meaning is not understood.
func (r *reader) call(f function, args ...value) outcome {
	text, kinds, terms := f.spell(len(args)), make([]pv.Kind, len(args)), make([]*symbolic.Term, len(args))
	key := text
	for i, arg := range args {
		kinds[i], terms[i], key = arg.kind, arg.Term, key+" "+arg.name
	}
	compiled := pv.FunctionOf(text, kinds...)
	if compiled == nil {
		return r.unknown(text, args...)
	}
	call := symbolic.Call{Key: key, Arguments: terms, Run: func(values symbolic.Assignment) schema.Value {
		arguments := make([]schema.Value, len(terms))
		for i, term := range terms {
			arguments[i] = r.Evaluate(term, values)
		}
		return compiled.Run(arguments...)
	}}
	if !slices.ContainsFunc(terms, func(t *symbolic.Term) bool { return t.Fixed == "" }) {
		result := call.Run(nil)
		if result == "" {
			return nil
		}
		r.suggest(result)
		return always(r.result(compiled.Result, r.Constant(result)))
	}
	if slices.ContainsFunc(terms, func(t *symbolic.Term) bool { return !r.CanEvaluate(t) }) {
		call.Run = nil
	}
	r.suggest(samples[f.name]...)
	result := r.result(compiled.Result, r.Result(call))
	if result.isWhole() && !r.typed[result.Term] {
		r.typed[result.Term] = true
		r.Imply(result.Present, r.Multiple(result.Term, big.NewRat(1, 1)))
	}
	if slices.Contains(neverFail, f.name) || args[0].kind == pv.Float && compiled.Result == pv.Float {
		return always(result)
	}
	return outcome{{When: result.Present, Then: result}}
}

func (r *reader) result(kind pv.Kind, term *symbolic.Term) value {
	if kind == pv.Texts {
		return r.stored(part{Term: term}, func(item part) outcome { return always(scalar(pv.Text, item.Term)) })
	}
	return scalar(kind, term)
}

// spell writes a call of the function.
func (f function) spell(arity int) string {
	factory, args := ast.NewExprFactory(), make([]ast.Expr, arity)
	for i := range args {
		args[i] = factory.NewIdent(int64(i+2), pv.Parameter(i))
	}
	call := factory.NewCall(1, f.name, args...)
	if f.isMethod {
		call = factory.NewMemberCall(1, f.name, args[0], args[1:]...)
	}
	text, _ := parser.Unparse(call, ast.NewSourceInfo(nil)) // any call can be spelled
	return text
}
