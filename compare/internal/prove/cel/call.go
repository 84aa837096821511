package cel

import (
	"fmt"
	"math"
	"slices"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/apidelta/apidelta/compare/internal/prove/format"
	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/schema"
)

// signature names a function. A method's target counts among its arguments.
type signature struct {
	name     string
	arity    int
	isMethod bool
}

// facts is what is known of a function's result without running it.
type facts struct {
	sort       sort
	kind       schema.Kinds // of a result that is plain
	neverFails bool         // given strings, or the values that other calls return
	longest    int          // of the strings that it parses, if they have a limit
	samples    []string     // inputs that are worth trying
}

var (
	durations  = []string{"0s", "1ms", "500ms", "1s", "5s", "30s", "1m", "60s", "5m", "30m", "1h", "24h", "9999h", "-1s"}
	quantities = []string{"0", "1m", "1", "10", "1Ki", "1Mi", "1Gi", "1Ti", "1Ei", "-1"}
	times      = []string{
		"2020-01-01T00:00:00Z", "2040-01-01T00:00:00Z", "1970-01-01T00:00:00Z",
		"2020-01-01T01:00:00+01:00", // the first again, and after it as text
	}
	addresses = []string{
		"192.0.2.1", "2001:db8::1", "127.0.0.1", "2001:DB8::1", "0.0.0.0", "::1", "::", "10.0.0.1", "169.254.0.1",
		"224.0.0.1", "fe80::1",
	}
	urls = []string{
		"https://example.com", "http://example.com", "ftp://example.com", "https://example.com:8443/a?b=c", "/a",
		"https://a/?a#%",
	}

	givesText    = facts{kind: schema.String, neverFails: true, samples: []string{"A", " a "}}
	givesInteger = facts{sort: integer, neverFails: true}
	givesBoolean = facts{kind: schema.Boolean, neverFails: true}
)

var knownFunctions = map[string]facts{
	"duration":  {sort: quantity, samples: durations},
	"quantity":  {sort: quantity, samples: quantities},
	"timestamp": {sort: quantity, samples: times},
	"url":       {sort: opaque, samples: urls},
	"ip":        {sort: opaque, longest: format.LongestIP, samples: addresses},
	"cidr":      {sort: opaque, longest: format.LongestIP + len("/128"), samples: []string{"192.0.2.0/24", "2001:db8::/32", "192.0.2.1/8", "0.0.0.0/0", "192.0.2.1/32"}},
	"semver":    {sort: opaque, samples: []string{"1.0.0", "0.1.0", "99.0.0"}},
	"isURL":     givesBoolean,
	"isSemver":  {kind: schema.Boolean, neverFails: true, samples: []string{"1.0.0"}},
	"int":       {sort: integer, samples: []string{"0", "1", "-1", "100", "1000000"}},
	"double":    {sort: double, samples: []string{"0", "0.5", "1", "-1", "100", "1000000"}},

	"indexOf":     {sort: integer},
	"lastIndexOf": {sort: integer},
	"sum":         {sort: opaque},
	"split":       {kind: schema.Array, neverFails: true, samples: []string{"a/a", "a/a/a", "a.a.a", "a:a:a", "a,a,a"}},
	"string":      {kind: schema.String},
	"substring":   {kind: schema.String},
	"lowerAscii":  givesText,
	"upperAscii":  givesText,
	"trim":        givesText,
	"replace":     givesText,
	"getScheme":   givesText,
	"getHost":     givesText,
	"getHostname": givesText,
	"getPort":     givesText,

	"family":               givesInteger,
	"prefixLength":         givesInteger,
	"isLoopback":           givesBoolean,
	"isUnspecified":        givesBoolean,
	"isGlobalUnicast":      givesBoolean,
	"isLinkLocalUnicast":   givesBoolean,
	"isLinkLocalMulticast": givesBoolean,

	formatPrefix + "duration": {sort: quantity, neverFails: true, samples: durations},
	formatPrefix + "date":     {sort: quantity, neverFails: true, samples: []string{"2020-01-01", "2040-01-01"}},

	// A rule fails on a time in lower case, which proofs take nobody to write. On some servers it fails on the last bytes.
	formatPrefix + "date-time": {sort: quantity, neverFails: true, samples: times},
	formatPrefix + "byte":      {sort: opaque, samples: []string{"YQ==", "YR==", "0w==", "+/+/"}},
}

// doubleOperators can give NaN, as 0.0 / 0.0 does.
var doubleOperators = []string{operators.Add, operators.Subtract, operators.Multiply, operators.Divide, operators.Negate}

// call returns the result of a function whose meaning is not understood.
func (t *Translator) call(f signature, args []operand) outcome {
	known, isKnown := knownFunctions[f.name]
	if !isKnown {
		known.sort = opaque
	}
	t.suggestSamples(f.name, known.samples)
	call := symbolic.Call{Key: fmt.Sprint(f)}
	for _, arg := range args {
		call.Key += " (" + arg.Identity() + ")"
		call.Arguments = append(call.Arguments, arg.Term)
	}
	compute := t.computation(f, args)
	if compute != nil {
		call.Run = func(values symbolic.Assignment) schema.Value { return toJSON(compute(values)) }
		if !slices.ContainsFunc(args, func(arg operand) bool { return arg.Fixed == "" && arg.known == nil }) {
			return t.constant(compute(nil), call)
		}
	}
	term := t.Result(call)
	result := operand{Value: t.Plain(term), sort: known.sort, isText: known.kind == schema.String, compute: compute}
	result.mayBeNaN = slices.Contains(doubleOperators, f.name) &&
		slices.ContainsFunc(args, func(arg operand) bool { return arg.sort == double || arg.mayBeNaN })
	if known.longest > 0 && !f.isMethod && t.is(args[0], schema.String) == sat.True {
		t.Imply(term.Present, t.AtMost(t.length(args[0]), linear.Int(known.longest)))
	}
	when := term.Present
	if known.neverFails && !slices.ContainsFunc(args, t.mayBeOfOtherType) {
		when = sat.True
	}
	switch known.kind {
	case schema.Boolean:
		return t.OnlyIf(when, t.Decided(t.Truth(term)))
	case schema.Array:
		result.list = given{t, result.Items()}
	}
	return outcome{{When: when, Then: result}}
}

// mayBeOfOtherType reports whether the type checker may have let through what a function does not take.
func (t *Translator) mayBeOfOtherType(o operand) bool {
	return o.compute == nil && t.is(o, schema.String) != sat.True
}

func (t *Translator) suggestSamples(function string, samples []string) {
	if t.sampled[function] {
		return
	}
	t.sampled[function] = true
	for _, sample := range samples {
		t.Suggest(schema.Quote(sample))
	}
}

// constant returns the result of a call whose arguments are all known.
func (t *Translator) constant(value ref.Val, call symbolic.Call) outcome {
	if types.IsError(value) {
		return nil
	}
	result := t.literal(value)
	if result.sort == opaque && !result.mayBeNaN {
		result.Value = t.Plain(t.Result(call))
	}
	return always(result)
}

// literal returns the operand of a known value.
func (t *Translator) literal(value ref.Val) operand {
	json := toJSON(value)
	result := t.operand(t.Constant(json), plain)
	switch value.(type) {
	case types.Bool, types.String, types.Null:
		return result
	case types.Int:
		result.sort = integer
		return result
	case types.Double, types.Uint:
		result.sort = double
	default:
		result.sort = quantity
	}
	if number, isDouble := value.(types.Double); isDouble && math.IsNaN(float64(number)) {
		result.sort, result.mayBeNaN = opaque, true
	} else if json.Rat() == nil {
		result = t.operand(t.Result(symbolic.Call{Key: fmt.Sprintf("%T %v", value, value.Value())}), opaque)
	}
	result.known, result.compute = value, func(symbolic.Assignment) ref.Val { return value }
	return result
}

// computation returns how to run a call, or nil if that needs more than the values of some scalars.
func (t *Translator) computation(f signature, args []operand) func(symbolic.Assignment) ref.Val {
	computes := make([]func(symbolic.Assignment) ref.Val, len(args))
	for i, arg := range args {
		isScalar := t.is(arg, schema.Array) == sat.False && t.is(arg, schema.Object) == sat.False
		switch {
		case arg.compute != nil:
			computes[i] = arg.compute
		case arg.sort <= double && t.CanEvaluate(arg.Term) && (isScalar || arg.Fixed != ""):
			computes[i] = func(values symbolic.Assignment) ref.Val {
				return fromJSON(t.Evaluate(arg.Term, values), arg.sort)
			}
		default:
			return nil
		}
	}
	run := t.library.function(f)
	if run == nil {
		return nil
	}
	return func(values symbolic.Assignment) ref.Val {
		arguments := make([]ref.Val, len(computes))
		for i, compute := range computes {
			arguments[i] = compute(values)
		}
		return run(arguments)
	}
}
