package message

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/schema"
)

// The kinds of value that are no scalar and no message.
const (
	list    pv.Kind = "list"
	mapping pv.Kind = "map"
	null    pv.Kind = "null"
	opaque  pv.Kind = "opaque" // of any type
)

// value is what a CEL expression may have.
type value struct {
	part
	kind pv.Kind
	name string // equal for values that are the same

	message  protoreflect.MessageDescriptor // of a message that is sent
	known    protoreflect.Message           // a message that a rule holds
	elements *sequence                      // a list's items, or a map's keys

	under       func(of string) outcome // set on a map's key: what a map of that name has under it
	encodes     *symbolic.Term          // set on the bytes of a string
	isRounded   bool                    // set on a float that is made of an integer, whose term is still that
	remainderOf []value                 // set on the result of %, so that a comparison with zero is understood
}

func scalar(kind pv.Kind, term *symbolic.Term) value {
	return value{part: part{Term: term}, kind: kind, name: string(kind) + term.Name()}
}

func (p *problem) constant(kind pv.Kind, v schema.Value) value { return scalar(kind, p.Constant(v)) }

// fixed returns the value of a scalar that is known, and is otherwise empty.
func (v value) fixed() schema.Value {
	if v.Term == nil {
		return ""
	}
	return v.Fixed
}

type choice struct {
	when sat.Formula
	value
}

// outcome is the values that an expression may have. At most one condition holds, and where none does, it is an error.
type outcome []choice

func always(v value) outcome { return outcome{{sat.True, v}} }

func (o outcome) name() string {
	var name string
	for _, c := range o {
		name += fmt.Sprintf("[%d %s]", c.when, c.name)
	}
	return name
}

// where holds if an expression has a value that passes a test.
func (p *problem) where(o outcome, test func(value) sat.Formula) sat.Formula {
	options := make([]sat.Formula, len(o))
	for i, c := range o {
		options[i] = p.And(c.when, test(c.value))
	}
	return p.Or(options...)
}

func (p *problem) succeeds(o outcome) sat.Formula {
	return p.where(o, func(value) sat.Formula { return sat.True })
}

// is holds if an expression has the truth that is wanted.
func (p *problem) is(o outcome, wanted bool) sat.Formula {
	return p.where(o, func(v value) sat.Formula {
		if v.kind != pv.Bool && v.kind != opaque {
			return sat.False
		}
		return p.Truth(v.Term).Is(wanted)
	})
}

func (p *problem) boolean(whenTrue, whenFalse sat.Formula) outcome {
	return slices.Concat(p.onlyIf(whenTrue, always(p.constant(pv.Bool, schema.True))),
		p.onlyIf(whenFalse, always(p.constant(pv.Bool, schema.False))))
}

// decided returns a Boolean that is never an error.
func (p *problem) decided(holds sat.Formula) outcome { return p.boolean(holds, holds.Not()) }

func (p *problem) onlyIf(condition sat.Formula, o outcome) outcome {
	var kept outcome
	for _, c := range o {
		if when := p.And(condition, c.when); when != sat.False {
			kept = append(kept, choice{when, c.value})
		}
	}
	return kept
}

// valueCost is what working on one value of an expression costs.
const valueCost = 30

// each applies a function to every value of an expression, and joins the results that are the same.
func (p *problem) each(o outcome, apply func(value) outcome) outcome {
	var results outcome
	for _, c := range o {
		if !p.Steps.Spend(valueCost + len(results)) {
			return nil
		}
		for _, result := range p.onlyIf(c.when, apply(c.value)) {
			if i := slices.IndexFunc(results, func(other choice) bool { return other.name == result.name }); i >= 0 {
				results[i].when = p.Or(results[i].when, result.when)
			} else {
				results = append(results, result)
			}
		}
	}
	return results
}

// eachOf is each for several expressions.
func (p *problem) eachOf(outcomes []outcome, apply func([]value) outcome) outcome {
	if len(outcomes) == 0 {
		return apply(nil)
	}
	return p.each(outcomes[0], func(first value) outcome {
		return p.eachOf(outcomes[1:], func(rest []value) outcome { return apply(slices.Concat([]value{first}, rest)) })
	})
}

// read returns what a rule sees of a field. One that is left out has its default, or is null if it is a wrapper.
func (r *reader) read(holder part, field protoreflect.FieldDescriptor) outcome {
	member := r.member(holder, field)
	var unset outcome
	switch {
	case field.IsList() || field.IsMap():
		unset = always(r.collection(part{Term: r.Constant("[]")}, field))
	case pv.Wrapped(field.Message()) != nil:
		unset = always(value{kind: null, name: "null"})
	case field.Message() != nil:
		unset = r.single(part{Term: r.Constant(zeroOf(pv.KindOf(field)))}, field)
	default:
		unset = always(r.constant(pv.KindInCEL(field), pv.ValueOf(field, field.Default())))
	}
	if member.Present == sat.False {
		return unset
	}
	unset = r.onlyIf(member.Present.Not(), unset)
	if field.IsList() || field.IsMap() {
		return append(unset, choice{member.Present, r.collection(member, field)})
	}
	return append(unset, r.onlyIf(member.Present, r.single(member, field))...)
}

// single returns what a rule sees of one value of a field.
func (r *reader) single(v part, field protoreflect.FieldDescriptor) outcome {
	if inner := pv.Wrapped(field.Message()); inner != nil {
		return r.read(v, inner)
	}
	switch kind := pv.KindInCEL(field); {
	case kind == pv.Nested:
		return always(r.messageValue(v, field.Message()))
	case v.sentKind == pv.Text && kind == pv.Bytes:
		return r.encode(scalar(pv.Text, v.Term))
	case v.sentKind == pv.Integer && kind == pv.Bool:
		return r.decided(r.isZero(v, field).Not())
	case v.sentKind == pv.Bool && kind != pv.Bool:
		isTrue := r.Truth(v.Term)
		return outcome{{isTrue, r.constant(kind, "1")}, {isTrue.Not(), r.constant(kind, "0")}}
	default:
		return always(scalar(kind, v.Term))
	}
}

func (r *reader) messageValue(v part, message protoreflect.MessageDescriptor) value {
	return value{part: v, kind: pv.Nested, name: r.nameOf(v, message), message: message}
}

// nameOf names a value whose elements are messages of some type. The versions share the name if they read it alike.
func (r *reader) nameOf(v part, message protoreflect.MessageDescriptor) string {
	if r == r.new && !r.versions.SameType(string(message.FullName())) {
		return fmt.Sprint("new ", message.FullName(), v.Name())
	}
	return fmt.Sprint(message.FullName(), v.Name())
}

// isTransparent reports whether CEL takes a message for its fields. It unpacks the well-known ones,
// and those that are not at hand have fields that nobody knows.
func (r *reader) isTransparent(v value) bool {
	return v.message != nil && (r.declared(v.message) != nil || v.message.FullName() == "google.protobuf.FieldMask")
}

func knownMessage(m protoreflect.Message) value {
	return value{kind: pv.Nested, name: fmt.Sprint(m.Descriptor().FullName(), m.Interface()), known: m}
}

// known returns the value of a field in a rule.
func (r *reader) known(field protoreflect.FieldDescriptor, v protoreflect.Value) value {
	if !field.IsList() {
		return r.knownSingle(field, v)
	}
	items := make([]outcome, v.List().Len())
	for i := range items {
		items[i] = always(r.knownSingle(field, v.List().Get(i)))
	}
	return r.spelledOut(items)
}

func (r *reader) knownSingle(field protoreflect.FieldDescriptor, v protoreflect.Value) value {
	if inner := pv.Wrapped(field.Message()); inner != nil {
		return r.knownSingle(inner, v.Message().Get(inner))
	}
	if pv.KindOf(field) == pv.Nested {
		return knownMessage(v.Message())
	}
	r.suggest(pv.ValueOf(field, v))
	return r.constant(pv.KindInCEL(field), pv.ValueOf(field, v))
}
