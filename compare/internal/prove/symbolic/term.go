package symbolic

import (
	"math/big"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/schema"
)

// Term is a JSON value, known or not. It has a truth, a number, a text, items and fields all at once,
// and its kind says which of them counts.
type Term struct {
	ID      int
	Present sat.Formula  // the field is set, the list is that long, or the call succeeds
	Fixed   schema.Value // set if the value is known

	kinds          map[schema.Kinds]sat.Formula
	number, length *linear.Sum
	fields         map[string]*Term
	watchers       []func(field string)
	items, entries *Collection
	call           *Call
	isSum          bool
}

// Null is the kind of null, beside schema's Boolean, Number, String, Array and Object.
const Null = schema.Nothing

// everyKind lists the kinds in the order that examples prefer them.
var everyKind = []schema.Kinds{schema.String, schema.Number, schema.Boolean, schema.Object, schema.Array, Null}

func (p *Problem) newTerm(present sat.Formula, fixed schema.Value) *Term {
	p.terms++
	return &Term{ID: p.terms, Present: present, Fixed: fixed}
}

// Unknown returns a value of which nothing is known.
func (p *Problem) Unknown() *Term { return p.newTerm(sat.True, "") }

// Optional returns an unknown value that may be absent.
func (p *Problem) Optional() *Term {
	t := p.Unknown()
	t.Present, _ = p.atomFor(atomKey{test: isPresent, term: t})
	return t
}

// Constant returns a known value.
func (p *Problem) Constant(value schema.Value) *Term {
	key := "constant " + string(value)
	if p.computed[key] == nil {
		p.computed[key] = p.newTerm(sat.True, value)
	}
	return p.computed[key]
}

// Field returns a field of an object.
func (p *Problem) Field(object *Term, name string) *Term {
	if object.fields[name] != nil {
		return object.fields[name]
	}
	var field *Term
	switch value := object.Fixed.Members()[name]; {
	case object.Fixed == "":
		field = p.Optional()
	case value == "":
		field = p.newTerm(sat.False, schema.Null)
	default:
		field = p.Constant(value)
	}
	if object.fields == nil {
		object.fields = map[string]*Term{}
	}
	object.fields[name] = field
	for _, watch := range object.watchers {
		watch(name)
	}
	return field
}

// HasField reports whether Field has been asked for that field of the term.
func (t *Term) HasField(name string) bool { return t.fields[name] != nil }

// OnNewField calls a function whenever Field is first asked for another field of the term.
func (t *Term) OnNewField(watch func(name string)) { t.watchers = append(t.watchers, watch) }

func kindOf(value schema.Value) schema.Kinds {
	if kind := value.Kinds(); kind != schema.Integer {
		return kind
	}
	return schema.Number
}

// Is holds if the term is of one kind. An integer is a number that is a multiple of 1.
func (p *Problem) Is(t *Term, kind schema.Kinds) sat.Formula {
	switch {
	case kind == schema.Integer:
		return p.And(p.Is(t, schema.Number), p.Multiple(t, big.NewRat(1, 1)))
	case t.Fixed != "":
		return sat.Constant(kindOf(t.Fixed) == kind)
	case t.isSum:
		return sat.Constant(kind == schema.Number)
	}
	f, isNew := p.atomFor(atomKey{test: hasKind, term: t, kind: kind})
	if !isNew {
		return f
	}
	none := []sat.Formula{f.Not()}
	for _, other := range everyKind {
		if known, ok := t.kinds[other]; ok {
			p.Exclude(f, known)
			none = append(none, known.Not())
		}
	}
	if len(none) == len(everyKind) {
		p.Exclude(none...)
	}
	if t.kinds == nil {
		t.kinds = map[schema.Kinds]sat.Formula{}
	}
	t.kinds[kind] = f
	return f
}

// Truth holds if a Boolean is true.
func (p *Problem) Truth(t *Term) sat.Formula {
	if t.Fixed != "" {
		return sat.Constant(t.Fixed == schema.True)
	}
	f, _ := p.atomFor(atomKey{test: isTrue, term: t})
	return f
}

// SameText holds if two strings are equal.
func (p *Problem) SameText(a, b *Term) sat.Formula {
	if a.Fixed != "" || b.Fixed == "" && b.ID < a.ID {
		a, b = b, a
	}
	key := atomKey{test: sameText, term: a, other: b}
	switch {
	case a == b:
		return sat.True
	case a.Fixed != "":
		return sat.Constant(a.Fixed == b.Fixed)
	case b.Fixed != "":
		key = atomKey{test: equalsText, term: a, text: b.Fixed.Text()}
	}
	f, _ := p.atomFor(key)
	return f
}

// Matches holds if a string is in a language.
func (p *Problem) Matches(t *Term, language *regular.Language) sat.Formula {
	if t.Fixed != "" {
		return sat.Constant(language.Contains(t.Fixed.Text()))
	}
	f, _ := p.atomFor(atomKey{test: matches, term: t, language: language})
	return f
}

// Multiple holds if a number is a whole multiple of a positive step.
func (p *Problem) Multiple(t *Term, step *big.Rat) sat.Formula {
	if t.Fixed != "" {
		return sat.Constant(linear.Divides(step, p.Number(t).Constant))
	}
	if t.isSum && step.Cmp(big.NewRat(1, 1)) == 0 {
		return sat.True
	}
	if t.isSum {
		return p.Defined() // too rare to reason about, so it may be either
	}
	p.Number(t)
	f, _ := p.atomFor(atomKey{test: isMultiple, term: t, text: step.RatString()})
	p.atoms[f].step = step
	return f
}

// inputs returns the unknown values that a term is computed from: itself, unless it is a call or a sum.
func (p *Problem) inputs(t *Term) []*Term {
	switch {
	case t == nil || t.Fixed != "":
		return nil
	case t.call != nil:
		return t.call.inputs
	case t.isSum:
		return p.inputsOf(p.owners(*t.number))
	}
	return []*Term{t}
}

func (p *Problem) inputsOf(terms []*Term) []*Term {
	var inputs []*Term
	for _, t := range terms {
		inputs = append(inputs, p.inputs(t)...)
	}
	slices.SortFunc(inputs, func(a, b *Term) int { return a.ID - b.ID })
	return slices.Compact(inputs)
}
