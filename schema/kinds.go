package schema

import (
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
)

// Kinds is the set of JSON types that a value may have, null aside.
type Kinds uint8

// The kinds.
const (
	Boolean Kinds = 1 << iota
	Integer
	Fraction
	String
	Array
	Object
	Nothing // the schema false, or null alone

	Any    Kinds = 0 // no type is stated
	Number       = Integer | Fraction
	every        = Boolean | Number | String | Array | Object
)

var kindNames = []struct {
	kinds Kinds
	name  string
}{
	{Boolean, "boolean"}, {Number, "number"}, {Integer, "integer"},
	{String, "string"}, {Array, "array"}, {Object, "object"},
}

// KindsNamed returns the kinds of a JSON Schema type name.
func KindsNamed(name string) (Kinds, bool) {
	for _, k := range kindNames {
		if k.name == name {
			return k.kinds, true
		}
	}
	return Any, false
}

// Allowed spells out the set: every kind for Any, and none for Nothing.
func (k Kinds) Allowed() Kinds {
	if k == Any {
		return every
	}
	return k &^ Nothing
}

// Covers reports whether k allows every kind that other allows.
func (k Kinds) Covers(other Kinds) bool { return other.Allowed()&^k.Allowed() == 0 }

// Overlaps reports whether some kind is allowed by both.
func (k Kinds) Overlaps(other Kinds) bool { return k.Allowed()&other.Allowed() != 0 }

// Each splits the set into JSON Schema's types.
func (k Kinds) Each() []Kinds {
	var each []Kinds
	for _, named := range kindNames {
		if k&named.kinds == named.kinds {
			each = append(each, named.kinds)
			k &^= named.kinds
		}
	}
	return each
}

func (k Kinds) String() string {
	switch k {
	case Any:
		return "any"
	case Nothing:
		return "no value"
	}
	for _, named := range kindNames {
		if k == named.kinds {
			return named.name
		}
	}
	return strings.Join(sets.Map(k.Each(), Kinds.String), " or ")
}
