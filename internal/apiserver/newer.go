package apiserver

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// The linked code holds a number, and each bound on it, against the range of its type and format. So with
// `format: int32` it rejects 2147483648, and with `maximum: 4294967295` beside that it rejects every number.
// It also knows two formats of names. Kubernetes 1.34 checks none of that. Clusters of both sorts are in use, so a break in either counts.

// nameFormats is how k8s-short-name and k8s-long-name start.
const nameFormats = "k8s-"

// FailsNewerCheck reports whether a check that Kubernetes 1.34 lacks refuses a value.
func (r Result) FailsNewerCheck() bool {
	return slices.ContainsFunc(r.Errors, func(e Error) bool {
		return strings.Contains(e.Message, " value must be of type ") || strings.Contains(e.Message, " must be of type "+nameFormats)
	})
}

// HasBoundOutOfRange reports whether the check of ranges makes a schema reject every number.
func HasBoundOutOfRange(s *spec.Schema) bool {
	return len(s.Type) == 1 && slices.ContainsFunc([]*float64{s.Minimum, s.Maximum, s.MultipleOf}, func(bound *float64) bool {
		return bound != nil && validate.IsValueValidAgainstRange(*bound, s.Type[0], s.Format, "", "") != nil
	})
}

// WithoutNewerChecks returns the version as Kubernetes 1.34 serves it.
func (v *Version) WithoutNewerChecks() *Version {
	earlier := *v
	earlier.Root = newSchema(v.Root.structure, withoutNewerChecks(v.Root.openAPI), true, v.Root.prunes)
	return &earlier
}

func withoutNewerChecks(s *spec.Schema) *spec.Schema {
	if s == nil {
		return nil
	}
	plain := *s
	if len(s.Type) == 1 && (s.Type[0] == "integer" || s.Type[0] == "number") {
		plain.Type = slices.Repeat(s.Type, 2) // the validator checks no range where it finds several types
	}
	if strings.HasPrefix(s.Format, nameFormats) {
		plain.Format = ""
	}
	plain.Properties = maps.Clone(s.Properties)
	for name, field := range s.Properties {
		plain.Properties[name] = *withoutNewerChecks(&field)
	}
	if s.Items != nil {
		plain.Items = &spec.SchemaOrArray{Schema: withoutNewerChecks(s.Items.Schema)}
	}
	if values := s.AdditionalProperties; values != nil {
		plain.AdditionalProperties = &spec.SchemaOrBool{Allows: values.Allows, Schema: withoutNewerChecks(values.Schema)}
	}
	return &plain
}
