package openapi

import (
	"math/big"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/apidelta/apidelta/schema"
)

// This file makes a CRD's schema say what the server does, where that is more or less than what is written.

// What the server demands of every object's name.
const (
	maxNameLength = 253
	namePattern   = `^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
)

var dropIgnoredFormat = sync.OnceValue(func() func(*spec.Schema) error {
	return validation.StripUnsupportedFormatsPostProcessorForVersion(environment.DefaultCompatibilityVersion())
})

// settleCustom finishes one schema of a CRD.
func (d *draft) settleCustom(declaredType string) {
	if format := d.Keywords.Get(schema.Format); format != "" {
		enforced := enforcedFormat(declaredType, format.Text())
		d.Keywords.Set(schema.Format, enforced)
		// Rules go only by the usual spelling, and not by an allOf, whose schemas state no type.
		givesType := enforced == format && declaredType == "string"
		d.Keywords.Flag(schema.FormatUntyped, schema.IsTypingFormat(enforced.Text()) && !givesType)
	}
	if d.Keywords.Has(schema.Embedded) {
		implyObjectFields(d.Type)
		d.Field("apiVersion").Presence = schema.Required
		d.Field("kind").Presence = schema.Required
	}
}

// enforcedFormat returns a format in its usual spelling, or nothing if the server ignores it.
func enforcedFormat(declaredType, format string) schema.Value {
	s := spec.Schema{SchemaProps: spec.SchemaProps{Type: []string{declaredType}, Format: format}}
	if err := dropIgnoredFormat()(&s); err != nil || s.Format == "" {
		return ""
	}
	// The server takes no notice of dashes.
	switch bare := strings.ReplaceAll(format, "-", ""); bare {
	case "datetime":
		return schema.Quote("date-time")
	case "k8sshortname":
		return schema.Quote("k8s-short-name")
	case "k8slongname":
		return schema.Quote("k8s-long-name")
	default:
		return schema.Quote(bare)
	}
}

// implyRootFields adds what every stored object has. No request is without them, so `required` says nothing.
func implyRootFields(root *schema.Type) {
	implyObjectFields(root)
	metadata := root.Field("metadata").Type
	for _, f := range []*schema.Field{root.Field("apiVersion"), root.Field("kind"), root.Field("metadata")} {
		f.Presence = schema.Optional
	}
	name := metadata.Field("name").Type
	longest := big.NewRat(maxNameLength, 1)
	if declared := name.Keywords.Get(schema.MaxLength).Rat(); declared == nil || declared.Cmp(longest) > 0 {
		name.Keywords.Set(schema.MaxLength, schema.RatValue(longest))
	}
	subdomain := &schema.Type{Kinds: schema.String, Pos: name.Pos}
	subdomain.Keywords.Set(schema.Pattern, schema.Quote(namePattern))
	name.Parts = append(name.Parts, schema.Subschema{Keyword: schema.Also, Type: subdomain})
}

// implyObjectFields adds the fields that the server keeps in a resource, whether or not its schema declares them.
func implyObjectFields(object *schema.Type) {
	implyField(object, "apiVersion", schema.String)
	implyField(object, "kind", schema.String)
	metadata := implyField(object, "metadata", schema.Object)
	metadata.Keywords.Flag(schema.PreserveUnknown, true)
	implyField(metadata, "name", schema.String)
	implyField(metadata, "generateName", schema.String)
}

func implyField(object *schema.Type, name string, kinds schema.Kinds) *schema.Type {
	f := object.Field(name)
	if f == nil {
		f = &schema.Field{Name: name, Type: &schema.Type{Pos: object.Pos}}
		object.Fields = append(object.Fields, f)
	}
	f.Undeclared = false
	if f.Type.Kinds == schema.Any {
		f.Type.Kinds = kinds
	}
	return f.Type
}
