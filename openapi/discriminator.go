package openapi

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// tagKeys are the extensions with which a schema states the tag that selects it.
var tagKeys = []string{"x-ms-discriminator-value", "x-discriminator-value"}

// tagOf returns the tag that selects a definition which no mapping names.
func (b *builder) tagOf(name string) string {
	_, definitions := b.definitions()
	definition := b.child(definitions, name)
	for _, key := range tagKeys {
		if tag := definition.Get(key); tag != nil {
			return tag.Text
		}
	}
	return name
}

// readDiscriminator keeps which tag selects which type, whether that is stated or implied.
func (b *builder) readDiscriminator(d *draft, alternatives []*schema.Type) {
	property := d.discriminator
	if property.Kind == document.Map {
		property = property.Get("propertyName")
	}
	d.Keywords.Set(schema.Discriminator, property.Value())
	mapped := map[string]bool{}
	for entry := range d.discriminator.Get("mapping").Each {
		mapped[b.readMapping(d, entry.Key, *entry)] = true
	}
	if fallback := d.discriminator.Get("defaultMapping"); fallback != nil {
		b.readMapping(d, schema.OtherTags, *fallback)
	}
	for _, variant := range alternatives {
		if variant.Ref != "" && !mapped[variant.Ref] && !strings.Contains(variant.Ref, "#") {
			d.addPart(schema.Mapping, b.tagOf(variant.Ref), &schema.Type{Ref: variant.Ref, Pos: variant.Pos})
		}
	}
}

// readMapping adds the type that a tag selects, and returns its name.
func (b *builder) readMapping(d *draft, tag string, ref document.Node) string {
	if !strings.ContainsAny(ref.Text, "/#") && b.child(b.root.doc.Get("components", "schemas"), ref.Text) != nil {
		ref.Text = "#/components/schemas/" + ref.Text
	}
	// Validators never follow a mapping, so published documents have stale ones.
	if _, err := b.locate(d.in, ref.Text); err != nil {
		return ""
	}
	name := b.typeName(d.in, &ref)
	d.addPart(schema.Mapping, tag, &schema.Type{Ref: name, Pos: d.in.pos(&ref)})
	return name
}

// inheritsDiscriminator reports whether the tag of an allOf's part also picks a type wherever the whole is used.
// That of a named base does not, where the whole is one of the subtypes to pick from.
func inheritsDiscriminator(whole, part *schema.Type) bool {
	return part.Name == "" || len(part.Variants) > 0 && (whole.Name == "" || !offers(part, whole.Name))
}

func offers(union *schema.Type, name string) bool {
	return slices.ContainsFunc(union.Variants, func(variant *schema.Type) bool { return variant.Ref == name })
}

// absorbMapping lets a mapping go where its discriminator does.
func absorbMapping(whole, part *schema.Type) {
	if !part.Keywords.Has(schema.Discriminator) || !inheritsDiscriminator(whole, part) {
		return
	}
	taken := map[string]bool{}
	for _, own := range whole.Parts {
		if own.Keyword == schema.Mapping {
			taken[own.Name] = true
		}
	}
	for _, sub := range part.Parts {
		// A named union also leads to whatever else extends it, which is nothing to this type.
		if sub.Keyword == schema.Mapping && !taken[sub.Name] && (part.Name == "" || offers(part, sub.Type.Ref)) {
			whole.Parts = append(whole.Parts, sub)
		}
	}
}

// linkSubtype lets each ancestor with a discriminator reach a type that extends it.
func (m *merger) linkSubtype(t *schema.Type, parent string) {
	if t.Name == "" {
		return
	}
	ancestors, seen := []string{parent}, map[string]bool{parent: true}
	for i := 0; i < len(ancestors); i++ {
		ancestor := m.api.Types[ancestors[i]]
		if ancestor == nil || ancestor == t {
			continue
		}
		if ancestor.Keywords.Has(schema.Discriminator) {
			m.mapTo(ancestor, t)
		}
		for _, base := range ancestor.Bases {
			if !seen[base] {
				seen[base] = true
				ancestors = append(ancestors, base)
			}
		}
	}
}

// mapTo adds a subtype to the mapping of its ancestor, unless that leads to it already.
func (m *merger) mapTo(ancestor, t *schema.Type) {
	linked := m.subtypes[ancestor]
	if linked == nil {
		linked = map[string]bool{}
		for _, part := range ancestor.Parts {
			linked[part.Type.Ref] = true
		}
		m.subtypes[ancestor] = linked
	}
	if !linked[t.Name] {
		linked[t.Name] = true
		ancestor.Parts = append(ancestor.Parts, schema.Subschema{
			Keyword: schema.Mapping, Name: m.tagOf(t.Name), Type: &schema.Type{Ref: t.Name, Pos: t.Pos},
		})
	}
}
