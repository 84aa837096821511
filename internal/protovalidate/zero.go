package protovalidate

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/schema"
)

// LeftOut returns the rules that a field fails where it is left out, as its zero.
func (l *Library) LeftOut(m Message, f *schema.Field) []Violation {
	constraints := m.ConstraintsOf(f.Number)
	if !slices.ContainsFunc(constraints, func(c schema.Constraint) bool { return isValidatedAsZero(m, c) }) {
		return nil
	}
	alone := *m.Type
	alone.Fields, alone.Wire = []*schema.Field{f}, &schema.Wire{Package: m.Wire.Package, Constraints: constraints}
	v, err := l.Validator(Message{&alone, m.API})
	if err != nil {
		return nil
	}
	violations, _ := v.Validate("{}", Present) // what cannot be told is left to the prover
	return violations
}

// isValidatedAsZero reports whether a rule runs on a field that is left out.
func isValidatedAsZero(m Message, c schema.Constraint) bool {
	f := m.FieldNumbered(c.Field)
	isIgnore := func(c schema.Constraint) bool {
		return c.Name == "ignore" && c.On == schema.Whole && c.Value != "IGNORE_UNSPECIFIED"
	}
	if c.On != schema.Whole || slices.ContainsFunc(m.ConstraintsOf(c.Field), isIgnore) {
		return false
	}
	named := m.Lookup(f.Type.Ref)
	_, isWellKnown := findWellKnown(f.Type.Ref).(protoreflect.MessageDescriptor)
	isMessage := isWellKnown || named != nil && len(named.Enum) == 0
	// The zero of an open enum is always defined, though the enum may not be at hand.
	return !isMessage && f.Oneof == "" && !f.Type.Keywords.Has(schema.ExplicitPresence) && c.Name != "defined_only"
}
