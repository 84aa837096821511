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
// Kubernetes 1.34 checks neither. Clusters of both sorts are in use, so a break in either counts.

// IsOutOfRange reports whether a check that Kubernetes 1.34 lacks refuses a value.
func (r Result) IsOutOfRange() bool {
	return slices.ContainsFunc(r.Errors, func(e Error) bool { return strings.Contains(e.Message, " value must be of type ") })
}

// HasBoundOutOfRange reports whether that check makes a schema reject every number.
func HasBoundOutOfRange(s *spec.Schema) bool {
	return len(s.Type) == 1 && slices.ContainsFunc([]*float64{s.Minimum, s.Maximum, s.MultipleOf}, func(bound *float64) bool {
		return bound != nil && validate.IsValueValidAgainstRange(*bound, s.Type[0], s.Format, "", "") != nil
	})
}

// WithoutRanges returns the version as Kubernetes 1.34 serves it.
func (v *Version) WithoutRanges() *Version {
	earlier := *v
	earlier.Root = newSchema(v.Root.structure, withoutRanges(v.Root.openAPI), true, v.Root.prunes)
	return &earlier
}

func withoutRanges(s *spec.Schema) *spec.Schema {
	if s == nil {
		return nil
	}
	plain := *s
	if len(s.Type) == 1 && (s.Type[0] == "integer" || s.Type[0] == "number") {
		plain.Type = slices.Repeat(s.Type, 2) // the validator checks no range where it finds several types
	}
	plain.Properties = maps.Clone(s.Properties)
	for name, field := range s.Properties {
		plain.Properties[name] = *withoutRanges(&field)
	}
	if s.Items != nil {
		plain.Items = &spec.SchemaOrArray{Schema: withoutRanges(s.Items.Schema)}
	}
	if values := s.AdditionalProperties; values != nil {
		plain.AdditionalProperties = &spec.SchemaOrBool{Allows: values.Allows, Schema: withoutRanges(values.Schema)}
	}
	return &plain
}
