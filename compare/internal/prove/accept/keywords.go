package accept

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/prove/format"
	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// limit is a keyword that bounds some measure of one kind of value.
type limit struct {
	kind             schema.Kinds
	upper, exclusive bool
}

var limits = map[schema.Keyword]limit{
	schema.Minimum:          {kind: schema.Number},
	schema.Maximum:          {kind: schema.Number, upper: true},
	schema.ExclusiveMinimum: {kind: schema.Number, exclusive: true},
	schema.ExclusiveMaximum: {kind: schema.Number, upper: true, exclusive: true},
	schema.MinLength:        {kind: schema.String},
	schema.MaxLength:        {kind: schema.String, upper: true},
	schema.MinItems:         {kind: schema.Array},
	schema.MaxItems:         {kind: schema.Array, upper: true},
	schema.MinProperties:    {kind: schema.Object},
	schema.MaxProperties:    {kind: schema.Object, upper: true},
}

// Understands reports whether Keyword states all that a keyword demands.
func Understands(keyword schema.Keyword) bool {
	_, isLimit := limits[keyword]
	return isLimit || slices.Contains([]schema.Keyword{
		schema.MaxBytes, schema.MultipleOf, schema.Pattern, schema.Format, schema.UniqueItems, schema.ListType,
		schema.ListMapKeys, schema.Closed, schema.DependentRequired, schema.Exclusive,
		schema.MinContains, schema.MaxContains,
	}, keyword)
}

// KindOf returns the kind of value that a keyword is about, or Any.
func KindOf(keyword schema.Keyword) schema.Kinds {
	if keyword == schema.Pattern {
		return schema.String
	}
	return limits[keyword].kind
}

// IsOpaque reports whether a keyword constrains values in a way that is not understood.
func IsOpaque(keyword schema.Keyword) bool {
	return slices.Contains([]schema.Keyword{schema.Choices, schema.Embedded, "type", "dependencies"}, keyword) ||
		strings.HasPrefix(string(keyword), "$")
}

// Keyword holds if a value meets one keyword of a resolved schema, or the schema lacks it.
func (e *Encoder) Keyword(s Schema, keyword schema.Keyword, v view.Value) sat.Formula {
	setting := s.Keywords.Get(keyword)
	switch {
	case keyword == schema.Exclusive:
		return e.Union(s, v)
	case keyword == schema.MinContains || keyword == schema.MaxContains:
		return e.Part(s, schema.Contains, v)
	case setting == "":
		return sat.True
	case IsOpaque(keyword):
		return e.unknown(string(keyword)+" "+string(setting), v)
	}
	if l, isLimit := limits[keyword]; isLimit && setting.Rat() != nil {
		within := func(bound *big.Rat) sat.Formula { return e.within(l, e.measure(l.kind, v), bound) }
		if l.kind == schema.Number {
			return e.OfKind(l.kind, v, func() sat.Formula { return e.asHeld(v, setting.Rat(), within) })
		}
		return e.OfKind(l.kind, v, func() sat.Formula { return within(setting.Rat()) })
	}
	switch keyword {
	case schema.MaxBytes:
		return e.OfKind(schema.String, v, func() sat.Formula {
			return e.AtMost(e.bytes(v), linear.Number(setting.Rat()))
		})
	case schema.MultipleOf:
		if step := setting.Rat(); step != nil && step.Sign() > 0 {
			divides := func(step *big.Rat) sat.Formula {
				if step.Sign() <= 0 {
					return sat.False
				}
				return e.Multiple(v.Term, step)
			}
			return e.OfKind(schema.Number, v, func() sat.Formula { return e.asHeld(v, step, divides) })
		}
	case schema.Pattern:
		return e.OfKind(schema.String, v, func() sat.Formula { return e.matches(setting.Text(), v.Term) })
	case schema.Format:
		return e.hasFormat(setting.Text(), v)
	case schema.UniqueItems, schema.ListType, schema.ListMapKeys:
		return e.OfKind(schema.Array, v, func() sat.Formula { return e.unique(s, keyword, v) })
	case schema.Closed:
		return e.OfKind(schema.Object, v, func() sat.Formula { return e.closed(s, v) })
	case schema.DependentRequired:
		return e.OfKind(schema.Object, v, func() sat.Formula { return e.hasDependents(setting, v) })
	}
	return sat.True
}

func (e *Encoder) measure(kind schema.Kinds, v view.Value) linear.Sum {
	switch kind {
	case schema.String:
		return e.Length(v.Term)
	case schema.Array:
		return e.Number(v.Items().Size())
	case schema.Object:
		return e.Number(v.Entries().Size())
	}
	return e.Number(v.Term)
}

func (e *Encoder) within(l limit, measured linear.Sum, bound *big.Rat) sat.Formula {
	low, high := linear.Number(bound), measured
	if l.upper {
		low, high = high, low
	}
	if l.exclusive {
		return e.Below(low, high)
	}
	return e.AtMost(low, high)
}

// bytes returns the length of a string in UTF-8.
func (e *Encoder) bytes(v view.Value) linear.Sum {
	if v.Fixed != "" {
		return linear.Int(len(v.Fixed.Text()))
	}
	run := func(values symbolic.Assignment) schema.Value {
		return schema.Value(strconv.Itoa(len(e.Evaluate(v.Term, values).Text())))
	}
	call := symbolic.Call{Key: "bytes of " + v.Term.Name(), Arguments: []*symbolic.Term{v.Term}, Run: run}
	bytes, characters := e.Number(e.Result(call)), e.Length(v.Term)
	e.Assert(e.And(e.AtMost(characters, bytes), e.AtMost(bytes, characters.Times(big.NewRat(4, 1)))))
	return bytes
}

// matches holds if a string matches a pattern: one of Go's in a CRD or in protobuf, and else of ECMA 262.
func (e *Encoder) matches(pattern string, text *symbolic.Term) sat.Formula {
	clauses, ok := []regular.Clause{{Pattern: pattern, Matches: true}}, true
	if e.Schemas.Traits().ECMAPatterns {
		clauses, ok = regular.FromECMA(pattern)
	}
	var conditions []sat.Formula
	for _, clause := range clauses {
		if language, err := e.Library.Language(clause.Pattern); err == nil {
			conditions = append(conditions, e.Matches(text, language).Is(clause.Matches))
		} else {
			ok = false
		}
	}
	if ok {
		return e.And(conditions...)
	}
	backtracking, err := regular.CompileECMA(pattern)
	if err != nil {
		return e.Result(symbolic.Call{Key: "pattern " + pattern + " on " + text.Name()}).Present
	}
	const samples = 40
	for _, sample := range regular.Samples(pattern, samples, e.Steps) {
		e.Suggest(schema.Quote(sample))
	}
	return e.Passes(text, "pattern "+pattern, func(s string) bool { return backtracking.Matches(s, e.Steps) })
}

func (e *Encoder) hasFormat(name string, v view.Value) sat.Formula {
	if least, _ := format.Range(name); least != nil {
		return e.inRange(name, v)
	}
	if format.IsHint(name) || name == "double" {
		return sat.True
	}
	known := format.Of(name, e.Schemas.Traits())
	if known.Check == nil {
		return e.unknown("format "+name, v)
	}
	return e.OfKind(schema.String, v, func() sat.Formula {
		language, _ := e.Library.Language(known.Pattern) // the table's patterns compile
		if known.Exact {
			return e.Matches(v.Term, language)
		}
		e.Suggest(schema.Quote(known.Sample))
		passes := e.And(e.Passes(v.Term, "format "+name, known.Check), e.Matches(v.Term, language))
		if known.Plain != "" && v.Fixed == "" {
			passes = e.Or(passes, e.lazyOnce("plain "+name, v, func() sat.Formula {
				plain, _ := e.Library.Language(known.Plain)
				return e.Matches(v.Term, plain)
			}))
		}
		conditions := []sat.Formula{passes}
		if known.Longest > 0 {
			conditions = append(conditions, e.AtMost(e.Length(v.Term), linear.Int(known.Longest)))
		}
		for _, wider := range known.Wider {
			conditions = append(conditions, e.hasFormat(wider, v))
		}
		return e.And(conditions...)
	})
}

// lazyOnce is Lazy, with the same atom for each condition of one name on one value.
func (e *Encoder) lazyOnce(name string, v view.Value, build func() sat.Formula) sat.Formula {
	name += " on " + v.Term.Name()
	if _, known := e.named[name]; !known {
		e.named[name] = e.Lazy(build)
	}
	return e.named[name]
}

func (e *Encoder) inRange(name string, v view.Value) sat.Formula {
	least, greatest := format.Range(name)
	if least == nil {
		return sat.True
	}
	return e.OfKind(schema.Number, v, func() sat.Formula {
		n := e.Number(v.Term)
		return e.And(e.AtMost(n, linear.Number(greatest)), e.AtMost(linear.Number(least), n))
	})
}

// unique holds if no two items of a list are the same, or in a list that is a map have the same keys.
func (e *Encoder) unique(s Schema, keyword schema.Keyword, v view.Value) sat.Formula {
	same := e.Equal
	if keyword != schema.UniqueItems && s.Keywords.Has(schema.ListMapKeys) {
		keys := s.Keywords.Get(schema.ListMapKeys).Items()
		same = func(a, b view.Value) sat.Formula { return e.SameFields(a, b, keys) }
	}
	// Only the server of a CRD checks what a list's type implies.
	if keyword != schema.UniqueItems && !e.Schemas.Prunes() {
		return sat.True
	}
	items := v.Items()
	return items.All(func(one view.Entry) sat.Formula {
		return items.AtLeast(2, func(other view.Entry) sat.Formula { return same(one.Value, other.Value) }).Not()
	})
}

func (e *Encoder) closed(s Schema, v view.Value) sat.Formula {
	for _, f := range e.fields(s) {
		v.Sent(f.Name)
	}
	return v.Entries().All(func(entry view.Entry) sat.Formula { return e.Names(s, entry.Key) })
}

func (e *Encoder) hasDependents(setting schema.Value, v view.Value) sat.Formula {
	var conditions []sat.Formula
	for name, needed := range schema.Dependents(setting) {
		conditions = append(conditions, e.Implies(e.Exists(v.Field(name)), e.Exists(v.Field(needed))))
	}
	return e.And(conditions...)
}
