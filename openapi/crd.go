package openapi

import (
	"cmp"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// readManifest returns an API for each CRD that a manifest gives.
func readManifest(file string, doc *document.Node, lines lineMap) ([]*schema.API, error) {
	var apis []*schema.API
	for _, definition := range crdsIn(doc) {
		api, err := readCRD(file, definition, lines)
		if err != nil {
			return nil, err
		}
		apis = append(apis, api)
	}
	return apis, nil
}

func readCRD(file string, doc *document.Node, lines lineMap) (*schema.API, error) {
	doc.ReadAsKubectl()
	c := crd{
		builder:    newBuilder(file, doc, schema.CRDs),
		spec:       doc.Get("spec"),
		definition: readDefinition(doc, lines.pos(file, doc.Line)),
	}
	c.root.lines = lines
	c.read()
	c.api.Variant = variantOf(file, doc)
	return c.api, c.err
}

type crd struct {
	*builder
	spec       *document.Node
	definition *schema.CRD
}

func (c crd) read() {
	versions := c.spec.Get("versions")
	if only := c.spec.Get("version"); versions.Len() == 0 && only != nil {
		versions = &document.Node{Kind: document.List, Items: []document.Node{{Kind: document.Map, Line: only.Line, Items: []document.Node{
			{Key: "name", Kind: document.String, Text: only.Text},
			{Key: "served", Kind: document.Bool, Text: "true"},
			{Key: "storage", Kind: document.Bool, Text: "true"},
		}}}}
	}
	if c.spec.Get("group").String() == "" || c.spec.Get("names", "kind").String() == "" || versions.Len() == 0 {
		c.fail(c.root.pos(c.spec).Errorf("a CRD needs spec.group, spec.names.kind and spec.versions; was the file cut short?"))
	}
	if scope := c.spec.Get("scope"); scope != nil && scope.Text != "Namespaced" && scope.Text != "Cluster" {
		c.fail(c.root.pos(scope).Errorf("scope must be Namespaced or Cluster, not %s", scope.Value()))
	}
	for version := range versions.Each {
		c.readVersion(version)
	}
	c.finish()
}

// inherited returns a version's setting, which v1beta1 may state once for all versions.
func (c crd) inherited(version *document.Node, key string) *document.Node {
	return cmp.Or(version.Get(key), c.spec.Get(key))
}

func (c crd) readVersion(version *document.Node) {
	pos := c.root.pos(version)
	resource := &schema.Resource{
		Group:    c.spec.Get("group").String(),
		Version:  version.Get("name").String(),
		Kind:     c.spec.Get("names", "kind").String(),
		Served:   version.Get("served").True(),
		Keywords: c.keywords(version),
		CRD:      c.definition,
		Pos:      pos,
	}
	resource.Type = resource.ID()
	switch {
	case resource.Version == "" || version.Get("served") == nil:
		c.fail(pos.Errorf("each version of a CRD needs `name` and `served`; was the file cut short?"))
	case strings.Contains(resource.Type, "{{"):
		c.fail(pos.Errorf("this is an unrendered template; render it first, for example with `helm template`"))
	case c.api.Resources[resource.Type] != nil:
		c.fail(pos.Errorf("%s is defined twice", resource.Type))
	}
	t := &schema.Type{Kinds: schema.Object, Pos: pos}
	shape := cmp.Or(version.Get("schema", "openAPIV3Schema"), c.spec.Get("validation", "openAPIV3Schema"))
	if shape != nil {
		t = c.readType(c.root, shape)
	}
	if keep := c.spec.Get("preserveUnknownFields"); keep.True() || keep == nil && c.definition.Legacy || shape == nil {
		t.Keywords.Flag(schema.PreserveUnknown, true)
	}
	t.Kinds = schema.Object
	t.ImplyRootFields()
	t.Name = resource.Type
	c.api.Types[t.Name], c.api.Resources[t.Name] = t, resource
}

func (c crd) keywords(version *document.Node) schema.Keywords {
	var ks schema.Keywords
	names := c.spec.Get("names")
	kind := names.Get("kind").String()
	ks.Set(schema.Scope, schema.Quote(cmp.Or(c.spec.Get("scope").String(), "Namespaced")))
	ks.Set(schema.Plural, names.Get("plural").Value())
	ks.Set(schema.Singular, schema.Quote(cmp.Or(names.Get("singular").String(), strings.ToLower(kind))))
	ks.Set(schema.ListKind, schema.Quote(cmp.Or(names.Get("listKind").String(), kind+"List")))
	ks.Set(schema.ShortNames, schema.SetOf(names.Get("shortNames").Strings()))
	ks.Set(schema.Categories, schema.SetOf(names.Get("categories").Strings()))
	ks.Flag(schema.Storage, version.Get("storage").True())
	ks.Flag(schema.Deprecated, version.Get("deprecated").True())
	ks.Set(schema.DeprecationWarning, version.Get("deprecationWarning").Value())

	subresources := c.inherited(version, "subresources")
	ks.Flag(schema.StatusSubresource, subresources.Get("status").Is(document.Map))
	if scale := subresources.Get("scale"); scale.Is(document.Map) {
		ks.Set(schema.ScaleSubresource, describeEach(scale, func(n *document.Node) string { return n.Key + " " + n.Text }))
	}
	ks.Set(schema.SelectableFields, describeEach(c.inherited(version, "selectableFields"),
		func(n *document.Node) string { return n.Get("jsonPath").String() }))
	ks.Set(schema.PrinterColumns, describeEach(c.inherited(version, "additionalPrinterColumns"), describeColumn))

	// The webhook's address and certificate belong to an installation, not to the API.
	conversion := c.spec.Get("conversion")
	if strategy := conversion.Get("strategy").String(); strategy != "" && strategy != "None" {
		reviews := cmp.Or(conversion.Get("webhook", "conversionReviewVersions"), conversion.Get("conversionReviewVersions"))
		ks.Set(schema.Conversion, schema.Quote(strings.Join(append([]string{strategy}, reviews.Strings()...), " ")))
	}
	return ks
}

func describeEach(n *document.Node, describe func(*document.Node) string) schema.Value {
	var texts []string
	for item := range n.Each {
		texts = append(texts, describe(item))
	}
	return schema.SetOf(texts)
}

func describeColumn(n *document.Node) string {
	path := cmp.Or(n.Get("jsonPath"), n.Get("JSONPath")).String()
	text := n.Get("name").String() + " (" + n.Get("type").String() + " " + strings.ReplaceAll(path, " ", "")
	if priority := n.Get("priority").String(); priority != "" && priority != "0" {
		text += ", wide"
	}
	return text + ")"
}
