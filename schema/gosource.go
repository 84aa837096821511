package schema

import "maps"

// GoStruct is what only the Go declaration of an object says.
type GoStruct struct {
	Vendored   string      // the import path of its package, if that is a copy of another project's
	Described  bool        // another surface has it too, and tells of its changes
	Tombstones []Tombstone // of a struct that has no protobuf message to hold them
}

// GoField is what only the Go declaration of a field says.
type GoField struct {
	Name      string  // in Go
	Number    int32   // in its protobuf tag, or 0
	Basic     string  // the built-in type below its pointers, lists, maps and names; empty for a struct
	Constants []Value // the strings that are declared with that type's name, whether or not it is an enum

	Pointer        bool // so that a zero can be told from no value
	Hidden         bool // JSON leaves it out
	StatesPresence bool // by +optional, +required or the like
	StatesListType bool // on the field or on its named type
}

// Ungenerated is what running the generator again would change in a generated API.
type Ungenerated struct {
	Types        map[string]*Type // those that differ or are new, as Go declares them
	DeletedKinds []string         // the entries of API.Resources that have no Go struct
}

// Regenerated returns the API as its Go sources have it. It leaves alone the types that another
// release has without their Go, since there would be nothing to compare the difference with.
func (a *API) Regenerated(other *API) *API {
	if a.Ungenerated == nil {
		return a
	}
	isComparable := func(name string) bool { return other.Types[name] == nil || other.Types[name].Go != nil }
	fresh := *a
	fresh.Types, fresh.Resources = maps.Clone(a.Types), maps.Clone(a.Resources)
	for name, t := range a.Ungenerated.Types {
		if isComparable(name) {
			fresh.Types[name] = t
		}
	}
	for _, name := range a.Ungenerated.DeletedKinds {
		if other.Types[name] != nil && isComparable(name) {
			delete(fresh.Types, name)
			delete(fresh.Resources, name)
		}
	}
	return &fresh
}

// IsListKind reports whether the type is one in which a server returns several objects, such as PodList.
func (t *Type) IsListKind() bool {
	metadata := t.Field("metadata")
	return metadata != nil && ShortName(metadata.Type.Ref) == "ListMeta" && t.Field("items") != nil
}
