package openapi

import (
	"cmp"
	"maps"
	"mime"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

const urlEncoded = "application/x-www-form-urlencoded"

// payload reads a schema for the given media types, or else OpenAPI 3's content.
func (b *builder) payload(in *origin, n *document.Node, media []string) *schema.Member {
	m := &schema.Member{Pos: in.pos(n)}
	if shape := n.Get("schema"); shape != nil {
		t := b.readType(in, shape)
		if len(media) == 0 {
			media = []string{"application/json"}
		}
		m.Content = make([]schema.Content, len(media))
		for i, name := range media {
			m.Content[i] = schema.Content{Media: name, Type: t}
		}
		return m
	}
	in, content := b.follow(in, n.Get("content"))
	if !b.expect(in, content, document.Map) {
		return m
	}
	m.Content = make([]schema.Content, content.Len())
	var t *schema.Type
	var last *document.Node
	for i := range m.Content {
		entry := &content.Items[i]
		entryIn, medium := b.follow(in, entry)
		switch shape, item := medium.Get("schema"), medium.Get("itemSchema"); {
		case item != nil:
			t = b.readSequence(entryIn, shape, item)
		case shape == nil:
			t = &schema.Type{Pos: in.pos(entry)}
		case !isOnlyRef(last) || !isOnlyRef(shape) || t.Ref != b.typeName(entryIn, shape.Get("$ref")):
			t = b.readType(entryIn, shape) // or else the media types share the type that they all name
		}
		last = medium.Get("schema")
		m.Content[i] = schema.Content{Media: b.mediaAmong(content, entry.Key), Type: t}
		if b.api.Family == schema.REST {
			b.afterTypes = append(b.afterTypes, func() { b.normalizeContent(&m.Content[i], target{in: entryIn, node: medium}) })
		}
	}
	return m
}

func isOnlyRef(shape *document.Node) bool { return shape.Len() == 1 && shape.Get("$ref") != nil }

// mediaAmong is mediaName, but keeps UTF-8 where the same type is also listed without it.
func (b *builder) mediaAmong(content *document.Node, written string) string {
	name := b.mediaName(written)
	if name != written && strings.Contains(written, ";") && content.Get(name) != nil {
		return name + ";charset=utf-8"
	}
	return name
}

// readSequence reads a stream of items as the list that they make. The schema of the whole may be nil.
func (b *builder) readSequence(in *origin, whole, item *document.Node) *schema.Type {
	list := &schema.Type{Kinds: schema.Array, Items: b.readType(in, item), Pos: in.pos(item)}
	if whole != nil {
		list.Parts = []schema.Subschema{{Keyword: schema.Also, Type: b.readType(in, whole)}}
		b.schedule(list)
	}
	return list
}

// mediaTypes returns what a Swagger operation consumes or produces. The next call overwrites it.
func (b *builder) mediaTypes(op *document.Node, key string) []string {
	b.media = b.media[:0]
	for name := range cmp.Or(op.Get(key), b.root.doc.Get(key)).Each {
		b.media = append(b.media, b.mediaName(name.Text))
	}
	return b.media
}

// mediaName gives a media type one spelling. A document repeats the same few thousands of times.
func (b *builder) mediaName(written string) string {
	name, known := b.mediaNames[written]
	if !known {
		name = spellMedia(written)
		b.mediaNames[written] = name
	}
	return name
}

// spellMedia takes UTF-8 to go without saying.
func spellMedia(name string) string {
	name = strings.ToLower(name)
	if !strings.ContainsAny(name, "; ") {
		return name
	}
	spelled, parameters, err := mime.ParseMediaType(name)
	if err != nil {
		return strings.ReplaceAll(name, " ", "")
	}
	if charset := parameters["charset"]; charset == "utf-8" || charset == "utf8" {
		delete(parameters, "charset")
	}
	for _, key := range slices.Sorted(maps.Keys(parameters)) {
		spelled += ";" + key + "=" + parameters[key]
	}
	return spelled
}

var sequentialMedia = []string{"/jsonl", "/x-ndjson", "json-seq", "/event-stream"}

// normalizeContent adds what a media type says of how a value is written.
func (b *builder) normalizeContent(c *schema.Content, medium target) {
	bare, _, _ := strings.Cut(c.Media, ";")
	switch {
	case bare == urlEncoded || strings.HasPrefix(bare, "multipart/"):
		c.Type = b.encoded(medium.in, c.Type, medium.node)
	case slices.ContainsFunc(sequentialMedia, func(end string) bool { return strings.HasSuffix(bare, end) }):
		// Before itemSchema, documents described one item of a stream in its place.
		if b.kindsOf(c.Type) == schema.Object {
			c.Type = &schema.Type{Kinds: schema.Array, Items: c.Type, Pos: c.Type.Pos}
		}
	}
}

// encoded returns a form's type with what a media type or encoding says of its parts. Other media
// types may share the definition, so it is copied where there is something to say.
func (b *builder) encoded(in *origin, t *schema.Type, n *document.Node) *schema.Type {
	named, prefix, rest := n.Get("encoding"), n.Get("prefixEncoding"), n.Get("itemEncoding")
	if named.Len()+prefix.Len()+rest.Len() == 0 {
		return t
	}
	plain := b.api.Resolve(t)
	form := *plain
	form.Name = ""
	form.Fields = b.encodedFields(in, plain.Fields, named)
	form.Parts = slices.Clone(plain.Parts)
	for i, part := range form.Parts {
		if part.Keyword == schema.PrefixItems {
			form.Parts[i].Type = b.encodedPart(in, part.Type, b.child(prefix, part.Name))
		}
	}
	for i := range prefix.Len() {
		place := schema.Subschema{Keyword: schema.PrefixItems, Name: strconv.Itoa(i)}
		described := func(part schema.Subschema) bool { return part.Keyword == place.Keyword && part.Name == place.Name }
		if !slices.ContainsFunc(plain.Parts, described) {
			place.Type = b.encodedPart(in, cmp.Or(plain.Items, &schema.Type{Pos: t.Pos}), &prefix.Items[i])
			form.Parts = append(form.Parts, place)
		}
	}
	if rest != nil {
		form.Items = b.encodedPart(in, cmp.Or(plain.Items, &schema.Type{Pos: t.Pos}), rest)
	}
	form.Variants = slices.Clone(plain.Variants)
	for i, variant := range form.Variants {
		alternative := *b.api.Resolve(variant)
		alternative.Fields = b.encodedFields(in, alternative.Fields, named)
		if !schema.Equal(&alternative, b.api.Resolve(variant)) {
			form.Variants[i] = &alternative
		}
	}
	if schema.Equal(&form, plain) {
		return t
	}
	return &form
}

func (b *builder) encodedFields(in *origin, fields []*schema.Field, encodings *document.Node) []*schema.Field {
	encoded := make([]*schema.Field, len(fields))
	for i, f := range fields {
		field := *f
		field.Type = b.encodedPart(in, f.Type, encodings.Get(f.Name))
		encoded[i] = &field
	}
	return encoded
}

// encodedPart returns the type of one part of a form, with how it is written.
func (b *builder) encodedPart(in *origin, t *schema.Type, encoding *document.Node) *schema.Type {
	if encoding == nil {
		return t
	}
	part := *b.encoded(in, t, encoding)
	part.Keywords = slices.Clone(part.Keywords)
	part.Keywords.Set(schema.Style, b.readStyle(encoding, "form").spell(b.kindsOf(t), "form"))
	part.Keywords.Flag("allowReserved", encoding.Get("allowReserved").True())
	// Any of these three takes the place of contentType.
	if cmp.Or(encoding.Get("style"), encoding.Get("explode"), encoding.Get("allowReserved")) == nil {
		part.Keywords.Set(schema.PartTypes, b.partTypes(t, encoding.Get("contentType").String()))
	}
	var required []string
	for header := range encoding.Get("headers").Each {
		_, declared := b.follow(in, header)
		if name := strings.ToLower(header.Key); name != "content-type" && declared.Get("required").True() {
			required = append(required, name)
		}
	}
	part.Keywords.Set(schema.PartHeaders, schema.SetOf(required))
	return &part
}

// partTypes returns the media types that a part may have, unless they are those that its type implies.
func (b *builder) partTypes(t *schema.Type, stated string) schema.Value {
	var names []string
	for name := range strings.FieldsFuncSeq(stated, func(r rune) bool { return r == ',' }) {
		names = append(names, b.mediaName(name))
	}
	if t = b.api.Resolve(t); t.Items != nil {
		t = b.api.Resolve(t.Items)
	}
	if slices.Equal(names, []string{t.PartType()}) {
		return ""
	}
	return schema.SetOf(names)
}
