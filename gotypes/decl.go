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
	expr     *expr
}

// Field is a field of a struct.
type Field struct {
	Name      string // in Go
	ProtoName string // as its tag says, if it does
	Number    int32  // as its tag says, or 0
	Comment   Comment
	Pos       schema.Position

	source            string
	tag               reflect.StructTag
	jsonName          string
	inline, omitEmpty bool
	expr              *expr
}

// expr is a type as it is written.
type expr struct {
	form       form
	name       string
	importPath string // empty for a name of the same package, or a built-in one
	key, held  *expr
	fields     []*Field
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

// lifecycleStep is the number of releases from introduced to deprecated, and from there to
// removed, where the markers do not say.
const lifecycleStep = 3

// Introduced returns NN of the release 1.NN that is declared to bring the kind, or 0.
func (d *Decl) Introduced() int { return d.lifecycle("introduced") }

func (d *Decl) lifecycle(step string) int {
	release, _ := d.allMarkers().lookup("k8s:prerelease-lifecycle-gen:" + step)
	return schema.ParseMinor(release)
}

func (d *Decl) removal() int {
	if removed := d.lifecycle("removed"); removed > 0 {
		return removed
	}
	if deprecated := d.lifecycle("deprecated"); deprecated > 0 {
		return deprecated + lifecycleStep
	}
	if introduced := d.Introduced(); introduced > 0 {
		return introduced + 2*lifecycleStep
	}
	return 0
}

// DescribeKind gives a kind the scope and the removal that its markers declare.
func (d *Decl) DescribeKind(r *schema.Resource) {
	r.Removal = d.removal()
	if markers := d.allMarkers(); markers.has("genclient:nonNamespaced") {
		r.Keywords.Set(schema.Scope, schema.Quote("Cluster"))
	} else if markers.has("genclient") {
		r.Keywords.Set(schema.Scope, schema.Quote("Namespaced"))
	}
}

// InJSON reports whether encoding/json writes the field.
func (f *Field) InJSON() bool { return f.jsonName != "-" }

func (f *Field) hasJSONName() bool { return f.jsonName != "" && f.InJSON() }

// OnWire reports whether go-to-protobuf makes a protobuf field of it.
func (f *Field) OnWire() bool {
	return f.Number != 0 || f.hasJSONName() && f.tag.Get("protobuf") != "-"
}

// WireName returns the name that go-to-protobuf gives the field.
func (f *Field) WireName() string {
	name := cmp.Or(f.ProtoName, f.jsonName, f.Name)
	if name == "-" {
		name = f.Name
	}
	return strings.ToLower(name[:1]) + name[1:]
}

// presence returns what the JSON tag implies, for a field whose markers do not say.
func (f *Field) presence() schema.Presence {
	if f.omitEmpty || !f.hasJSONName() {
		return schema.Optional
	}
	return schema.Required
}
