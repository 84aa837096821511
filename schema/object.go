package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/apidelta/apidelta/internal/sets"
)

// ObjectOf returns the Value of an object.
func ObjectOf(members map[string]Value) Value {
	spelled := sets.Map(slices.Sorted(maps.Keys(members)), func(name string) string {
		return string(Quote(name) + ":" + members[name])
	})
	return Value("{" + strings.Join(spelled, ",") + "}")
}

// Members returns an object's members. Any other value has none.
func (v Value) Members() map[string]Value {
	var members map[string]Value
	if v.Kinds() != Object || json.Unmarshal([]byte(v), &members) != nil {
		return nil
	}
	return members
}

// DeclaresFields reports whether a type describes a field, as opposed to only requiring some.
func (t *Type) DeclaresFields() bool {
	return slices.ContainsFunc(t.Fields, func(f *Field) bool { return !f.Undeclared })
}
