// Package protovalidate runs protovalidate-go on messages of the model, and hands out the CEL by which it
// defines its rules. It describes each message anew, so no import of the user's has to be at hand.
package protovalidate

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Message is a protobuf message, and the API that has the types of its fields.
type Message struct {
	*schema.Type
	API   *schema.API
	Other *schema.API // the version that it is compared with, whose rules may tell more of a type that is not at hand
}

// Lookup returns the message or enum with a full name, or nil if it is not at hand.
func (m Message) Lookup(name string) *schema.Type {
	if name == m.Name {
		return m.Type
	}
	if t := m.API.Types[name]; t.IsPlainProto() && t.Role != schema.Extended {
		return t
	}
	return nil
}

func (m Message) with(t *schema.Type) Message { return Message{t, m.API, m.Other} }

// aloneSuffix keeps the name of a cut-down message apart from the real one, which its field may hold.
const aloneSuffix = "__field"

// Alone returns a message that has only one of the fields, if that exists, and no rules about the whole.
// protovalidate judges the field there as it does among the others.
func (m Message) Alone(number int32) Message {
	alone := &schema.Type{Name: m.Name + aloneSuffix, Kinds: m.Kinds}
	alone.Wire = &schema.Wire{Package: m.Wire.Package, Constraints: m.ConstraintsOf(number)}
	if f := m.FieldNumbered(number); f != nil {
		alone.Fields = []*schema.Field{f}
	}
	return m.with(alone)
}

// Versions is an old and a new version of a message.
type Versions struct{ Old, New Message }

// Differ reports whether protovalidate could refuse a message that it took, leaving aside the rules
// of the messages in it. It builds nothing, and so is cheap.
func (v Versions) Differ() bool {
	if len(v.Old.Wire.Constraints)+len(v.New.Wire.Constraints) == 0 {
		return false
	}
	return v.OwnRulesDiffer() || slices.ContainsFunc(v.New.Fields, v.FieldDiffers)
}

// OwnRulesDiffer is Differ for the rules about the message as a whole.
func (v Versions) OwnRulesDiffer() bool {
	now := v.New.ConstraintsOf(0)
	return !slices.EqualFunc(v.Old.ConstraintsOf(0), now, schema.Constraint.Same) ||
		len(now) > 0 && !v.sameFields(v.Old.Type, v.New.Type, depthOf(now))
}

// FieldDiffers is Differ for the rules on one field of the new version.
func (v Versions) FieldDiffers(f *schema.Field) bool {
	now := v.New.ConstraintsOf(f.Number)
	if !slices.EqualFunc(v.Old.ConstraintsOf(f.Number), now, schema.Constraint.Same) {
		return true
	}
	return len(now) > 0 && !v.sameField(v.Old.FieldNumbered(f.Number), f, depthOf(now))
}

// depthOf returns an empty set of types seen, if some rules look into the types of fields. It is nil if they see only the fields.
func depthOf(rules []schema.Constraint) map[string]bool {
	for _, c := range rules {
		if c.Name == "cel" || c.Name == "defined_only" || c.Definition != "" || c.Name == "ignore" && c.On != schema.Whole {
			return map[string]bool{}
		}
	}
	return nil
}

// Reversed swaps the versions.
func (v Versions) Reversed() Versions { return Versions{v.New, v.Old} }

// SameType reports whether a rule sees the same of a message or enum in both versions.
func (v Versions) SameType(name string) bool { return v.sameType(name, map[string]bool{}) }

func (v Versions) sameType(name string, seen map[string]bool) bool {
	if seen[name] {
		return true
	}
	seen[name] = true
	was, now := v.Old.Lookup(name), v.New.Lookup(name)
	if was == nil || now == nil {
		return was == now
	}
	sameValue := func(x, y schema.EnumValue) bool { return x.Number == y.Number && x.Value == y.Value }
	return slices.EqualFunc(was.Enum, now.Enum, sameValue) && v.sameFields(was, now, seen)
}

func (v Versions) sameFields(a, b *schema.Type, seen map[string]bool) bool {
	return slices.EqualFunc(a.Fields, b.Fields, func(x, y *schema.Field) bool { return v.sameField(x, y, seen) })
}

// sameField reports whether a rule sees the same of two fields. It follows their types unless seen is nil.
func (v Versions) sameField(a, b *schema.Field, seen map[string]bool) bool {
	sameKeyword := func(k schema.Keyword) bool { return a.Type.Keywords.Get(k) == b.Type.Keywords.Get(k) }
	was, now := a.Type.Element(), b.Type.Element()
	return a.Number == b.Number && a.ProtoName == b.ProtoName && a.Oneof == b.Oneof &&
		a.Type.Kinds == b.Type.Kinds && a.Type.Scalar == b.Type.Scalar && was.Scalar == now.Scalar && was.Ref == now.Ref &&
		sameKeyword(schema.ExplicitPresence) && sameKeyword(schema.Default) && (seen == nil || v.sameType(now.Ref, seen))
}
