package gotypes

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// This file gives the protobuf reader a struct's fields as go-to-protobuf sees them.

// isMessage reports whether a named list or map becomes a message of its own, so that it can be left out.
func isMessage(d definition) bool {
	return d.expr.held != nil && d.allMarkers().has("protobuf.nullable")
}

// HasOwnEncoding reports whether a struct's message is not made from its fields, as that of Time is not.
func (d *Decl) HasOwnEncoding() bool {
	isNumbered := slices.ContainsFunc(d.Fields(), func(f *Field) bool { return f.Number != 0 })
	return len(d.Fields()) > 0 && !isNumbered ||
		d.allMarkers().has("protobuf.as", "protobuf.embed", "protobuf.options.marshal")
}

// Complete gives a field of a generated message what only Go knows: its JSON name, whether it is
// required, and what its named types allow. The comment is the one from which the field was described.
func (p *Package) Complete(f *schema.Field, declared *Field, comment Comment) {
	f.Name = cmp.Or(declared.jsonName, f.Name)
	if !declared.InJSON() {
		f.Name = f.ProtoName + " (not in JSON)"
	}
	p.complete(f, declared, comment, p.unwrap(declared.expr, isMessage))
}

// IsPlainly reports whether a field's type is spelled as a protobuf type is, with the same built-in
// type or local struct. Most are, which spares working out their WireType.
func (p *Package) IsPlainly(declared *Field, t *schema.Type) bool {
	e := declared.expr
	if e.form == list && t.Items != nil {
		e, t = e.held, t.Items
	}
	if e.form == pointer {
		e = e.held
	}
	if e.form != named || e.importPath != "" || t.Items != nil || t.Values != nil {
		return false
	}
	if t.Ref == "" {
		return t.Scalar == basics[e.name].scalar
	}
	pkg, name := schema.SplitName(t.Ref)
	return pkg == p.Name && name == e.name && p.Struct(name) != nil
}

// WireType returns the type that a field has in protobuf, with nothing that comments say.
// A name that is not at hand is taken for a message.
func (p *Package) WireType(declared *Field) *schema.Type {
	u := p.unwrap(declared.expr, isMessage)
	t := &schema.Type{Pos: declared.Pos}
	if b, ok := basics[u.basic()]; ok {
		t.Kinds, t.Scalar = b.kinds, b.scalar
	} else {
		t.Ref = u.in.reference(u.leaf)
	}
	t = u.wrap(t)
	if t.Values != nil {
		t.Scalar = cmp.Or(basics[u.holders[0].in.unwrap(u.holders[0].key, isMessage).basic()].scalar, "string")
	}
	return t
}

// wrap puts the type of the values into the field's lists and maps.
func (u unwrapped) wrap(t *schema.Type) *schema.Type {
	for i := len(u.holders) - 1; i >= 0; i-- {
		if u.holders[i].form == list {
			t = &schema.Type{Kinds: schema.Array, Items: t, Pos: t.Pos}
		} else {
			t = &schema.Type{Kinds: schema.Object, Values: t, Pos: t.Pos}
		}
	}
	return t
}
