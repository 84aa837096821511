package protovalidate

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// LeftOut returns the rules that a field fails where it is left out, as its zero.
func (l *Library) LeftOut(m Message, f *schema.Field) []Violation {
	if !m.ChecksZero(f) {
		return nil
	}
	v, err := l.Validator(m.Alone(f.Number))
	if err != nil {
		return nil
	}
	violations, _ := v.Validate("{}", Present) // what cannot be told is left to the prover
	return violations
}

// ChecksZero reports whether some rule runs on a field that is left out.
func (m Message) ChecksZero(f *schema.Field) bool {
	return slices.ContainsFunc(m.ConstraintsOf(f.Number), func(c schema.Constraint) bool { return isValidatedAsZero(m, f, c) })
}

// isRequiredByRule reports whether it is for a validation rule that a field counts as required.
func (m Message) isRequiredByRule(f *schema.Field) bool {
	return !f.WireRequired && slices.ContainsFunc(m.ConstraintsOf(f.Number), func(c schema.Constraint) bool {
		return c.Name == "required" || strings.HasPrefix(c.Name, "min_") && c.Value == "1" && isValidatedAsZero(m, f, c)
	})
}

func isValidatedAsZero(m Message, f *schema.Field, c schema.Constraint) bool {
	isIgnore := func(c schema.Constraint) bool {
		return c.Name == "ignore" && c.On == schema.Whole && c.Value != "IGNORE_UNSPECIFIED"
	}
	if c.On != schema.Whole || slices.ContainsFunc(m.ConstraintsOf(c.Field), isIgnore) {
		return false
	}
	isMessage := f.Type.Ref != "" && !m.isEnum(f)
	// The zero of an open enum is always defined, though the enum may not be at hand.
	return !isMessage && f.Oneof == "" && !f.Type.Keywords.Has(schema.ExplicitPresence) && c.Name != "defined_only"
}
