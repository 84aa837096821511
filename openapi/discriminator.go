package openapi

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// tagKeys are the extensions with which a schema states the tag that selects it.
var tagKeys = []string{"x-ms-discriminator-value", "x-discriminator-value"}

// definitionPointers lead to the schemas that have names of their own, in any file.
var definitionPointers = []string{"/components/schemas/", "/definitions/"}

// tagOf returns the tag that selects a definition which no mapping names. A schema without a name has none.
func (b *builder) tagOf(name string) string {
	_, definitions := b.definitions()
	definition := b.child(definitions, name)
	if to, isFragment := b.fragments[name]; isFragment {
		section, own := path.Split(to.pointer)
		if to.pointer == "" {
			own = strings.TrimSuffix(path.Base(to.in.name), path.Ext(to.in.name)) // as bundlers name a whole file
		} else if section != "/" && !slices.Contains(definitionPointers, section) {
			return ""
		}
		definition, name = to.node, own
	}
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
		if tag := b.tagOf(variant.Ref); tag != "" && !mapped[variant.Ref] {
			d.addPart(schema.Mapping, tag, &schema.Type{Ref: variant.Ref, Pos: variant.Pos})
		}
	}
	if len(alternatives) == 0 && d.in.file != b.root {
		b.readSubtypesIn(d.in.file)
	}
}

// readSubtypesIn reads the definitions of another file that extend one with a discriminator. Nothing need refer to them.
func (b *builder) readSubtypesIn(file *origin) {
	if b.searched[file] {
		return
	}
	b.searched[file] = true
	var tagged []*document.Node
	heirs := map[*document.Node][]target{}
	for _, section := range definitionPointers {
		for definition := range b.within(file, strings.TrimSuffix(section, "/")).node.Each {
			if definition.Get("discriminator") != nil {
				tagged = append(tagged, definition)
			}
			for part := range definition.Get("allOf").Each {
				if ref := part.Get("$ref"); ref != nil && strings.HasPrefix(ref.Text, "#") {
					base, _ := b.locate(file, ref.Text) // one that leads nowhere matters only once it is read
					heirs[base.node] = append(heirs[base.node], target{in: file, node: definition, pointer: section + definition.Key})
				}
			}
		}
	}
	for i := 0; i < len(tagged); i++ {
		for _, heir := range heirs[tagged[i]] {
			b.nameOf(heir)
			tagged = append(tagged, heir.node)
		}
		delete(heirs, tagged[i])
	}
}

// readMapping adds the type that a tag selects, and returns its name.
func (b *builder) readMapping(d *draft, tag string, ref document.Node) string {
	in := d.in
	for _, file := range []*origin{b.root, d.in.file} {
		if !strings.ContainsAny(ref.Text, "/#") && b.child(file.doc.Get("components", "schemas"), ref.Text) != nil {
			in, ref.Text = file, "#/components/schemas/"+ref.Text
		}
	}
	// Validators never follow a mapping, so published documents have stale ones.
	if _, err := b.locate(in, ref.Text); err != nil {
		return ""
	}
	name := b.typeName(in, &ref)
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
		// Another name for a union is none of its alternatives.
		if ancestor.Keywords.Has(schema.Discriminator) && (t.Ref == "" || len(ancestor.Variants) == 0) {
			m.mapTo(ancestor, t)
		}
		for _, base := range ancestor.Parents() {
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
			Keyword: schema.Mapping, Name: cmp.Or(m.tagOf(t.Name), t.Name), Type: &schema.Type{Ref: t.Name, Pos: t.Pos},
		})
	}
}
