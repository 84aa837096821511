package gotypes

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Decl is the declaration of a named type.
type Decl struct {
	Name       string
	Comment    Comment
	Tombstones []schema.Tombstone
	Pos        schema.Position

	detached Comment // the markers that stand a line apart, to keep them out of Go's documentation
	isAlias  bool
	params   []string // of a generic type
	expr     *expr
}

// Field is a field of a struct.
type Field struct {
	Name      string // in Go
	ProtoName string // as its tag says, if it does
	Number    int32  // as its tag says, or 0
	Comment   Comment
	Pos       schema.Position

	detached Comment // the markers that stand a line apart, which only controller-gen reads
	source   string
	tag      reflect.StructTag
	embedded bool
	expr     *expr
	jsonTag
}

// expr is a type as it is written.
type expr struct {
	form       form
	name       string
	importPath string // empty for a name of the same package, or a built-in one
	key, held  *expr
	length     string // of an array, as it is written
	fields     []*Field
	args       []*expr  // of a generic type
	scope      *Package // in which a type argument's name is looked up, wherever it is used
}

type form uint8

const (
	named form = iota
	pointer
	list
	mapping
	structure
)

// element returns the type below pointers, lists and maps.
func (e *expr) element() *expr {
	for e.held != nil {
		e = e.held
	}
	return e
}

func (d *Decl) isStruct() bool { return d.expr.form == structure }

// Fields returns a struct's exported and embedded fields.
func (d *Decl) Fields() []*Field { return d.expr.fields }

func (d *Decl) embeds(name string) bool {
	return slices.ContainsFunc(d.Fields(), func(f *Field) bool {
		return f.Name == name && f.expr.element().name == name
	})
}

// HasTypeMeta reports whether the struct's objects state their own apiVersion and kind.
func (d *Decl) HasTypeMeta() bool { return d.embeds("TypeMeta") }

// allMarkers returns both comments in which generators look for a type's markers.
func (d *Decl) allMarkers() Comment { return slices.Concat(d.detached, d.Comment) }

// allMarkers returns both comments in which controller-gen looks for a field's markers.
func (f *Field) allMarkers() Comment { return slices.Concat(f.detached, f.Comment) }

// InJSON reports whether encoding/json writes the field.
func (f *Field) InJSON() bool { return !f.hidden }

func (f *Field) hasJSONName() bool { return f.jsonName != "" }

// isInline reports whether the field's own fields stand in its parent, if it is a struct.
func (f *Field) isInline() bool { return f.embedded && f.InJSON() && !f.hasJSONName() }

// OnWire reports whether go-to-protobuf makes a protobuf field of it.
func (f *Field) OnWire() bool {
	return f.Number != 0 || f.hasJSONName() && f.tag.Get("protobuf") != "-"
}

// WireName returns the name that go-to-protobuf gives the field.
func (f *Field) WireName() string {
	name := cmp.Or(f.ProtoName, f.jsonName, f.Name)
	return strings.ToLower(name[:1]) + name[1:]
}

// presence returns what the JSON tag implies, for a field whose markers do not say.
func (f *Field) presence() schema.Presence {
	if f.omitEmpty || f.omitZero || !f.hasJSONName() {
		return schema.Optional
	}
	return schema.Required
}
