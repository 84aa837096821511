package message

import (
	"fmt"
	"strconv"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/compare/internal/prove/logic"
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

// Identity is equal for values that are the same.
func (v value) Identity() string { return v.name }

type (
	outcome = logic.Outcome[value]
	choice  = logic.Choice[value]
	scope   = logic.Scope[value]
)

var always = logic.Always[value]

func (r *reader) boolean(truth bool) value {
	return r.constant(pv.Bool, schema.Value(strconv.FormatBool(truth)))
}

func (r *reader) isBoolean(v value, wanted bool) sat.Formula {
	if v.kind != pv.Bool && v.kind != opaque {
		return sat.False
	}
	return r.Truth(v.Term).Is(wanted)
}

func (r *reader) merged(o outcome) outcome {
	return r.Joined(o, func(a, b value) bool { return a.name == b.name })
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
	unset = r.OnlyIf(member.Present.Not(), unset)
	if field.IsList() || field.IsMap() {
		return append(unset, choice{When: member.Present, Then: r.collection(member, field)})
	}
	return append(unset, r.OnlyIf(member.Present, r.single(member, field))...)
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
		return r.Decided(r.isZero(v, field).Not())
	case v.sentKind == pv.Bool && kind != pv.Bool:
		isTrue := r.Truth(v.Term)
		return outcome{{When: isTrue, Then: r.constant(kind, "1")}, {When: isTrue.Not(), Then: r.constant(kind, "0")}}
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
