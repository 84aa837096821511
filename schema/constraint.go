package schema

import (
	"cmp"
	"slices"
)

// Constraint is one validation rule of a protobuf message as it is written, in protovalidate's terms.
// Only protovalidate knows what it means. The keywords that a reader makes of it are for telling of it.
type Constraint struct {
	Field int32   // the number of the field that it stands on; 0 for the message itself
	On    Element // what of that field it is about
	Group string  // such as "string" or "repeated"; empty for a rule that any field can have
	Name  string  // such as "max_len"; in brackets for a predefined rule
	Value string  // in protobuf's text format

	// Definition is the extension that defines a predefined rule, as a FieldDescriptorProto in text format.
	// It is empty if that is not at hand.
	Definition string

	// ToldAs has the keywords, or the texts of the CEL rules, that stand for it in the model.
	ToldAs []string
}

// Element names the parts of a list or map that have rules of their own.
type Element string

// The elements. Whole is the field's value itself.
const (
	Whole     Element = ""
	ListItems Element = "items"
	MapKeys   Element = "keys"
	MapValues Element = "values"
)

// The constraints that protovalidate has no name for.
const (
	// RequiredOneof says that a member must be set of the oneof that is its value.
	RequiredOneof = "required_oneof"
	// IgnoreEmpty spares the zero of a field with presence its rules, as protoc-gen-validate can.
	IgnoreEmpty = "ignore_empty"
	// ValidContents says that a message in a field must meet its own rules. It holds without being written.
	ValidContents = "valid_contents"
)

// These stand in ToldAs for a field's Presence and for a type's Enum.
const (
	ToldAsRequired = "required"
	ToldAsEnum     = "enum"
)

// Same reports whether two constraints say the same.
func (c Constraint) Same(other Constraint) bool {
	return c.Field == other.Field && c.On == other.On && c.Group == other.Group &&
		c.Name == other.Name && c.Value == other.Value && c.Definition == other.Definition
}

// ConstraintsOf returns the constraints on one field of a message, or for 0 those on the message itself.
func (t *Type) ConstraintsOf(number int32) []Constraint {
	all := t.Wire.Constraints
	start := func(number int32) int {
		i, _ := slices.BinarySearchFunc(all, number, func(c Constraint, n int32) int { return cmp.Compare(c.Field, n) })
		return i
	}
	return slices.Clip(all[start(number):start(number+1)])
}
