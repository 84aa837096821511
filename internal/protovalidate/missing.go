package protovalidate

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

// A field may name a type of an import that is not at hand. An empty message then stands in for it,
// or an enum that has only its zero.

func (m Message) isMissing(name string) bool {
	return name != "" && m.Lookup(name) == nil && findWellKnown(name) == nil
}

// isEnum reports whether a field holds an enum. For a missing type, it goes by the rules of both versions.
func (m Message) isEnum(f *schema.Field) bool {
	name := f.Type.Element().Ref
	if !m.isMissing(name) {
		_, isWellKnown := findWellKnown(name).(protoreflect.EnumDescriptor)
		return isWellKnown || m.Lookup(name) != nil && len(m.Lookup(name).Enum) > 0
	}
	rules := m.ConstraintsOf(f.Number)
	if other := m.Other.Types[strings.TrimSuffix(m.Name, aloneSuffix)]; other.IsPlainProto() {
		if twin := other.FieldNumbered(f.Number); twin != nil && twin.Type.Element().Ref == name {
			rules = slices.Concat(rules, other.ConstraintsOf(f.Number))
		}
	}
	return slices.ContainsFunc(rules, func(c schema.Constraint) bool {
		isAboutOne := c.On != schema.Whole || f.Type.Ref != ""
		return c.Group == "enum" || c.Name == "cel" && isAboutOne && slices.ContainsFunc(readFieldRule(c).Expressions, takesForNumber)
	})
}

// takesForNumber reports whether a rule sets its value against a number, and reads no field of it.
func takesForNumber(rule string) bool {
	return len(celtree.Selects(rule)) == 0 && slices.ContainsFunc(celtree.Literals(rule), func(literal any) bool {
		_, isInteger := literal.(int64)
		return isInteger
	})
}

// needsMissing reports whether a rule could look into a type that is not at hand.
func (m Message) needsMissing(rule Rule) bool {
	if rule.Name != "cel" && rule.Name != "defined_only" {
		return false
	}
	var selected []string
	for _, expression := range rule.Expressions {
		selected = append(selected, celtree.Selects(expression)...)
	}
	seen := map[string]bool{}
	var leadsToMissing func(f *schema.Field) bool
	isRead := func(f *schema.Field) bool { return slices.Contains(selected, f.ProtoName) && leadsToMissing(f) }
	leadsToMissing = func(f *schema.Field) bool {
		name := f.Type.Element().Ref
		if t := m.Lookup(name); t != nil && !seen[name] {
			seen[name] = true
			return slices.ContainsFunc(t.Fields, isRead)
		}
		return m.isMissing(name)
	}
	if rule.Constraint.Field == 0 {
		return slices.ContainsFunc(m.Fields, isRead)
	}
	f := m.FieldNumbered(rule.Constraint.Field)
	return leadsToMissing(f) && (len(selected) > 0 || rule.Name == "defined_only")
}
