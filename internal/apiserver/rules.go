package apiserver

import (
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// A server compiles every CEL rule of a CRD at once, which takes milliseconds for each schema that has any.
// Here a schema's rules are compiled when a value first reaches it.

// compile returns a validator for some rules of this schema and none of those below, or nil for no rules.
func (s *Schema) compile(rules v1.ValidationRules) *cel.Validator {
	if len(rules) == 0 {
		return nil
	}
	alone := withoutRules(s.structure)
	alone.XValidations = rules
	return cel.NewValidator(alone, s.isRoot || alone.XEmbeddedResource, celconfig.PerCallLimit)
}

func withoutRules(s *structural.Structural) *structural.Structural {
	if s == nil {
		return nil
	}
	bare := *s
	bare.XValidations = nil
	bare.Items = withoutRules(s.Items)
	if values := s.AdditionalProperties; values != nil {
		bare.AdditionalProperties = &structural.StructuralOrBool{
			Structural: withoutRules(values.Structural),
			Bool:       values.Bool,
		}
	}
	if s.Properties != nil {
		bare.Properties = make(map[string]structural.Structural, len(s.Properties))
	}
	for name, property := range s.Properties {
		bare.Properties[name] = *withoutRules(&property)
	}
	return &bare
}

// rulesFor returns a validator with every rule that one of the values reaches, or nil if they reach none.
func (s *Schema) rulesFor(values []any) *cel.Validator {
	if s == nil || len(values) == 0 || !s.hasRules() {
		return nil
	}
	validator := cel.Validator{Schema: s.structure}
	if own := s.ownRules(); own != nil {
		validator = *own
	}
	var items, members []any
	fields := map[string][]any{}
	for _, value := range values {
		switch value := value.(type) {
		case []any:
			items = append(items, value...)
		case map[string]any:
			for name, member := range value {
				fields[name] = append(fields[name], member)
				members = append(members, member)
			}
		}
	}
	validator.Items = s.Items().rulesFor(items)
	validator.AdditionalProperties = s.Values().rulesFor(members)
	validator.Properties = map[string]cel.Validator{}
	for name, values := range fields {
		if below := s.Field(name).rulesFor(values); below != nil {
			validator.Properties[name] = *below
		}
	}
	return &validator
}

// holdsRules reports whether a schema or any below it has a rule.
func holdsRules(s *structural.Structural) bool {
	if s == nil {
		return false
	}
	if len(s.XValidations) > 0 || holdsRules(s.Items) {
		return true
	}
	for _, property := range s.Properties {
		if holdsRules(&property) {
			return true
		}
	}
	return s.AdditionalProperties != nil && holdsRules(s.AdditionalProperties.Structural)
}
