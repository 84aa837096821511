package openapi

import (
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/apidelta/apidelta/schema"
)

// This file makes a CRD's schema say what the server does, where that is more or less than what is written.

var dropIgnoredFormat = sync.OnceValue(func() func(*spec.Schema) error {
	return validation.StripUnsupportedFormatsPostProcessorForVersion(environment.DefaultCompatibilityVersion())
})

// normalizeCustom finishes one schema of a CRD.
func (d *draft) normalizeCustom(declaredType string) {
	if format := d.Keywords.Get(schema.Format); format != "" {
		enforced := enforcedFormat(declaredType, format.Text())
		d.Keywords.Set(schema.Format, enforced)
		// Rules go only by the usual spelling, and not by an allOf, whose schemas state no type.
		givesType := enforced == format && declaredType == "string"
		d.Keywords.Flag(schema.FormatUntyped, schema.IsTypingFormat(enforced.Text()) && !givesType)
	}
	if d.Keywords.Has(schema.Embedded) {
		d.ImplyEmbeddedFields()
	}
}

// enforcedFormat returns a format in its usual spelling, or nothing if the server ignores it.
func enforcedFormat(declaredType, format string) schema.Value {
	s := spec.Schema{SchemaProps: spec.SchemaProps{Type: []string{declaredType}, Format: format}}
	if err := dropIgnoredFormat()(&s); err != nil || s.Format == "" {
		return ""
	}
	return schema.Quote(schema.UsualFormat(format))
}
