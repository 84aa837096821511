package openapi

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// identities are the names that schemas give themselves. A schema with an $id is an origin of its
// own, since the references and anchors below it start there.
type identities struct {
	byURI  map[string]*origin
	byNode map[*document.Node]*origin
}

// newFile returns the origin of a whole file, and notes each $id and anchor in it.
func (b *builder) newFile(name string, doc *document.Node) *origin {
	file := &origin{name: name, doc: doc, known: map[string]target{}}
	file.file = file
	b.origins[name] = file
	if b.api.Family != schema.REST {
		return file
	}
	file.base = &url.URL{Scheme: "file", Path: "/" + name}
	if self, err := file.base.Parse(doc.Get("$self").String()); err == nil {
		file.base = self
	}
	b.ids.byURI[file.base.String()] = file
	b.identify(file, doc, nil)
	return file
}

// identify walks the node that the steps lead to from the top of its file.
func (b *builder) identify(in *origin, n *document.Node, steps []string) {
	if id := n.Get("$id"); id.Is(document.String) && !strings.HasPrefix(id.Text, "#") {
		if base, err := in.base.Parse(id.Text); err == nil {
			base.Fragment = ""
			in = &origin{
				name: in.name, file: in.file, doc: n, base: base, pointer: pointerOf(steps), known: map[string]target{},
			}
			b.ids.byURI[base.String()], b.ids.byNode[n] = in, in
		}
	}
	for i := range n.Items {
		item := &n.Items[i]
		switch {
		case item.Kind == document.String && (item.Key == "$anchor" || item.Key == "$dynamicAnchor"):
			anchor := target{in: in, node: n, pointer: pointerOf(steps)}
			in.addAnchor(item.Text, anchor)
			in.file.addAnchor(item.Text, anchor)
		case len(item.Items) > 0 && n.Kind == document.List:
			b.identify(in, item, append(steps, strconv.Itoa(i)))
		case len(item.Items) > 0:
			b.identify(in, item, append(steps, item.Key))
		}
	}
}

func pointerOf(steps []string) string { return strings.Join(slices.Concat([]string{""}, steps), "/") }

// addAnchor keeps the first of two anchors with one name, unless the second is the origin's own.
func (o *origin) addAnchor(name string, anchor target) {
	if o.anchors == nil {
		o.anchors = map[string]target{}
	}
	if first, taken := o.anchors[name]; !taken || first.in != o && anchor.in == o {
		o.anchors[name] = anchor
	}
}

// scopeOf returns the origin that the references in a node start from.
func (b *builder) scopeOf(in *origin, n *document.Node) *origin {
	if own := b.ids.byNode[n]; own != nil {
		return own
	}
	return in
}

// identified returns the schema or document that calls itself by a URI, or nil.
func (b *builder) identified(from *origin, uri string) *origin {
	if from.base == nil {
		return nil
	}
	absolute, err := from.base.Parse(uri)
	if err != nil {
		return nil
	}
	return b.ids.byURI[absolute.String()]
}

// readDynamicAnchors keeps what a schema puts in place of the $dynamicRef of the schemas that it
// refers to. That is how a page of anything becomes a page of pets.
func (b *builder) readDynamicAnchors(d *draft, n *document.Node) {
	if n.Get("$ref") == nil && n.Get("allOf") == nil {
		return
	}
	if own := n.Get("$dynamicAnchor"); own != nil && b.ids.byNode[n] != nil {
		d.Keywords.Set(schema.DynamicAnchor, own.Value()) // it puts itself there
	}
	for def := range n.Get("$defs").Each {
		if anchor := def.Get("$dynamicAnchor"); anchor.Is(document.String) {
			d.addPart(schema.DynamicAnchor, anchor.Text, b.readType(d.in, def))
		}
	}
}
