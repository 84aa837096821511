package crd

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// This file restates for the prover what a server holds of a schema. Unlike the model, it merges and tidies nothing.

// rootType returns a version's schema, with what the server demands of a whole object if it has one.
func rootType(v *apiserver.Version, isWhole bool) *schema.Type {
	t := typeOf(v.Root, true)
	if v.HasStatus && v.Root.Field(status.Name) != nil {
		declare(t, status.Name, typeOf(v.Root.Field(status.Name), false))
	}
	if isWhole {
		t.ImplyRootFields()
	}
	for i, path := range v.ScalePaths() {
		part := &schema.Type{Kinds: schema.String}
		if isCount := i < 2; isCount {
			part.Kinds = schema.Integer
			part.Keywords.Set(schema.Minimum, "0")
			part.Keywords.Set(schema.Maximum, schema.Value(strconv.Itoa(math.MaxInt32)))
		}
		for _, step := range slices.Backward(path) {
			part = &schema.Type{Kinds: schema.Object, Nullable: true, Fields: []*schema.Field{{Name: step.Name, Type: part}}}
		}
		t.Parts = append(t.Parts, schema.Subschema{Keyword: schema.Also, Type: part})
	}
	return t
}

// schemaless is a value under `additionalProperties: true`. It may be anything, and loses every field, also in lists.
var schemaless = func() (t *schema.Type) {
	const nestedLists = 4 // the prover would follow a cycle without end
	for range nestedLists + 1 {
		t = &schema.Type{Nullable: true, Items: t}
	}
	return t
}()

// typeOf takes checksHeaders to say that an embedded resource must have a valid apiVersion, kind and metadata.
// A server does not check those when it writes a status by itself.
func typeOf(s *apiserver.Schema, checksHeaders bool) *schema.Type {
	if s == nil {
		return nil
	}
	structure := s.Structure()
	t := limitsOf(s.OpenAPI())
	t.Nullable, t.Items, t.Values = structure.Nullable, typeOf(s.Items(), checksHeaders), typeOf(s.Values(), checksHeaders)
	for _, name := range slices.Sorted(maps.Keys(structure.Properties)) {
		declare(t, name, typeOf(s.Field(name), checksHeaders))
	}
	if values := structure.AdditionalProperties; values != nil && values.Structural == nil {
		// With false too, nothing is pruned. The other keys are then refused.
		if t.Values = schemaless; !values.Bool {
			t.Values = &schema.Type{Kinds: schema.Nothing}
		}
	}
	if structure.Default.Object != nil {
		t.Keywords.Set(schema.Default, apiserver.Encode(structure.Default.Object))
	}
	if listType := structure.XListType; listType != nil && *listType != "atomic" {
		t.Keywords.Set(schema.ListType, schema.Quote(*listType))
		t.Keywords.Set(schema.ListMapKeys, schema.SetOf(structure.XListMapKeys))
	}
	for _, rule := range structure.XValidations {
		t.Rules = append(t.Rules, schema.Validation{Rule: rule.Rule, OptionalOldSelf: rule.OptionalOldSelf != nil && *rule.OptionalOldSelf})
	}
	t.Keywords.Flag(schema.PreserveUnknown, structure.XPreserveUnknownFields)
	if structure.XEmbeddedResource {
		t.ImplyEmbeddedFields()
		for _, name := range apiserver.HeaderFields {
			t.Field(name).Type.Keywords.Flag(checkedByServer, true)
			if !checksHeaders && !slices.Contains(s.OpenAPI().Required, name) {
				t.Field(name).Presence = schema.Optional
			}
		}
	}
	return t
}

// The prover knows these conditions only by their names.
const (
	checkedByServer schema.Keyword = "$header"
	boundOutOfRange schema.Keyword = "$range" // some servers reject every number then, and others do not
)

func declare(t *schema.Type, name string, field *schema.Type) {
	if required := t.Field(name); required != nil {
		required.Type, required.Undeclared = field, false
	} else {
		t.Fields = append(t.Fields, &schema.Field{Name: name, Type: field})
	}
}

// limitsOf returns what a schema demands of a value itself.
func limitsOf(s *spec.Schema) *schema.Type {
	t := &schema.Type{}
	for _, name := range s.Type {
		kinds, _ := schema.KindsNamed(name) // a server takes no others
		t.Kinds |= kinds
	}
	for _, name := range s.Required {
		if t.Field(name) == nil {
			t.Fields = append(t.Fields, &schema.Field{Name: name, Type: &schema.Type{}, Presence: schema.Required, Undeclared: true})
		}
	}
	for _, value := range s.Enum {
		if value != nil { // the server finds no null in an enum
			t.Enum = append(t.Enum, schema.EnumValue{Value: apiserver.Encode(value)})
		}
	}
	if len(t.Enum) == 0 && len(s.Enum) > 0 {
		t.Enum = []schema.EnumValue{{Value: schema.True}}
		addPart(t, schema.Not, &schema.Type{})
	}
	setBounds(&t.Keywords, s)
	t.Keywords.Flag(boundOutOfRange, apiserver.HasBoundOutOfRange(s))
	if s.Pattern != "" {
		t.Keywords.Set(schema.Pattern, schema.Quote(s.Pattern))
	}
	if format := schema.UsualFormat(s.Format); format != "" {
		t.Keywords.Set(schema.Format, schema.Quote(format))
		t.Keywords.Flag(schema.FormatUntyped, format != s.Format)
	}
	if t.Kinds == schema.Any && s.Format != "" {
		// Without a type, a format rejects all but strings and lists.
		addPart(t, schema.Also, &schema.Type{Kinds: schema.String | schema.Array})
	}
	addParts(t, s)
	return t
}

func setBounds(keywords *schema.Keywords, s *spec.Schema) {
	minimum, maximum := schema.Minimum, schema.Maximum
	if s.ExclusiveMinimum {
		minimum = schema.ExclusiveMinimum
	}
	if s.ExclusiveMaximum {
		maximum = schema.ExclusiveMaximum
	}
	setNumber(keywords, minimum, s.Minimum)
	setNumber(keywords, maximum, s.Maximum)
	setNumber(keywords, schema.MultipleOf, s.MultipleOf)
	setNumber(keywords, schema.MinLength, s.MinLength)
	setNumber(keywords, schema.MaxLength, s.MaxLength)
	setNumber(keywords, schema.MinItems, s.MinItems)
	setNumber(keywords, schema.MaxItems, s.MaxItems)
	setNumber(keywords, schema.MinProperties, s.MinProperties)
	setNumber(keywords, schema.MaxProperties, s.MaxProperties)
}

func setNumber[T int64 | float64](keywords *schema.Keywords, keyword schema.Keyword, n *T) {
	if n != nil {
		keywords.Set(keyword, apiserver.Encode(*n))
	}
}

func addPart(t *schema.Type, keyword schema.Keyword, part *schema.Type) {
	t.Parts = append(t.Parts, schema.Subschema{Keyword: keyword, Type: part})
}

func addParts(t *schema.Type, s *spec.Schema) {
	for _, part := range partsOf(s.AllOf) {
		addPart(t, schema.Also, part)
	}
	if len(s.AnyOf) > 0 {
		addPart(t, schema.Also, &schema.Type{Variants: partsOf(s.AnyOf)})
	}
	if len(s.OneOf) > 0 {
		union := &schema.Type{Variants: partsOf(s.OneOf)}
		union.Keywords.Flag(schema.Exclusive, true)
		addPart(t, schema.Also, union)
	}
	if s.Not != nil {
		addPart(t, schema.Not, partOf(s.Not))
	}
}

func partsOf(schemas []spec.Schema) []*schema.Type {
	parts := make([]*schema.Type, len(schemas))
	for i := range schemas {
		parts[i] = partOf(&schemas[i])
	}
	return parts
}

// partOf returns a schema that only validates.
func partOf(s *spec.Schema) *schema.Type {
	t := limitsOf(s)
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		declare(t, name, partOf(new(s.Properties[name])))
	}
	if s.Items != nil && s.Items.Schema != nil {
		t.Items = partOf(s.Items.Schema)
	}
	return t
}
