package gotypes

import (
	"slices"
	"strings"
	"unicode"

	"github.com/apidelta/apidelta/schema"
)

// This file gives a field the type that encoding/json reads and writes for it.

// jsonTag is what a field's json tag says.
type jsonTag struct {
	jsonName            string
	hidden              bool
	omitEmpty, omitZero bool
	quoted              bool // by the option "string"
	saysInline          bool
}

func readJSONTag(text string) jsonTag {
	if text == "-" {
		return jsonTag{hidden: true}
	}
	var tag jsonTag
	name, options, _ := strings.Cut(text, ",")
	isRefused := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	}
	if !strings.ContainsFunc(name, isRefused) {
		tag.jsonName = name
	}
	for option := range strings.SplitSeq(options, ",") {
		switch option {
		case "omitempty":
			tag.omitEmpty = true
		case "omitzero":
			tag.omitZero = true
		case "string":
			tag.quoted = true
		case "inline":
			tag.saysInline = true
		}
	}
	return tag
}

// field returns the model of a field of parent.
func (b *builder) field(parent *schema.Type, m member) *schema.Field {
	u := m.in.unwrap(m.expr, definition.encodesItself)
	f := &schema.Field{Name: m.name(), Type: b.typeOf(u, m.Pos)}
	isQuoted := m.quoted && len(u.holders) == 0 && quote(f.Type)
	f.Type.Description = m.Comment.Description()
	if b.isCustom(m.in) {
		m.completeCustom(f, parent, u)
	} else {
		f.Presence = m.Comment.Presence()
		m.Comment.Constrain(f.Type)
		f.Type.Keywords.NormalizeMerging(f.Type.Kinds)
		m.in.complete(f, m.Field, m.Comment, u)
	}
	f.Inline = f.Inline && m.in.lookup(m.expr.element()).Decl == nil // only a struct is inlined
	f.Go.Irregular = isQuoted || slices.ContainsFunc(u.holders, func(h holder) bool { return h.length != "" })
	return f
}

// literals has the text of each scalar that can stand inside a string, as a map's key or by the option "string".
var literals = map[schema.Kinds]string{
	schema.Boolean: `^(true|false)$`,
	schema.Integer: `^-?[0-9]+$`,
	schema.Number:  `^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$`,
	schema.String:  `^".*"$`,
}

// quote puts a scalar inside a string, and reports whether t is one.
func quote(t *schema.Type) bool {
	pattern, ok := literals[t.Kinds]
	if !ok || t.Keywords.Get(schema.Format) == `"byte"` {
		return false
	}
	t.Kinds, t.Keywords = schema.String, nil
	t.Keywords.Set(schema.Pattern, schema.Quote(pattern))
	return true
}

func (b *builder) typeOf(u unwrapped, pos schema.Position) *schema.Type {
	t := u.wrap(b.leaf(u, pos))
	for depth, h := range u.holders {
		at := below(t, depth)
		if length, ok := schema.NumberOf(h.length); ok {
			at.Keywords.Set(schema.MaxItems, length) // further items are dropped
		}
		if h.form == mapping && basics[h.in.unwrap(h.key, definition.encodesItself).basic()].kinds == schema.Integer {
			keys := &schema.Type{Kinds: schema.Integer, Pos: pos}
			quote(keys)
			at.Parts = append(at.Parts, schema.Subschema{Keyword: schema.PropertyNames, Type: keys})
		}
	}
	for _, l := range u.layers {
		if l.in.methods[l.Name]&ownJSON != 0 {
			below(t, l.depth).Keywords.Flag(schema.Unmarshaler, true)
		}
	}
	return t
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
		t.Kinds, t.Go = schema.Object, b.goStruct(u.in)
		fields, known := b.unnamed[u.leaf]
		t.Fields = fields
		if !known {
			b.unnamed[u.leaf] = nil // which ends the descent into a struct that holds itself
			b.addFields(t, u.in, u.leaf.fields)
			b.unnamed[u.leaf] = t.Fields
		}
		return t
	}
	t.Ref = u.in.reference(u.leaf)
	if scalar := encodedScalar(t.Ref); scalar != nil {
		b.api.Types[t.Ref] = scalar
		return t
	}
	d := u.in.lookup(u.leaf)
	if d.Decl == nil || b.Described != nil && b.Described.Types[t.Ref] != nil {
		return t
	}
	switch from := d.encoding().promoted; {
	case d.isText():
		return &schema.Type{Kinds: schema.String, Pos: pos}
	case from.expr != nil:
		return b.typeOf(from.in.unwrap(from.expr, definition.encodesItself), pos)
	case d.namesStruct():
		b.declare(d)
	}
	return t
}
