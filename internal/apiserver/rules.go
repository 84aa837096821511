package apiserver

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
)

// A server compiles every CEL rule of a CRD at once, which takes milliseconds for each schema that has any.
// Here a schema's rules are compiled when a value first reaches it.

// compiled holds validators by their rules and all that those can see. Two versions of a schema, and
// the kinds that repeat a type, mostly agree on that.
var compiled memo.Map[string, *cel.Validator]

// compile returns a validator for some rules of this schema and none of those below, or nil for no rules.
func (s *Schema) compile(rules v1.ValidationRules) *cel.Validator {
	if len(rules) == 0 {
		return nil
	}
	isResource := s.isRoot || s.structure.XEmbeddedResource
	text := textOfRules(rules)
	var key strings.Builder
	fmt.Fprint(&key, isResource, string(text))
	visible := typesIn(s.structure, text, &key)
	visible.XValidations = rules
	shared, _ := compiled.Do(key.String(), func() (*cel.Validator, error) {
		return cel.NewValidator(visible, isResource, celconfig.PerCallLimit), nil
	})
	if shared == nil {
		return nil
	}
	validator := *shared
	validator.Schema = s.structure // by which it reads values
	return &validator
}

func textOfRules(rules v1.ValidationRules) mentions {
	text, _ := json.Marshal(rules) // they were read as JSON
	return text
}

// typesIn returns what decides the types that some rules see, and writes that to a key.
func typesIn(s *structural.Structural, rules mentions, key *strings.Builder) *structural.Structural {
	if s == nil {
		return nil
	}
	visible := &structural.Structural{ValueValidation: &structural.ValueValidation{Format: KeywordsOf(s).Format}}
	visible.Type, visible.XIntOrString, visible.XEmbeddedResource = s.Type, s.XIntOrString, s.XEmbeddedResource
	fmt.Fprintf(key, "(%s %s %t %t", s.Type, KeywordsOf(s).Format, s.XIntOrString, s.XEmbeddedResource)
	visible.Items = typesIn(s.Items, rules, key)
	if values := s.AdditionalProperties; values != nil {
		fmt.Fprint(key, " map")
		visible.AdditionalProperties = &structural.StructuralOrBool{
			Structural: typesIn(values.Structural, rules, key),
			Bool:       values.Bool,
		}
	}
	visible.Properties = map[string]structural.Structural{}
	for _, name := range sets.Sorted(sets.Filter(slices.Collect(maps.Keys(s.Properties)), rules.include)) {
		fmt.Fprintf(key, " %q", name)
		visible.Properties[name] = *typesIn(new(s.Properties[name]), rules, key)
	}
	fmt.Fprint(key, ")")
	return visible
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
	items, fields, members := partsOf(values)
	if len(s.structure.Properties) > manyFields {
		validator.Schema = withOnly(s.structure, fields)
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

// dropSkippedRules takes out the rules that a server installs and never runs: those in a field that has no CEL type.
func dropSkippedRules(s *structural.Structural, isSkipped bool) {
	if s == nil {
		return
	}
	if isSkipped {
		s.XValidations = nil
	}
	for name, field := range s.Properties {
		// Only the root is reached without a type. It keeps the fields that no rule could name.
		_, canBeNamed := apiservercel.Escape(name)
		dropSkippedRules(&field, isSkipped || !hasCELType(&field) || s.Type == "" && canBeNamed)
		s.Properties[name] = field
	}
	dropSkippedRules(s.Items, isSkipped)
	if values := s.AdditionalProperties; values != nil {
		dropSkippedRules(values.Structural, isSkipped)
	}
}

// hasCELType is what model.SchemaDeclType tells, without building the type of every field below.
func hasCELType(s *structural.Structural) bool {
	switch values := s.AdditionalProperties; {
	case s.Type == "array":
		return s.Items != nil && hasCELType(s.Items)
	case s.Type == "object" && values != nil && values.Structural != nil:
		return hasCELType(values.Structural)
	}
	return s.Type != "" || s.XIntOrString
}

// manyFields is where it pays to leave out those that play no part. The server goes through all of an
// object's fields for each rule that it compiles, and for each field that a rule reads.
const manyFields = 32

// withOnly returns an object's schema without the fields that no value has, which a rule never looks up.
func withOnly(s *structural.Structural, present map[string][]any) *structural.Structural {
	fewer := *s
	fewer.Properties = make(map[string]structural.Structural, len(present))
	for name := range present {
		if field, declared := s.Properties[name]; declared {
			fewer.Properties[name] = field
		}
	}
	return &fewer
}

// holdsRule reports whether a schema or any below it has a rule that passes a test.
func holdsRule(s *structural.Structural, test func(v1.ValidationRule) bool) bool {
	if s == nil {
		return false
	}
	if slices.ContainsFunc(s.XValidations, test) || holdsRule(s.Items, test) {
		return true
	}
	for _, property := range s.Properties {
		if holdsRule(&property, test) {
			return true
		}
	}
	return s.AdditionalProperties != nil && holdsRule(s.AdditionalProperties.Structural, test)
}
