package openapi

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// readKeyword reads a keyword that holds no schema.
func (b *builder) readKeyword(d *draft, n *document.Node) {
	switch keyword := schema.Keyword(n.Key); keyword {
	case "description":
		d.Description = n.Text
	case "type":
		b.readKinds(d, n)
	case "required":
		if in, n := b.follow(d.in, n); !n.Is(document.Bool) && b.expect(in, n, document.List) {
			d.required = n
		}
	case "nullable", "x-nullable":
		d.Nullable = d.Nullable || n.True()
	case "enum":
		if in, n := b.follow(d.in, n); b.expect(in, n, document.List) {
			d.restrict(n.Items)
			d.contradicts = d.contradicts || n.Len() == 0 && b.dialect >= openAPI31 && b.api.Family == schema.REST
		}
	case "const":
		d.restrict([]document.Node{*n})
	case schema.Format:
		if n.Text == "int-or-string" && b.api.Family != schema.CRDs {
			d.intOrString = true
		} else if n.Text != "" {
			d.Keywords.Set(keyword, schema.Quote(n.Text))
		}
	case schema.ContentEncoding, schema.ContentMediaType:
		// These are OpenAPI 3.1's words for two formats of 3.0.
		if format, ok := map[string]string{"base64": "byte", "application/octet-stream": "binary"}[n.Text]; !ok {
			d.Keywords.Set(keyword, n.Value())
		} else if format == "byte" || !d.Keywords.Has(schema.Format) {
			d.Keywords.Set(schema.Format, schema.Quote(format))
		}
	case schema.Pattern:
		if n.Text != "" {
			d.Keywords.Set(keyword, schema.Quote(n.Text))
		}
	case schema.Default:
		if n.Kind != document.Null {
			d.Keywords.Set(keyword, n.Value())
		}
	case schema.ExclusiveMinimum, schema.ExclusiveMaximum:
		switch {
		case n.Kind == document.Number:
			d.Keywords.Set(keyword, n.Value())
		case keyword == schema.ExclusiveMinimum:
			d.exclusiveMin = n.True()
		default:
			d.exclusiveMax = n.True()
		}
	case schema.Minimum, schema.Maximum, schema.MaxLength, schema.MaxItems, schema.MaxProperties, schema.MaxContains, schema.MultipleOf:
		b.readNumber(d, n, "")
	case schema.MinLength, schema.MinItems, schema.MinProperties:
		b.readNumber(d, n, "0")
	case schema.MinContains:
		b.readNumber(d, n, "1")
	case schema.UniqueItems:
		d.unique = n.True()
	case schema.Deprecated, schema.ReadOnly, schema.WriteOnly, schema.PreserveUnknown, schema.Embedded:
		d.Keywords.Flag(keyword, n.True())
	case schema.DependentRequired:
		var needs []string
		for property := range n.Each {
			for needed := range property.Each {
				needs = append(needs, schema.Dependent(property.Key, needed.Text))
			}
		}
		d.Keywords.Set(keyword, schema.SetOf(needs))
	case schema.ExtensibleEnum:
		d.Keywords.Set(keyword, schema.SetOf(n.Strings()))
	default:
		if name, ok := strings.CutPrefix(n.Key, "x-kubernetes-"); ok && d.readKubernetes(name, n) {
			return
		}
		if !isDocumentation(n.Key) && !isReadElsewhere(n.Key) {
			d.Keywords.Set(keyword, n.Value())
		}
	}
}

// readKubernetes reads an x-kubernetes- extension, and reports whether it is one with a meaning here.
func (d *draft) readKubernetes(name string, n *document.Node) bool {
	switch name {
	case "list-type":
		d.Keywords.Set(schema.ListType, n.Value())
	case "list-map-keys":
		d.Keywords.Set(schema.ListMapKeys, schema.SetOf(n.Strings()))
	case "map-type":
		d.Keywords.Set(schema.MapType, n.Value())
	case "patch-strategy":
		d.Keywords.Set(schema.PatchStrategy, schema.Strategies(n.Text))
	case "patch-merge-key":
		d.Keywords.Set(schema.PatchMergeKey, n.Value())
	case "int-or-string":
		d.intOrString = d.intOrString || n.True()
	case "validations":
		for rule := range n.Each {
			d.Rules = append(d.Rules, schema.Validation{
				Rule:            celtree.OneLine(rule.Get("rule").String()),
				Message:         rule.Get("message").String(),
				OptionalOldSelf: rule.Get("optionalOldSelf").True(),
			})
		}
	case "unions":
		d.readUnions(n)
	default:
		return false
	}
	return true
}

// readUnions keeps the discriminators. The members are fields, which are compared as such.
func (d *draft) readUnions(n *document.Node) {
	var discriminators []string
	for union := range n.Each {
		discriminators = append(discriminators, union.Get("discriminator").String())
	}
	d.Keywords.Set(schema.Keyword(n.Key), schema.SetOf(discriminators))
}

// typeNames returns the one or several names under the keyword type.
func typeNames(n *document.Node) []document.Node {
	if n.Kind == document.List {
		return n.Items
	}
	return []document.Node{*n}
}

func (b *builder) readKinds(d *draft, n *document.Node) {
	for _, name := range typeNames(n) {
		kinds, ok := schema.KindsNamed(name.Text)
		switch {
		case ok:
			d.Kinds |= kinds
		case name.Text == "null" || name.Kind == document.Null:
			d.nullInType = true
		case name.Text == "file":
			d.Kinds |= schema.String
			d.Keywords.Set(schema.Format, schema.Quote("binary"))
		case name.Text == "" && name.Kind == document.String:
			return
		default:
			// No type of JSON Schema, but a change of it should still show.
			d.Keywords.Set("type", n.Value())
			return
		}
	}
	d.typed = true
}

func (b *builder) readNumber(d *draft, n *document.Node, unsaid schema.Value) {
	value, ok := schema.NumberOf(n.Text)
	switch {
	case ok && value != unsaid:
		d.Keywords.Set(schema.Keyword(n.Key), value)
	case !ok && n.Kind != document.Null:
		b.fail(d.in.pos(n).Errorf("%s must be a number, not %.40s", n.Key, n.Value()))
	}
}

// restrict allows only these values. A schema may have both an enum and a const.
func (d *draft) restrict(values []document.Node) {
	var allowed []schema.EnumValue
	null := false
	for i := range values {
		if values[i].Kind == document.Null {
			null = true
		} else {
			allowed = append(allowed, schema.EnumValue{Value: values[i].Value()})
		}
	}
	if d.enumerated {
		allowed, null = commonValues(d.Enum, allowed), null && d.nullInEnum
		d.contradicts = len(allowed) == 0 && !null
	}
	d.Enum, d.nullInEnum, d.enumerated = allowed, null, len(values) > 0
}

func commonValues(a, b []schema.EnumValue) []schema.EnumValue {
	return slices.DeleteFunc(slices.Clone(a), func(v schema.EnumValue) bool { return !slices.Contains(b, v) })
}

// isDocumentation reports whether a keyword only serves readers and documentation tools.
func isDocumentation(key string) bool {
	switch key {
	case "title", "summary", "example", "examples", "externalDocs", "$comment", "$schema", "$id", "$anchor",
		"$defs", "definitions", "x-kubernetes-group-version-kind":
		return true
	}
	if !strings.HasPrefix(key, "x-") || strings.HasPrefix(key, "x-kubernetes-") {
		return false
	}
	key = strings.ToLower(key)
	return slices.ContainsFunc([]string{"example", "sample", "descri", "-doc", "meta", "order", "display", "label", "-tags", "title", "comment"},
		func(word string) bool { return strings.Contains(key, word) })
}
