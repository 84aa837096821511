package openapi

import (
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// draft is a type and those of its keywords that can be judged only once all are read.
type draft struct {
	*schema.Type
	in                         *origin
	required                   *document.Node
	anyOf, oneOf               *document.Node
	discriminator              *document.Node
	exclusiveMin, exclusiveMax bool
	nullInType, nullInEnum     bool
	typed, enumerated          bool
	intOrString, unique        bool
	contradicts                bool // its const is not in its enum
	open                       bool // additionalProperties is stated
}

// readType reads a schema of any dialect.
func (b *builder) readType(in *origin, n *document.Node) *schema.Type {
	t := &schema.Type{Pos: in.pos(n)}
	if b.api.Family == schema.REST {
		t.Written = b.writtenAt(in, n)
	}
	if n.Kind == document.Bool {
		if !n.True() {
			t.Kinds = schema.Nothing
		}
		return t
	}
	if !b.expect(in, n, document.Map) {
		return t
	}
	n = b.withoutUnenforced(n)
	d := draft{Type: t, in: b.scopeOf(in, n)}
	for i := range n.Items {
		if item := &n.Items[i]; !b.readStructure(&d, item) {
			b.readKeyword(&d, item)
		}
	}
	if b.api.Family == schema.REST {
		b.readDynamicAnchors(&d, n)
	}
	b.normalize(&d, n)
	if b.api.Family == schema.CRDs {
		d.normalizeCustom(n.Get("type").String())
	}
	return t
}

// readStructure reads the keywords that hold other schemas, and reports whether n was one.
func (b *builder) readStructure(d *draft, n *document.Node) bool {
	switch keyword := schema.Keyword(n.Key); keyword {
	case "$ref":
		if d.Ref = b.typeName(d.in, n); n.Text == "" {
			b.fail(d.in.pos(n).Errorf("$ref must be a string that is not empty"))
		}
	case "$dynamicRef":
		d.addPart(schema.Also, "", &schema.Type{Ref: b.typeName(d.in, n), Pos: d.Pos})
		d.Keywords.Set(keyword, n.Value()) // unlike a $ref, it may lead elsewhere
	case "properties":
		b.readFields(d, n)
	case "items":
		if n.Kind == document.List {
			b.readParts(d, schema.PrefixItems, n)
		} else {
			d.Items = b.constraining(d.in, n)
		}
	case "additionalItems":
		d.addPart(schema.UnevaluatedItems, "", b.constraining(d.in, n))
	case "additionalProperties":
		if d.open = true; n.Kind == document.Bool && !n.True() {
			d.Keywords.Set(schema.Closed, schema.False)
		} else if d.Values = b.readType(d.in, n); isBlank(d.Values) && !b.api.Prunes {
			d.Values = nil // only a CRD drops the keys that it does not declare
		}
	case "anyOf":
		d.anyOf = n
	case "oneOf":
		d.oneOf = n
	case "discriminator":
		d.discriminator = n
	case schema.Also, schema.PrefixItems:
		if b.expect(d.in, n, document.List) {
			b.readParts(d, keyword, n)
		}
	case schema.PatternProperties, schema.DependentSchemas:
		if b.expect(d.in, n, document.Map) {
			b.readParts(d, keyword, n)
		}
	case schema.Not, schema.If, schema.Contains:
		d.addPart(keyword, "", b.readType(d.in, n))
	case schema.Then, schema.Else, schema.PropertyNames, schema.ContentSchema, schema.UnevaluatedItems, schema.UnevaluatedProperties:
		d.addPart(keyword, "", b.constraining(d.in, n))
	default:
		return false
	}
	return true
}

// constraining reads a schema, and returns nil for one that allows everything.
func (b *builder) constraining(in *origin, n *document.Node) *schema.Type {
	if t := b.readType(in, n); !isBlank(t) {
		return t
	}
	return nil
}

func (d *draft) addPart(keyword schema.Keyword, name string, t *schema.Type) {
	if t != nil {
		d.Parts = append(d.Parts, schema.Subschema{Keyword: keyword, Name: name, Type: t})
	}
}

func (b *builder) readParts(d *draft, keyword schema.Keyword, n *document.Node) {
	for i := range n.Items {
		name := n.Items[i].Key
		if n.Kind == document.List {
			name = strconv.Itoa(i)
		}
		d.addPart(keyword, name, b.readType(d.in, &n.Items[i]))
	}
}

func (b *builder) readFields(d *draft, n *document.Node) {
	if !b.expect(d.in, n, document.Map) {
		return
	}
	d.Fields = slices.Grow(d.Fields, n.Len())
	for property := range n.Each {
		// A property may be called $ref. With a string, it is a file's way to share a set of properties.
		if property.Key == "$ref" && property.Kind == document.String {
			d.addPart(schema.Also, "", &schema.Type{Ref: b.propertiesName(d.in, property), Pos: d.in.pos(property)})
			continue
		}
		f := &schema.Field{Name: property.Key, Type: b.readType(d.in, property)}
		// A whole schema that is marked as internal is only hidden from the documentation's index.
		if b.api.Family == schema.REST {
			readLifecycle(&f.Type.Keywords, nil, statedStability(property))
		}
		// JSON Schema's draft 3 said it this way, and people still do.
		if required := property.Get("required"); required.Is(document.Bool) && required.True() {
			f.Presence = schema.Required
		}
		d.Fields = append(d.Fields, f)
	}
}

// normalize gives one form to what the dialects and generators can say in several.
func (b *builder) normalize(d *draft, n *document.Node) {
	d.normalizeRequired()
	d.normalizeKinds()
	if b.api.Family == schema.REST {
		d.normalizeREST(n)
	}
	d.normalizeKeywords(b.api.Family.Generated())
	if d.Ref != "" && (hasStructure(d.Type) || d.anyOf != nil || d.oneOf != nil) {
		d.addPart(schema.Also, "", &schema.Type{Ref: d.Ref, Pos: d.Pos})
		d.Ref = ""
	}
	b.normalizeUnions(d)
	b.schedule(d.Type)
}

func (d *draft) normalizeRequired() {
	if d.required.Len() == 0 {
		return
	}
	var index map[string]*schema.Field
	if d.required.Len() > 16 {
		index = make(map[string]*schema.Field, len(d.Fields))
		for _, f := range d.Fields {
			index[f.Name] = f
		}
	}
	for name := range d.required.Each {
		f := index[name.Text]
		if f == nil {
			f = d.Field(name.Text)
		}
		if f == nil {
			f = &schema.Field{Name: name.Text, Undeclared: true, Type: &schema.Type{Pos: d.in.pos(name)}}
			d.Fields = append(d.Fields, f)
		}
		f.Presence = schema.Required
	}
}

func (d *draft) normalizeKinds() {
	// Strictly, nullable does not lift an enum that lacks null. People mean it to, so only a change counts.
	if d.Nullable && d.enumerated {
		d.Keywords.Set(schema.NullListed, schema.Value(strconv.FormatBool(d.nullInEnum)))
	}
	// Null must pass both the type and the enum.
	if d.typed || d.enumerated {
		d.Nullable = d.Nullable || (d.nullInType || !d.typed) && (d.nullInEnum || !d.enumerated)
	}
	if d.typed && d.Kinds == schema.Any || d.enumerated && d.nullInEnum && len(d.Enum) == 0 || d.contradicts {
		d.Kinds = schema.Nothing
	}
	if d.Kinds == schema.Any {
		for _, value := range d.Enum {
			d.Kinds |= value.Value.Kinds()
		}
	}
	if d.Kinds == schema.Boolean && len(d.Enum) == 2 {
		d.Enum = nil
	}
	if d.intOrString {
		d.Kinds = schema.Integer | schema.String
	}
}

func (d *draft) normalizeKeywords(generated bool) {
	// With additionalProperties, no property is left unevaluated.
	if d.open {
		d.Parts = slices.DeleteFunc(d.Parts, func(p schema.Subschema) bool { return p.Keyword == schema.UnevaluatedProperties })
	}
	d.Keywords.Flag(schema.UniqueItems, d.unique && d.Kinds.Overlaps(schema.Array))
	if len(d.Keywords) == 0 {
		return
	}
	ks := &d.Keywords
	if generated && ks.Get(schema.Default).IsGoZero() {
		ks.Set(schema.Default, "")
	}
	if d.exclusiveMin {
		ks.Set(schema.ExclusiveMinimum, ks.Get(schema.Minimum))
		ks.Set(schema.Minimum, "")
	}
	if d.exclusiveMax {
		ks.Set(schema.ExclusiveMaximum, ks.Get(schema.Maximum))
		ks.Set(schema.Maximum, "")
	}
	// With no type stated, as beside a $ref, it may be a list. Kubernetes names no list types.
	mayBe := d.Kinds.Allowed()
	if generated && d.Kinds == schema.Any {
		mayBe = schema.Object
	}
	ks.NormalizeMerging(mayBe)
}

func hasStructure(t *schema.Type) bool {
	return len(t.Fields) > 0 || t.Items != nil || t.Values != nil || len(t.Variants) > 0 || len(t.Parts) > 0
}

// isAnnotation reports whether t says nothing about shape, though it may bound or describe one.
func isAnnotation(t *schema.Type) bool {
	return t.Ref == "" && !hasStructure(t) && len(t.Enum) == 0 && t.Kinds != schema.Nothing
}

// isBare reports whether t states at most its kinds.
func isBare(t *schema.Type) bool {
	return t.Ref == "" && !hasStructure(t) && len(t.Enum) == 0 && len(t.Keywords) == 0 && len(t.Rules) == 0
}

func isBlank(t *schema.Type) bool { return t.Kinds == schema.Any && isBare(t) }
