package literal

import (
	"cmp"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Type returns the schema in the form that the prover takes, keyword for keyword. It has no references:
// a type holds the one that it refers to, so types can form cycles. Of finds the schema again.
func (s *Schema) Type() *schema.Type {
	s = s.Target()
	if s.asType != nil {
		return s.asType
	}
	t := &schema.Type{Written: origin{Schema: s}}
	s.asType = t
	for _, setting := range s.Keywords() {
		setKeyword(t, setting)
	}
	unions := map[schema.Keyword]*schema.Type{}
	for _, p := range s.Parts() {
		switch p.Keyword {
		case schema.Properties:
			t.Fields = append(t.Fields, &schema.Field{Name: p.Name, Type: p.Type()})
		case schema.Items:
			t.Items = p.Type()
		case schema.AdditionalProperties:
			if p.Target().Keywords().Has(schema.Never) {
				t.Keywords.Set(schema.Closed, schema.False)
			} else {
				t.Values = p.Type()
			}
		case schema.Reference:
			also(t, p.Type())
		case schema.AnyOf, schema.OneOf:
			if unions[p.Keyword] == nil {
				unions[p.Keyword] = also(t, &schema.Type{})
				unions[p.Keyword].Keywords.Flag(schema.Exclusive, p.Keyword == schema.OneOf)
			}
			unions[p.Keyword].Variants = append(unions[p.Keyword].Variants, p.alternative())
		default:
			t.Parts = append(t.Parts, schema.Subschema{Keyword: p.Keyword, Name: p.Name, Type: p.Type()})
		}
	}
	for _, name := range s.Required() {
		if t.Field(name) == nil {
			t.Fields = append(t.Fields, &schema.Field{Name: name, Undeclared: true, Type: &schema.Type{}})
		}
		t.Field(name).Presence = schema.Required
	}
	return t
}

// alternative returns the type of an alternative. It has a name if it is a reference.
func (p Part) alternative() *schema.Type {
	t := p.Type()
	t.Name = cmp.Or(t.Name, p.Ref())
	return t
}

// also holds a type's values against another too, and returns that.
func also(t, other *schema.Type) *schema.Type {
	t.Parts = append(t.Parts, schema.Subschema{Keyword: schema.Also, Type: other})
	return other
}

// setKeyword gives null a part of its own where a type or an enum lists it, since Nullable would
// spare it every other keyword too.
func setKeyword(t *schema.Type, setting schema.Setting) {
	switch value := setting.Value; setting.Keyword {
	case schema.Never:
		t.Kinds = schema.Nothing
	case schema.Nullable:
		t.Nullable = true
	case schema.TypeKeyword:
		names := texts(value)
		if slices.Contains(names, "null") {
			t = also(t, &schema.Type{Nullable: true})
		}
		for _, name := range names {
			kinds, _ := schema.KindsNamed(name)
			t.Kinds |= kinds
		}
		if t.Kinds == schema.Any {
			t.Kinds = schema.Nothing
		}
	case schema.Const:
		also(t, &schema.Type{Enum: []schema.EnumValue{{Value: value}}})
	case schema.EnumKeyword:
		for _, item := range value.Items() {
			t.Enum = append(t.Enum, schema.EnumValue{Value: item})
		}
	case schema.DependentRequired:
		var needs []string
		for _, name := range slices.Sorted(maps.Keys(value.Members())) {
			for _, needed := range texts(value.Members()[name]) {
				needs = append(needs, schema.Dependent(name, needed))
			}
		}
		t.Keywords.Set(schema.DependentRequired, schema.SetOf(needs))
	case schema.RequiredSet:
	default:
		t.Keywords.Put(setting)
	}
}

// origin is the Written of a type that Type made.
type origin struct {
	schema.Written
	Schema *Schema
}

// Of returns the schema that a type was made from or read from, or nil if there is none.
func (r *Reader) Of(t *schema.Type) *Schema {
	switch written := t.Written.(type) {
	case nil:
		return nil
	case origin:
		return written.Schema
	}
	return r.Read(t.Written)
}
