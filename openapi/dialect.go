package openapi

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// dialect is a version of the specification. The zero value is that of a CRD, which has none.
type dialect uint8

const (
	swagger2 dialect = iota + 1
	openAPI30
	openAPI31
	openAPI32
)

var dialects = map[string]dialect{"2.0": swagger2, "3.0": openAPI30, "3.1": openAPI31, "3.2": openAPI32}

// dialectOf refuses a later version, since it could hold operations where nothing here looks.
func dialectOf(in *origin) (dialect, error) {
	version := in.doc.Get("openapi")
	if version == nil {
		version = in.doc.Get("swagger")
	}
	numbers := strings.Split(version.String()+".0", ".")
	found, known := dialects[numbers[0]+"."+numbers[1]]
	if !known {
		return 0, in.pos(in.doc).Errorf("OpenAPI version %s is not supported; 2.0, 3.0, 3.1 and 3.2 are", version)
	}
	return found, nil
}

// validationKeywords are those that limit values, and that OpenAPI knew before 3.1.
var validationKeywords = []string{
	"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern",
	"format", "enum", "const", "items", "minItems", "maxItems", "uniqueItems", "properties", "additionalProperties",
	"required", "minProperties", "maxProperties", "allOf", "anyOf", "oneOf", "not",
}

// withoutUnenforced returns a schema as validators see it. Before 3.1 they ignore all that stands
// beside a $ref, so those limits are kept under names that no rule takes for a limit.
func (b *builder) withoutUnenforced(n *document.Node) *document.Node {
	if b.dialect >= openAPI31 || b.api.Family != schema.REST || n.Len() < 2 || n.Get("$ref") == nil {
		return n
	}
	seen := *n
	seen.Items = slices.DeleteFunc(slices.Clone(n.Items), func(item document.Node) bool { return item.Key == "type" })
	for item := range seen.Each {
		isDraft3Flag := item.Key == "required" && item.Kind == document.Bool
		if slices.Contains(validationKeywords, item.Key) && !isDraft3Flag {
			item.Key = "unenforced " + item.Key
		}
	}
	// Authors mean this one, so it stays, and rules are told that validators ignore it.
	if n.Get("nullable").True() || n.Get("x-nullable").True() {
		mark := document.Node{Key: string(schema.NullUnenforced), Kind: document.Bool, Text: "true"}
		seen.Items = append(seen.Items, mark)
	}
	return &seen
}

// isIgnoredFormat reports whether a format limits no value of these kinds. A string may have the
// format of a number, since that is how many APIs send 64 bits.
func isIgnoredFormat(format string, kinds schema.Kinds) bool {
	switch {
	case format == "password": // only a hint to hide the input
		return true
	case slices.Contains(schema.StringFormats, format):
		return !kinds.Overlaps(schema.String)
	case slices.Contains(schema.NumberFormats, format):
		return !kinds.Overlaps(schema.Number | schema.String)
	}
	return false
}

// isOpenEnum reports whether a schema says that its enum only lists the values known so far.
func isOpenEnum(n *document.Node) bool {
	return n.Get("x-ms-enum", "modelAsString").True() || n.Get("x-speakeasy-unknown-values").String() == "allow"
}

// normalizeREST applies what only a REST document's dialect and extensions say of a schema.
func (d *draft) normalizeREST(n *document.Node) {
	if isIgnoredFormat(d.Keywords.Get(schema.Format).Text(), d.Kinds) {
		d.Keywords.Set(schema.Format, "")
	}
	if len(d.Enum) > 0 && isOpenEnum(n) {
		known := d.EnumValues()
		slices.Sort(known)
		d.Keywords.Set(schema.ExtensibleEnum, schema.ListOf(known))
		d.Enum = nil
		d.Keywords.Set(schema.NullListed, "")
	}
	d.Keywords.Flag(schema.Unlisted, d.oneOf.Is(document.List) && d.oneOf.Len() == 0)
	readLifecycle(&d.Keywords, n.Get("x-sunset"), promise{})
	// Swagger's lists inside a list have separators of their own.
	if format := n.Get("collectionFormat"); format != nil && d.Kinds == schema.Array {
		d.Keywords.Set(schema.Style, swaggerStyle(format.Text, "simple").spell(schema.Array, "simple"))
	}
}

// isReadElsewhere reports whether a keyword's meaning is taken from the schema as a whole.
func isReadElsewhere(key string) bool {
	switch key {
	case "collectionFormat", "x-ms-enum", "x-speakeasy-unknown-values", "$dynamicAnchor":
		return true
	}
	return slices.Contains(tagKeys, key) || slices.Contains(lifecycleKeys, key)
}
