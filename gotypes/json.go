package gotypes

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// This file gives the model of a struct the fields that encoding/json would write.

// addFields gives t the fields that a struct has in JSON. Seen are the structs that t already has.
func (b *builder) addFields(t *schema.Type, in *Package, fields []*Field, seen map[*Decl]bool) {
	var embedded []definition
	for _, declared := range fields {
		if !declared.InJSON() || declared.inline && declared.Name == "TypeMeta" {
			continue
		}
		if d := in.lookup(declared.expr.element()); declared.inline && d.body().Decl != nil {
			embedded = append(embedded, d)
		} else if f := b.field(in, declared); t.Field(f.Name) == nil {
			t.Fields = append(t.Fields, f)
		}
	}
	// They come last, since a struct's own field hides an embedded one of the same name.
	for _, d := range embedded {
		body := d.body()
		if seen[body.Decl] {
			continue
		}
		seen[body.Decl] = true
		first := len(t.Fields)
		b.addFields(t, body.in, body.Fields(), seen)
		t.Go.Tombstones = append(t.Go.Tombstones, body.Tombstones...)
		for _, f := range t.Fields[first:] {
			f.Origin = cmp.Or(f.Origin, b.declareEmbedded(d))
		}
	}
}

func (b *builder) field(in *Package, declared *Field) *schema.Field {
	u := in.unwrap(declared.expr, definition.isOpaque)
	comment := declared.Comment
	f := &schema.Field{
		Name:     cmp.Or(declared.jsonName, declared.Name),
		Presence: comment.kubebuilderPresence(),
		Type:     u.wrap(b.leaf(u, declared.Pos)),
	}
	f.Type.Description = comment.Description()
	comment.Constrain(f.Type)
	f.Type.Keywords.NormalizeMerging(f.Type.Kinds)
	in.complete(f, declared, comment, u)
	for _, l := range slices.Backward(u.layers) {
		l.allMarkers().readKubebuilder(below(f.Type, l.depth))
	}
	comment.readKubebuilder(f.Type)
	return f
}

// leaf returns the type of a field's values.
func (b *builder) leaf(u unwrapped, pos schema.Position) *schema.Type {
	t := &schema.Type{Pos: pos}
	if basic, ok := basics[u.basic()]; ok {
		t.Kinds = basic.kinds
		if basic.format != "" {
			t.Keywords.Set(schema.Format, schema.Quote(basic.format))
		}
		return t
	}
	if u.leaf.form == structure {
		t.Kinds, t.Go = schema.Object, &schema.GoStruct{Vendored: u.in.Vendored()}
		fields, known := b.unnamed[u.leaf]
		t.Fields = fields
		if !known {
			b.unnamed[u.leaf] = nil // which ends the descent into a struct that holds itself
			b.addFields(t, u.in, u.leaf.fields, map[*Decl]bool{})
			b.unnamed[u.leaf] = t.Fields
		}
		return t
	}
	t.Ref = u.in.reference(u.leaf)
	if scalar := encodedScalar(t.Ref); scalar != nil {
		b.api.Types[t.Ref] = scalar
		return t
	}
	if b.Described != nil && b.Described.Types[t.Ref] != nil {
		return t
	}
	if d := u.in.lookup(u.leaf); d.Decl != nil && d.namesStruct() {
		b.declare(d)
	}
	return t
}
