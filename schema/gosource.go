package schema

import (
	"cmp"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
)

// GoStruct is what only the Go declaration of an object says.
type GoStruct struct {
	Vendored   string      // the import path of its package, if that is a copy of another project's
	Described  bool        // another surface has it too, and tells of its changes
	Custom     bool        // it was read as controller-gen reads it, so its markers are its validation
	TypeMeta   bool        // it also has apiVersion and kind, which its Fields leave out
	Tombstones []Tombstone // of a struct that has no protobuf message to hold them
}

// GoField is what only the Go declaration of a field says.
type GoField struct {
	Name   string    // in Go
	Number int32     // in its protobuf tag, or 0
	Basic  string    // the built-in type below its pointers, lists, maps and names; empty for a struct
	Named  string    // the name of the scalar, list or map type that importers must use for it, if it has one
	Values *GoValues // nil unless it holds a named string that has constants

	Pointer   bool // so that a zero can be told from no value
	OmitEmpty bool // JSON leaves out its zero, unless it is a struct
	OmitZero  bool // JSON leaves out its zero
	Hidden    bool // JSON leaves it out
	Irregular bool // it is an array or has the option "string", of which controller-gen takes no notice

	// What the markers on the field, and on its named types, state. Type.Keywords has only what takes effect.
	StatesOptional, StatesRequired bool
	StatesDefault                  bool // if only its zero
	ListType                       string
	ListKeys                       Value
	Unknown                        string // the name of a kubebuilder marker that controller-gen passes over
}

// GoValues is the constants of a named string, whether or not it is marked as an enum.
type GoValues struct {
	Type       string // its full name
	All        []Value
	Deprecated []Value
	Names      map[string]Value // of the exported constants
}

// Equal reports whether two types have the same constants. Either may be nil.
func (v *GoValues) Equal(other *GoValues) bool {
	if v == nil || other == nil {
		return v == other
	}
	return slices.Equal(v.All, other.All) && slices.Equal(v.Deprecated, other.Deprecated) && maps.Equal(v.Names, other.Names)
}

// SendsZero reports whether a Go client can send a scalar's zero, such as false.
func (f *GoField) SendsZero() bool { return f.Pointer || !f.OmitEmpty && !f.OmitZero }

// IsGoStruct reports whether a field that was read from Go is known to be one struct, or a pointer to one.
func (a *API) IsGoStruct(f *Field) bool {
	t := f.Type
	if f.Go.Basic != "" || f.Go.Named != "" || t.Items != nil || t.Values != nil {
		return false
	}
	_, isCommon := zeroEncodings[ShortName(t.Ref)]
	return a.Numbered || isCommon || t.Go != nil || a.Types[t.Ref] != nil
}

// zeroEncodings has what the zeros of the structs that APIs most often borrow are in JSON.
var zeroEncodings = map[string]Value{
	"Time": Null, "MicroTime": Null, "RawExtension": Null, "JSON": Null,
	"Duration": `"0s"`, "Quantity": `"0"`, "IntOrString": "0",
	"LabelSelector": "{}", "LocalObjectReference": "{}", "ObjectReference": "{}", "ResourceRequirements": "{}",
}

// WrittenUnset returns what encoding/json writes for a field that a Go client does not set, or the
// empty Value if it leaves the field out. A type that is not at hand is taken for a string.
func (a *API) WrittenUnset(f *Field) Value {
	t := f.Type
	switch {
	case f.Go.OmitZero:
		return ""
	case !f.Go.Pointer && a.IsGoStruct(f): // omitempty has no effect on it
		return cmp.Or(zeroEncodings[ShortName(t.Ref)], "{}")
	case f.Go.OmitEmpty:
		return ""
	case f.Go.Pointer || t.Items != nil || t.Values != nil || f.Go.Basic == "bytes" || f.Go.Basic == "any":
		return Null
	case t.Kinds == Boolean:
		return False
	case t.Kinds == Integer || t.Kinds == Number:
		return "0"
	}
	return `""`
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

// EmbedsUnknown reports whether a struct embeds one whose fields it does not list. On the Go
// surface that is one which is not at hand.
func (t *Type) EmbedsUnknown() bool {
	return slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.Inline })
}

// HasUnknownFields reports whether a resolved type may have fields that it does not list.
func (t *Type) HasUnknownFields() bool {
	return t.Ref != "" || t.Go != nil && (t.Go.TypeMeta || t.EmbedsUnknown() || t.Keywords.Has(Unmarshaler))
}

// IsAllCustom reports whether the API is Go, and all of its structs were read as controller-gen reads them.
func (a *API) IsAllCustom() bool {
	return a.Family == GoTypes && !sets.Any(a.Types, func(_ string, t *Type) bool { return t.Kinds == Object && !t.IsCustom() })
}

// IsCustom reports whether the type is a Go struct that was read as controller-gen reads it.
func (t *Type) IsCustom() bool { return t != nil && t.Go != nil && t.Go.Custom }
