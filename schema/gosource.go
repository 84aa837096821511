package schema

import "maps"

// GoStruct is what only the Go declaration of an object says.
type GoStruct struct {
	Vendored   string      // the import path of its package, if that is a copy of another project's
	Described  bool        // another surface has it too, and tells of its changes
	Custom     bool        // it was read as controller-gen reads it, so its markers are its validation
	Tombstones []Tombstone // of a struct that has no protobuf message to hold them
}

// GoField is what only the Go declaration of a field says.
type GoField struct {
	Name   string    // in Go
	Number int32     // in its protobuf tag, or 0
	Basic  string    // the built-in type below its pointers, lists, maps and names; empty for a struct
	Values *GoValues // nil unless it holds a named string that has constants

	Pointer   bool // so that a zero can be told from no value
	OmitEmpty bool // JSON leaves out its zero, unless it is a struct
	OmitZero  bool // JSON leaves out its zero
	Hidden    bool // JSON leaves it out
	Irregular bool // it is an array or has the option "string", of which controller-gen takes no notice

	// What the markers on the field, and on its named types, state. Type.Keywords has only what takes effect.
	StatesOptional, StatesRequired bool
	ListType                       string
	ListKeys                       []string
	Unknown                        string // the name of a kubebuilder marker that controller-gen passes over
}

// GoValues is the constants of a named string, whether or not it is marked as an enum.
type GoValues struct {
	Type       string // its full name
	All        []Value
	Deprecated []Value
}

// Constants returns the strings that are declared for the field's type.
func (f *GoField) Constants() []Value {
	if f.Values == nil {
		return nil
	}
	return f.Values.All
}

// Keywords that only Go sets.
const (
	// Unmarshaler is present on a type that decodes or encodes itself, though its declaration still seems to tell how.
	Unmarshaler Keyword = "custom JSON encoding"

	// These hold what a kind's +k8s:prerelease-lifecycle-gen markers declare or imply.
	DeprecatedIn Keyword = "deprecation release"
	RemovedIn    Keyword = "removal release"
	ReplacedBy   Keyword = "replacement"
)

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

// IsCustom reports whether the type is a Go struct that was read as controller-gen reads it.
func (t *Type) IsCustom() bool { return t != nil && t.Go != nil && t.Go.Custom }
