package schema

import "maps"

// GoStruct is what only the Go declaration of an object says.
type GoStruct struct {
	Vendored   string      // the import path of its package, if that is a copy of another project's
	Tombstones []Tombstone // of a struct that has no protobuf message to hold them
}

// GoField is what only the Go declaration of a field says.
type GoField struct {
	Name      string  // in Go
	Basic     string  // the built-in type below its pointers, lists, maps and names; empty for a struct
	Constants []Value // the strings that are declared with that type's name, whether or not it is an enum
	Pos       Position

	Pointer        bool // so that a zero can be told from no value
	Tagged         bool // a JSON tag names it
	OmitEmpty      bool // a zero is not written
	StatesPresence bool // by +optional, +required or the like
	StatesListType bool // on the field or on its named type
}

// Ungenerated is what running the generator again would change in a generated API.
type Ungenerated struct {
	Types        map[string]*Type // those that differ or are new, as Go declares them
	DeletedKinds []string         // the entries of API.Resources that have no Go struct
}

// Regenerated returns the API as its Go sources have it, which is the API itself unless it is stale.
func (a *API) Regenerated() *API {
	if a.Ungenerated == nil {
		return a
	}
	fresh := *a
	fresh.Types, fresh.Resources = maps.Clone(a.Types), maps.Clone(a.Resources)
	maps.Copy(fresh.Types, a.Ungenerated.Types)
	for _, name := range a.Ungenerated.DeletedKinds {
		delete(fresh.Types, name)
		delete(fresh.Resources, name)
	}
	return &fresh
}

// Keywords that only Kubernetes' validation markers set.
const (
	MaxBytes Keyword = "maxBytes" // as MaxLength, and stricter beyond ASCII

	// Each of these is a set of restrictions, so that one which gains an item allows less.
	Update        Keyword = "k8s:update" // the ways in which a stored value must not change
	NotEqual      Keyword = "k8s:neq"
	NeedsSibling  Keyword = "k8s:dependentRequired"
	BarsSibling   Keyword = "k8s:dependentForbidden"
	UnionRequires Keyword = "k8s:union" // what the union that a field belongs to asks of its members
)

// Keywords of the subschemas that markers wrap. Each holds only what is said under its Name.
const (
	IfEnabled  Keyword = "ifEnabled"  // while a feature gate is on
	IfDisabled Keyword = "ifDisabled" // while it is off
	IfMode     Keyword = "ifMode"     // while a sibling has one value; in a mode with no subschema, the field is forbidden
	Subfield   Keyword = "subfield"   // of one field of the value
	Item       Keyword = "item"       // of the list's item with these keys
	EachKey    Keyword = "eachKey"    // of the map's keys
)
