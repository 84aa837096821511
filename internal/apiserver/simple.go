package apiserver

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"unicode/utf8"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
)

// The simple keywords are those that a Screen checks itself: type, enum, required, pattern and the bounds.

// opaquePart returns what a schema says itself, without all that the screen checks.
func opaquePart(s *structural.Structural) structural.Structural {
	k := *KeywordsOf(s)
	k.Enum, k.Required, k.Pattern = nil, nil, ""
	k.Minimum, k.Maximum, k.MinLength, k.MaxLength, k.MinItems, k.MaxItems = nil, nil, nil, nil, nil, nil
	part := structural.Structural{Extensions: s.Extensions, ValueValidation: &k}
	part.Type, part.Nullable = s.Type, s.Nullable
	if s.AdditionalProperties != nil {
		part.AdditionalProperties = &structural.StructuralOrBool{Bool: s.AdditionalProperties.Bool}
	}
	// These say how fields are merged, and make no difference to what is valid.
	part.XMapType = nil
	if part.XListType != nil && *part.XListType == "atomic" {
		part.XListType = nil
	}
	return part
}

// meets reports whether a value surely meets the simple keywords of a schema.
func meets(value any, s *structural.Structural, pattern *regexp.Regexp) bool {
	k := KeywordsOf(s)
	isValue := func(allowed structural.JSON) bool { return reflect.DeepEqual(allowed.Object, value) }
	if len(k.Enum) > 0 && !slices.ContainsFunc(k.Enum, isValue) {
		return false
	}
	untyped := s.Type == "" && !s.XIntOrString
	switch value := value.(type) {
	case string:
		return (s.Type == "string" || s.Type == "") && (k.Pattern == "" || pattern.MatchString(value)) &&
			within(int64(utf8.RuneCountInString(value)), k.MinLength, k.MaxLength)
	case int64:
		return (s.Type == "integer" || s.Type == "number" || s.Type == "") && inBounds(float64(value), k)
	case float64:
		return (s.Type == "number" || untyped) && inBounds(value, k)
	case []any:
		return (s.Type == "array" || untyped) && within(int64(len(value)), k.MinItems, k.MaxItems)
	case map[string]any:
		return (s.Type == "object" || untyped) && !slices.ContainsFunc(k.Required, func(name string) bool {
			property, declared := s.Properties[name]
			return !declared || value[name] == nil && property.Default.Object == nil
		})
	}
	return s.Type == "boolean" || untyped
}

func inBounds(n float64, k *structural.ValueValidation) bool {
	const exact = 1 << 53
	if k.Minimum == nil && k.Maximum == nil {
		return true
	}
	// A server rounds a bound before it holds an integer against it, and refuses one that its type cannot have.
	isOdd := func(bound *float64) bool { return bound != nil && *bound != float64(int32(*bound)) }
	return !isOdd(k.Minimum) && !isOdd(k.Maximum) && math.Abs(n) < exact && within(n, k.Minimum, k.Maximum) &&
		(!k.ExclusiveMinimum || k.Minimum == nil || n > *k.Minimum) &&
		(!k.ExclusiveMaximum || k.Maximum == nil || n < *k.Maximum)
}

func within[T int64 | float64](n T, least, most *T) bool {
	return (least == nil || n >= *least) && (most == nil || n <= *most)
}
