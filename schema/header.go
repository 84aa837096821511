package schema

import "math/big"

// This file adds the fields that a Kubernetes server knows of a resource, whatever its CRD says.

// What the server demands of every object's name.
const (
	maxNameLength = 253
	namePattern   = `^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
)

// ImplyEmbeddedFields adds what a resource has that is embedded in another.
func (t *Type) ImplyEmbeddedFields() {
	implyObjectFields(t)
	t.Field("apiVersion").Presence = Required
	t.Field("kind").Presence = Required
}

// ImplyRootFields adds what every stored object has. No request is without them, so `required` says nothing.
func (t *Type) ImplyRootFields() {
	implyObjectFields(t)
	metadata := t.Field("metadata").Type
	for _, f := range []*Field{t.Field("apiVersion"), t.Field("kind"), t.Field("metadata")} {
		f.Presence = Optional
	}
	name := metadata.Field("name").Type
	longest := big.NewRat(maxNameLength, 1)
	if declared := name.Keywords.Get(MaxLength).Rat(); declared == nil || declared.Cmp(longest) > 0 {
		name.Keywords.Set(MaxLength, RatValue(longest))
	}
	subdomain := &Type{Kinds: String, Pos: name.Pos}
	subdomain.Keywords.Set(Pattern, Quote(namePattern))
	name.Parts = append(name.Parts, Subschema{Keyword: Also, Type: subdomain})
}

// implyObjectFields adds the fields that the server keeps in a resource, whether or not its schema declares them.
func implyObjectFields(object *Type) {
	implyField(object, "apiVersion", String)
	implyField(object, "kind", String)
	metadata := implyField(object, "metadata", Object)
	metadata.Keywords.Flag(PreserveUnknown, true)
	implyField(metadata, "name", String)
	implyField(metadata, "generateName", String)
}

func implyField(object *Type, name string, kinds Kinds) *Type {
	f := object.Field(name)
	if f == nil {
		f = &Field{Name: name, Type: &Type{Pos: object.Pos}}
		object.Fields = append(object.Fields, f)
	}
	f.Undeclared = false
	if f.Type.Kinds == Any {
		f.Type.Kinds = kinds
	}
	return f.Type
}
