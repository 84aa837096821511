// Package accept states the condition under which a schema accepts a value.
package accept

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/cel"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Encoder states the conditions of one problem.
type Encoder struct {
	*view.Reader
	Reading

	// Trusts picks the rules that a value is taken to pass unless it must fail them. It may be nil.
	// Trusted is set once it has picked one.
	Trusts  func(schema.Validation) bool
	Trusted bool

	rules    *cel.Translator
	accepted map[shelf][]verdict
	asked    map[question]sat.Formula // spares searching a shelf again
	named    map[string]sat.Formula
}

type question struct {
	Schema
	of view.Value
}

// shelf holds verdicts on one value. Once the common one is full, as in a huge union, each name or tag has its own.
type shelf struct {
	view.Value
	label string
}

const (
	fullShelf       = 128
	verdictsPerStep = 4 // of searching one
)

// verdict is the atom that says that a schema accepts some value.
type verdict struct {
	Schema
	sat.Formula
}

// Reading says how schemas are to be read.
type Reading struct {
	// Withheld marks the fields that the value never has: readOnly in a request, writeOnly in a response.
	Withheld schema.Keyword

	// Lenient reads unions as their authors often mean them: a oneOf as an anyOf, and alternatives
	// that are objects as different things, even where one would accept the other's values.
	Lenient bool

	// Literal says that the schemas are as they were written, so each alternative has its own say on null.
	Literal bool

	// ImpliesNoType lets a schema without a type take any, even where it has fields or items.
	ImpliesNoType bool
}

// NewEncoder returns an encoder for the reader's present problem.
func NewEncoder(reader *view.Reader, library *cel.Library, reading Reading) *Encoder {
	return &Encoder{
		Reader: reader, Reading: reading,
		rules: cel.NewTranslator(library, reader), accepted: map[shelf][]verdict{}, asked: map[question]sat.Formula{},
		named: map[string]sat.Formula{},
	}
}

// Schema is a type of one side.
type Schema struct {
	*schema.Type
	Side view.Side
}

// Below returns another type of the same side.
func (s Schema) Below(t *schema.Type) Schema { return Schema{t, s.Side} }

// Resolve follows a schema's references.
func (e *Encoder) Resolve(s Schema) Schema { return s.Below(e.Schemas.APIs[s.Side].Resolve(s.Type)) }

// Accepts holds if a schema accepts a value and all that it holds. Schemas that say the same share one
// atom, so that what did not change is never looked into.
func (e *Encoder) Accepts(s Schema, v view.Value) sat.Formula {
	if s.Type == nil {
		return sat.True
	}
	f, known := e.asked[question{s, v}]
	if !known {
		f = e.sharedAtom(s, v)
		e.asked[question{s, v}] = f
	}
	return f
}

func (e *Encoder) sharedAtom(s Schema, v view.Value) sat.Formula {
	common := shelf{Value: v}
	own := common
	if len(e.accepted[common]) >= fullShelf {
		own.label = cmp.Or(s.Ref, view.Tag(s.Type))
	}
	for _, at := range slices.Compact([]shelf{own, common}) {
		if !e.Steps.Spend(len(e.accepted[at]) / verdictsPerStep) {
			break
		}
		for _, known := range e.accepted[at] {
			if e.same(known.Schema, s) {
				return known.Formula
			}
		}
	}
	f := e.acceptance(s, v)
	e.accepted[own] = append(e.accepted[own], verdict{s, f})
	return f
}

func (e *Encoder) same(a, b Schema) bool {
	switch a.Side {
	case b.Side:
		return a.Type == b.Type || a.Ref != "" && schema.Equal(a.Type, b.Type)
	case view.To:
		a, b = b, a
	}
	return e.Schemas.Same(a.Type, b.Type)
}

// UnlessNull holds if a value meets a condition, or is a null that the schema lets through unchecked.
func (e *Encoder) UnlessNull(s Schema, v view.Value, condition sat.Formula) sat.Formula {
	skipsNull := s.Nullable
	if e.Schemas.Prunes() {
		// A Kubernetes server holds null against the type and the enum, and nothing else.
		skipsNull = (s.Nullable || s.Kinds == schema.Any) && len(s.Enum) == 0
	}
	if !skipsNull {
		return condition
	}
	return e.Or(condition, e.Is(v.Term, symbolic.Null))
}

// Constraints holds if a value meets all that a resolved schema says of the value itself, but its rules.
func (e *Encoder) Constraints(s Schema, v view.Value) sat.Formula {
	return e.And(e.EachConstraint(s, v)...)
}

// EachConstraint returns the conditions of Constraints, in an order that only the schema decides.
func (e *Encoder) EachConstraint(s Schema, v view.Value) []sat.Formula {
	conditions := []sat.Formula{e.Kinds(s, v), e.Enum(s, v), e.Union(s, v), e.Parts(s, v)}
	if s.Ref != "" {
		conditions = append(conditions, e.unknown("type "+s.Ref, v))
	}
	for _, setting := range s.Keywords {
		conditions = append(conditions, e.Keyword(s, setting.Keyword, v))
	}
	for _, f := range e.fields(s) {
		conditions = append(conditions, e.Requires(s, f, v))
	}
	if slices.ContainsFunc(s.Keywords, waivesRules) {
		return []sat.Formula{e.Or(e.And(conditions...), e.unknown("waived", v))}
	}
	return conditions
}

// waivesRules reports whether a protobuf option spares some values the type's other keywords.
func waivesRules(s schema.Setting) bool { return s.Keyword == schema.OptionPrefix+"ignore" }

// unknown returns a condition of which nothing is known but its name.
func (e *Encoder) unknown(name string, v view.Value) sat.Formula {
	return e.Result(symbolic.Call{Key: name + " on " + v.Name()}).Present
}

// Rules holds if a value passes some CEL rules.
func (e *Encoder) Rules(rules []schema.Validation, v view.Value) sat.Formula {
	passes := make([]sat.Formula, len(rules))
	for i, rule := range rules {
		onTrust := e.Trusts != nil && e.Trusts(rule)
		e.Trusted = e.Trusted || onTrust
		passes[i] = e.rules.Passes(rule, v, onTrust)
	}
	return e.And(passes...)
}

// RulesUnchanged holds if a value passes some CEL rules in an update that leaves it as it is.
func (e *Encoder) RulesUnchanged(rules []schema.Validation, v view.Value) sat.Formula {
	return e.And(sets.Map(rules, func(rule schema.Validation) sat.Formula { return e.rules.PassesUnchanged(rule, v) })...)
}

// Kinds holds if a value is of a schema's type. Only a schema that states none takes null.
func (e *Encoder) Kinds(s Schema, v view.Value) sat.Formula {
	if s.Kinds == schema.Any {
		return sat.True
	}
	var options []sat.Formula
	for _, kind := range slices.Backward(s.Kinds.Each()) {
		options = append(options, e.Is(v.Term, kind))
	}
	scalar := s.Scalar
	if e.Schemas.Prunes() && s.Kinds&schema.Number == schema.Integer {
		scalar = "int64" // the server reads any larger number as a float
	}
	return e.And(e.Or(options...), e.inRange(scalar, v))
}

// Enum holds if a value is among those that a schema lists.
func (e *Encoder) Enum(s Schema, v view.Value) sat.Formula {
	if len(s.Enum) == 0 {
		return sat.True
	}
	options := make([]sat.Formula, len(s.Enum))
	for i, allowed := range s.Enum {
		options[i] = e.Or(e.IsConstant(v, allowed.Value), e.roundsTo(s, v, allowed.Value))
	}
	return e.Or(options...)
}

// Union holds if a value matches one of a schema's alternatives, or for a oneOf exactly one.
func (e *Encoder) Union(s Schema, v view.Value) sat.Formula {
	if len(s.Variants) == 0 {
		return sat.True
	}
	matches := make([]sat.Formula, len(s.Variants))
	for i, variant := range s.Variants {
		matches[i] = e.Accepts(s.Below(variant), v)
	}
	matchesAny := e.Or(matches...)
	if !e.Literal {
		// The model has moved each alternative's null to the union.
		matchesAny = e.And(matchesAny, e.Is(v.Term, symbolic.Null).Not())
	}
	if e.Lenient || !s.Keywords.Has(schema.Exclusive) {
		return matchesAny
	}
	return e.And(matchesAny, e.AtLeast(2, matches).Not())
}

// Overlaps holds if a value matches two alternatives of a oneOf, or of one among its alternatives.
func (e *Encoder) Overlaps(s Schema, v view.Value, depth int) sat.Formula {
	s = e.Resolve(s)
	var matches, options []sat.Formula
	for _, variant := range s.Variants {
		matches = append(matches, e.Accepts(s.Below(variant), v))
		if depth > 0 && e.Steps.Spend(1) {
			options = append(options, e.Overlaps(s.Below(variant), v, depth-1))
		}
	}
	if s.Keywords.Has(schema.Exclusive) {
		options = append(options, e.AtLeast(2, matches))
	}
	return e.Or(options...)
}

func (e *Encoder) fields(s Schema) []*schema.Field {
	return view.Fields(e.Schemas.APIs[s.Side], s.Type)
}

func (e *Encoder) isWithheld(s Schema, f *schema.Field) bool {
	return e.Withheld != "" && e.Resolve(s.Below(f.Type)).Keywords.Has(e.Withheld)
}

// OfKind holds unless a value is of a kind and fails a condition: a keyword says nothing of other kinds.
func (e *Encoder) OfKind(kind schema.Kinds, v view.Value, condition func() sat.Formula) sat.Formula {
	is := e.Is(v.Term, kind)
	if is == sat.False {
		return sat.True
	}
	return e.Implies(is, condition())
}

// Requires holds unless an object lacks a field that it must have.
func (e *Encoder) Requires(s Schema, f *schema.Field, v view.Value) sat.Formula {
	if f == nil || f.Presence != schema.Required || e.isWithheld(s, f) {
		return sat.True
	}
	return e.OfKind(schema.Object, v, func() sat.Formula { return e.Exists(v.Field(f.Name)) })
}

// AcceptsField holds if an object's field is absent, or of its type.
func (e *Encoder) AcceptsField(s Schema, f *schema.Field, v view.Value) sat.Formula {
	return e.OfKind(schema.Object, v, func() sat.Formula {
		return e.Every(v.Field(f.Name), func(field view.Value) sat.Formula {
			return e.And(sat.Constant(!e.isWithheld(s, f)), e.Accepts(s.Below(f.Type), field))
		})
	})
}

// Names holds if a schema has a field or a pattern for a key.
func (e *Encoder) Names(s Schema, key *symbolic.Term) sat.Formula {
	var options []sat.Formula
	// A key that is not known is none of the names that were asked for, and every field's is.
	if key.Fixed != "" {
		name := key.Fixed.Text()
		isNamed := func(f *schema.Field) bool { return !f.Undeclared && f.Name == name }
		options = append(options, sat.Constant(slices.ContainsFunc(e.fields(s), isNamed)))
	}
	for _, part := range s.Parts {
		if part.Keyword == schema.PatternProperties {
			options = append(options, e.matches(part.Name, key))
		}
	}
	return e.Or(options...)
}
