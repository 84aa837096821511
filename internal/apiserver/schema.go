package apiserver

import (
	"context"
	"strings"
	"sync"

	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// Schema is a version's schema, or one below it. It judges a value alone: the rules of the schemas above do not run.
type Schema struct {
	structure *structural.Structural
	openAPI   *spec.Schema // the same schema, without the formats that the server ignores
	isRoot    bool
	prunes    bool // false in a CRD with preserveUnknownFields

	children memo.Map[schema.Step, *Schema]
	keywords func() validation.SchemaValidator
	ownRules func() *cel.Validator
	hasRules func() bool // here or below
}

// Ratcheting says whether an update may keep a value that is invalid, as long as it does not change.
// Servers do so since Kubernetes 1.30.
type Ratcheting bool

// The two kinds of update.
const (
	Ratcheted Ratcheting = true
	Strict    Ratcheting = false
)

func newSchema(structure *structural.Structural, openAPI *spec.Schema, isRoot, prunes bool) *Schema {
	s := &Schema{structure: structure, openAPI: openAPI, isRoot: isRoot, prunes: prunes}
	s.keywords = sync.OnceValue(func() validation.SchemaValidator {
		return validation.NewSchemaValidatorFromOpenAPI(openAPI)
	})
	s.ownRules = sync.OnceValue(func() *cel.Validator { return s.compile(structure.XValidations) })
	s.hasRules = sync.OnceValue(func() bool { return holdsRule(structure, func(v1.ValidationRule) bool { return true }) })
	return s
}

// Structure returns the schema as the server holds it, which must not be changed. It is nil for nil.
func (s *Schema) Structure() *structural.Structural {
	if s == nil {
		return nil
	}
	return s.structure
}

// OpenAPI returns the schema that the server validates by, which must not be changed.
func (s *Schema) OpenAPI() *spec.Schema { return s.openAPI }

// Below returns the schema that the server holds a field, an item or a map's value against, or nil.
func (s *Schema) Below(step schema.Step) *Schema {
	if step.Kind == schema.ItemStep {
		return s.Items()
	}
	if field := s.Field(step.Name); field != nil && step.Kind == schema.FieldStep {
		return field
	}
	return s.Values()
}

// PathTo returns the steps to a part of a value that an error names, as in spec.ports[0].name.
func (s *Schema) PathTo(part string) (path schema.Path) {
	for _, name := range strings.FieldsFunc(part, func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		step := schema.ToField(name)
		if s.Items() != nil {
			step = schema.ToItems
		} else if s.Field(name) == nil && s.Values() != nil {
			step = schema.ToValues
		}
		path, s = append(path, step), s.Below(step)
	}
	return path
}

// HasTransitions reports whether a rule here or below may read the stored value.
func (s *Schema) HasTransitions() bool {
	return holdsRule(s.structure, func(rule v1.ValidationRule) bool { return hasTransitions([]byte(rule.Rule)) })
}

// Field returns the schema of a declared field. Like Items and Values, it returns nil where there is none,
// and may be called on nil.
func (s *Schema) Field(name string) *Schema {
	if s == nil {
		return nil
	}
	if _, declared := s.structure.Properties[name]; !declared {
		return nil
	}
	return s.child(schema.ToField(name))
}

// Items returns the schema of a list's items.
func (s *Schema) Items() *Schema {
	if s == nil || s.structure.Items == nil {
		return nil
	}
	return s.child(schema.ToItems)
}

// Values returns the schema of a map's values.
func (s *Schema) Values() *Schema {
	if s == nil || s.structure.AdditionalProperties == nil || s.structure.AdditionalProperties.Structural == nil {
		return nil
	}
	return s.child(schema.ToValues)
}

func (s *Schema) child(to schema.Step) *Schema {
	child, _ := s.children.Do(to, func() (*Schema, error) {
		switch to.Kind {
		case schema.ItemStep:
			return newSchema(s.structure.Items, s.openAPI.Items.Schema, false, s.prunes), nil
		case schema.ValueStep:
			values := s.structure.AdditionalProperties.Structural
			return newSchema(values, s.openAPI.AdditionalProperties.Schema, false, s.prunes), nil
		}
		structure, openAPI := s.structure.Properties[to.Name], s.openAPI.Properties[to.Name]
		return newSchema(&structure, &openAPI, false, s.prunes), nil
	})
	return child
}

// Read returns a value pruned and with its defaults, as the server reads it from a request or from storage.
// Nothing is validated, so its only errors are about metadata that cannot be decoded.
func (s *Schema) Read(value any) Result {
	var found refusals
	result := s.read(value, &found)
	result.Errors = found.errors
	return result
}

// Create returns what happens to a value that has no stored counterpart.
func (s *Schema) Create(value any) Result {
	var found refusals
	result := s.read(value, &found)
	s.validate(write{value: result.Value}, &found)
	result.Errors = found.errors
	return result
}

// Update returns what happens to a value that replaces a stored one. Transition rules run.
func (s *Schema) Update(value, stored any, ratcheting Ratcheting) Result {
	var found refusals
	result := s.read(value, &found)
	s.validate(write{value: result.Value, stored: s.Read(stored).Value, ratcheting: ratcheting}, &found)
	result.Errors = found.errors
	return result
}

func (s *Schema) read(value any, found *refusals) Result {
	result := Result{Value: runtime.DeepCopyJSONValue(value)}
	result.Pruned = s.prune(result.Value)
	options := objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true}
	err, unknown := objectmeta.CoerceWithOptions(nil, result.Value, s.structure, s.isRoot, options)
	if err != nil {
		found.add(Metadata, field.ErrorList{err})
	}
	result.Pruned = append(result.Pruned, unknown...)
	defaulting.Default(result.Value, s.structure)
	return result
}

// prune drops a value's undeclared fields and needless nulls in place, and returns the paths of the former.
func (s *Schema) prune(value any) []string {
	if !s.prunes {
		return nil
	}
	tracked := structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	pruned := pruning.PruneWithOptions(value, s.structure, s.isRoot, tracked)
	defaulting.PruneNonNullableNullsWithoutDefaults(value, s.structure)
	return pruned
}

// write is a value that has been read, and the stored one that it replaces, if any.
type write struct {
	value, stored any
	ratcheting    Ratcheting
	toStatus      bool // it goes to that subresource, which does not check embedded resources
}

// validate runs the checks that need only a schema, in the order of the server's strategy for custom resources.
func (s *Schema) validate(w write, found *refusals) {
	ctx := context.Background()
	var ruleOptions []cel.Option
	if w.ratcheting == Ratcheted {
		pair := common.NewCorrelatedObject(w.value, w.stored, &model.Structural{Structural: s.structure})
		ruleOptions = append(ruleOptions, cel.WithRatcheting(pair))
		spared := validation.WithRatcheting(pair)
		found.add(Keywords, validation.ValidateCustomResourceUpdate(nil, w.value, w.stored, s.keywords(), spared))
	} else {
		found.add(Keywords, validation.ValidateCustomResource(nil, w.value, s.keywords()))
	}
	if !w.toStatus {
		found.add(Metadata, objectmeta.Validate(ctx, nil, w.value, s.structure, false))
	}

	// With or without ratcheting, one duplicate in what is stored excuses all.
	if len(s.duplicates(w.stored)) == 0 {
		found.add(ListType, s.duplicates(w.value))
	}
	if found.blocking {
		return
	}
	rules := s.rulesFor([]any{w.value, w.stored})
	errs, _ := rules.Validate(ctx, nil, s.structure, w.value, w.stored, celconfig.RuntimeCELCostBudget, ruleOptions...)
	found.add(Rule, errs)
}

// duplicates checks list types. The server's function takes only objects, so the value becomes a nameless field.
func (s *Schema) duplicates(value any) field.ErrorList {
	holder := &structural.Structural{Properties: map[string]structural.Structural{"": *s.structure}}
	errs := listtype.ValidateListSetsAndMaps(nil, holder, map[string]any{"": value})
	for _, err := range errs {
		err.Field = strings.TrimPrefix(err.Field, field.NewPath("").String())
	}
	return errs
}

// KeywordsOf returns the keywords by which a schema validates a value. It may be given nil.
func KeywordsOf(s *structural.Structural) *structural.ValueValidation {
	if s == nil || s.ValueValidation == nil {
		return &structural.ValueValidation{}
	}
	return s.ValueValidation
}
