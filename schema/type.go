package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
)

// Type is the shape of a value: a definition, or the use of one by a field, list or map.
type Type struct {
	Name        string // set on the entries of API.Types
	Ref         string // the entry of API.Types that this stands for; keywords beside it refine it
	Description string
	Scalar      string // the protobuf scalar, or for a map its key

	Kinds    Kinds // the JSON types that it allows
	Nullable bool  // null is allowed too
	Role     Role  // of an entry of API.Types

	Fields   []*Field     // an object's members, in the order of their declaration
	Items    *Type        // a list's elements; nil where they may be anything
	Values   *Type        // a map's values, or those of the keys that Fields does not name
	Variants []*Type      // the alternatives of a oneOf or anyOf
	Parts    []Subschema  // further schemas that a value is held against
	Cases    []Subschema  // what markers say of it under a condition, or of one part of it
	Bases    []string     // what each part of a merged allOf refers to; empty for one that is written out
	Enum     []EnumValue  // the only values allowed, null aside; none means any
	Rules    []Validation // CEL rules
	Keywords Keywords     // all else that is said of a value

	Package string    // the protobuf package whose options a type with the role Settings holds
	Wire    *Wire     // set on protobuf messages and enums
	Go      *GoStruct // set on an object whose Go struct was read
	Written Written   // set on a type that one schema of a REST document gave
	Pos     Position
}

// Role says how an entry of API.Types takes part in a comparison.
type Role uint8

// The roles.
const (
	Definition Role = iota // declared by the API under a name that matters
	Fragment               // imported, or named only by the file that holds it; compared where it is used
	Settings               // options of a whole package or document
	Extended               // a message from elsewhere, known only by the extensions that the API gives it
)

// Wire holds what only protobuf types have.
type Wire struct {
	Package    string      // as the file declares it
	Generated  bool        // made from Go types, as Kubernetes' generated.proto is
	GoSources  bool        // and those Go types were read
	Tombstones []Tombstone // the names and numbers that must not be used again
	Extensions []Tombstone // the ranges of numbers that are kept for extensions
	Stale      []string    // where the message and its Go struct disagree

	Constraints []Constraint // the validation rules of a message and of its fields, by their numbers
}

// Tombstone keeps a name, a range of numbers or both from being used again.
type Tombstone struct {
	Name        string
	First, Last int32 // Last < First when it holds no number
	Reserved    bool  // a reserved statement, as opposed to a Go comment
	Tentative   bool  // a commented-out field that is yet to come
	Comment     string
	Pos         Position
}

// Holds reports whether the tombstone covers the number.
func (t Tombstone) Holds(number int32) bool { return t.First <= number && number <= t.Last }

// Numbers spells the numbers that the tombstone covers, as "6" or "6 to 9".
func (t Tombstone) Numbers() string {
	if t.First == t.Last {
		return fmt.Sprint(t.First)
	}
	return fmt.Sprintf("%d to %d", t.First, t.Last)
}

// Field is a member of an object.
type Field struct {
	Name      string   // the JSON name where it is known
	ProtoName string   // empty outside protobuf
	Oneof     string   // the protobuf oneof that it belongs to
	Origin    string   // the named type that it is inherited from through allOf
	Source    string   // its declaration in Go, where that was read
	Go        *GoField // what else that declaration says
	Type      *Type
	Number    int32 // its protobuf number; 0 where it has none
	Presence  Presence

	Extension    bool // declared by a protobuf extend block, outside its message
	WireRequired bool // proto2's required
	NameGuessed  bool // Name is only the protobuf name
	Inline       bool // in JSON its fields stand in the parent
	Undeclared   bool // listed as required, and described nowhere
}

// Presence says whether a field must be set.
type Presence uint8

// The presences. Unstated is for generated protobuf, where a marker may be all there is to go by.
const (
	Optional Presence = iota
	Required
	Unstated
)

// EnumValue is one allowed value. In protobuf it is the value's name, with a number.
type EnumValue struct {
	Value      Value
	Number     int32
	Deprecated bool
	Line       int
}

// Validation is a CEL rule.
type Validation struct {
	Rule            string // on one line, without comments
	Message         string // what the server answers when the rule fails
	OptionalOldSelf bool   // a rule that reads oldSelf also runs on creation
}

// String spells the rule for people.
func (v Validation) String() string {
	if v.OptionalOldSelf {
		return v.Rule + " (optionalOldSelf)"
	}
	return v.Rule
}

// Subschema is a schema under a keyword such as not, contains or patternProperties.
type Subschema struct {
	Keyword Keyword
	Name    string // the key or index, for keywords that hold several
	Type    *Type
}

// Field returns the field with that name, or nil.
func (t *Type) Field(name string) *Field {
	for _, f := range t.Fields {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// FieldNumbered returns the field with that protobuf number, or nil.
func (t *Type) FieldNumbered(number int32) *Field {
	for _, f := range t.Fields {
		if f.Number == number {
			return f
		}
	}
	return nil
}

// EnumValues returns the values of the type's enum.
func (t *Type) EnumValues() []Value {
	return sets.Map(t.Enum, func(v EnumValue) Value { return v.Value })
}

// DeclaresFields reports whether a type describes a field, as opposed to only requiring some.
func (t *Type) DeclaresFields() bool {
	return slices.ContainsFunc(t.Fields, func(f *Field) bool { return !f.Undeclared })
}

// Parents returns the named types that a type extends, or the one that it stands for.
func (t *Type) Parents() []string {
	if t.Ref != "" {
		return []string{t.Ref}
	}
	return t.Bases
}

// HasBody reports whether the type holds other types or protobuf declarations.
func (t *Type) HasBody() bool {
	return len(t.Fields) > 0 || t.Items != nil || t.Values != nil ||
		len(t.Variants) > 0 || len(t.Parts) > 0 || t.Wire != nil
}

// IsPlainProto reports whether the type is a message or enum that was not generated from Go.
func (t *Type) IsPlainProto() bool { return t != nil && t.Wire != nil && !t.Wire.Generated }

// Tombstones returns the type's tombstones, if it can have any.
func (t *Type) Tombstones() []Tombstone {
	switch {
	case t.Wire != nil:
		return t.Wire.Tombstones
	case t.Go != nil:
		return t.Go.Tombstones
	}
	return nil
}

// Resolve follows t's references and returns the definition with the refinements met on the
// way. Where a definition is missing, as after a missing import, the result keeps its Ref.
func (a *API) Resolve(t *Type) *Type {
	for hops := 0; t.Ref != "" && hops <= len(a.Types); hops++ {
		target := a.Types[t.Ref]
		if target == nil {
			break
		}
		if len(t.Keywords) > 0 || len(t.Rules) > 0 || len(t.Enum) > 0 || t.Nullable {
			refined := *target
			refined.Keywords = t.Keywords.Over(target.Keywords)
			refined.Rules = slices.Concat(target.Rules, t.Rules)
			refined.Nullable = t.Nullable || target.Nullable
			refined.Written = t.Written
			if len(t.Enum) > 0 {
				refined.Enum = t.Enum
			}
			target = &refined
		}
		t = target
	}
	return t
}

// Element returns what t holds below its lists and maps.
func (t *Type) Element() *Type {
	for range 8 {
		switch {
		case t.Items != nil:
			t = t.Items
		case t.Values != nil && len(t.Fields) == 0:
			t = t.Values
		}
	}
	return t
}

// String spells the type briefly, as in "[]Container" or "map[string]int32".
func (t *Type) String() string { return t.spell(4) }

func (t *Type) spell(depth int) string {
	format := t.Keywords.Get(Format).Text()
	switch {
	case depth == 0:
		return "…"
	case t.Ref != "":
		return ShortName(t.Ref)
	case t.Items != nil:
		return "[]" + t.Items.spell(depth-1)
	case t.Values != nil && len(t.Fields) == 0:
		return "map[" + cmp.Or(t.Scalar, "string") + "]" + t.Values.spell(depth-1)
	case t.Scalar != "":
		return t.Scalar
	case t.Kinds == Integer && (format == "int32" || format == "int64"):
		return format
	case t.Kinds == Any && len(t.Variants) > 3:
		return "union"
	case t.Kinds == Any && len(t.Variants) > 0:
		names := sets.Map(t.Variants, func(v *Type) string { return v.spell(depth - 1) })
		return strings.Join(slices.Compact(names), " or ")
	}
	return t.Kinds.String()
}
