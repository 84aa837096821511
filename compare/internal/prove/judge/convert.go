package judge

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/format"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// converter turns as much of a type into kin-openapi's schema as some values can meet.
type converter struct {
	api      *schema.API
	withheld schema.Keyword
	steps    *budget.Steps
	checks   map[string]openapi3.StringFormatValidator

	closesStructs bool // an undeclared field counts as rejected

	unions     int  // how many lie around the schema that is being converted
	modern     bool // it has a keyword that only OpenAPI 3.1 has
	tooLax     bool // a constraint was left out, so only a rejection can be trusted
	unreliable bool // nothing can be
}

const (
	mostChained = 8   // schemas in a chain that judge the same value, which may be a cycle
	mostUnions  = 10  // around one value, since the validator visits a oneOf's match twice
	schemaCost  = 100 // of converting a schema and validating with it
)

func (c *converter) convert(declared *schema.Type, values []any, chained int) *openapi3.SchemaRef {
	if declared == nil {
		return nil
	}
	s := &openapi3.Schema{}
	if len(values) == 0 {
		return s.NewRef()
	}
	t := c.api.Resolve(declared)
	if chained > mostChained || c.unions > mostUnions || !c.steps.Spend(schemaCost) {
		c.unreliable = true
		return s.NewRef()
	}
	if t.Kinds == schema.Nothing {
		s.Not = (&openapi3.Schema{Nullable: true}).NewRef()
	}
	c.noteOmissions(t)
	setScalars(s, t)
	c.setTexts(s, t)
	c.setMembers(s, t, values)
	c.setAlternatives(s, t, values, chained)
	c.setParts(s, t, values, chained)
	if slices.ContainsFunc(values, func(v any) bool { return v == nil }) {
		s = withNull(s, t)
	}
	return s.NewRef()
}

// withNull spells out what a type says of null. The validator lets null through any allOf that takes it.
func withNull(s *openapi3.Schema, t *schema.Type) *openapi3.Schema {
	null := (&openapi3.Schema{Enum: []any{nil}, Nullable: true}).NewRef()
	switch {
	case t.Nullable || t.Kinds == schema.Any && len(t.Variants)+len(t.Parts) == 0:
		return &openapi3.Schema{AnyOf: openapi3.SchemaRefs{null, s.NewRef()}, Nullable: true}
	case t.Kinds != schema.Any:
		return &openapi3.Schema{AllOf: openapi3.SchemaRefs{s.NewRef()}, Not: null}
	}
	return s
}

func (c *converter) noteOmissions(t *schema.Type) {
	isOpaque := func(s schema.Setting) bool { return accept.IsOpaque(s.Keyword) }
	if len(t.Rules) > 0 || t.Ref != "" || slices.ContainsFunc(t.Keywords, isOpaque) {
		c.tooLax = true
		c.unreliable = c.unreliable || c.unions > 0
	}
}

func number(t *schema.Type, keyword schema.Keyword) *float64 {
	n, err := strconv.ParseFloat(string(t.Keywords.Get(keyword)), 64)
	if err != nil {
		return nil
	}
	return &n
}

func whole(t *schema.Type, keyword schema.Keyword) *uint64 {
	if n := number(t, keyword); n != nil {
		return new(uint64(max(*n, 0)))
	}
	return nil
}

func least(t *schema.Type, keyword schema.Keyword) uint64 {
	if n := whole(t, keyword); n != nil {
		return *n
	}
	return 0
}

func setScalars(s *openapi3.Schema, t *schema.Type) {
	if kinds := t.Kinds.Each(); len(kinds) > 0 {
		s.Type = &openapi3.Types{}
		for _, kind := range kinds {
			*s.Type = append(*s.Type, kind.String())
		}
	}
	for _, allowed := range t.Enum {
		var decoded any
		_ = json.Unmarshal([]byte(allowed.Value), &decoded) // a Value is valid JSON
		s.Enum = append(s.Enum, decoded)
	}
	s.Min, s.Max, s.MultipleOf = number(t, schema.Minimum), number(t, schema.Maximum), number(t, schema.MultipleOf)
	s.ExclusiveMin.Value, s.ExclusiveMax.Value = number(t, schema.ExclusiveMinimum), number(t, schema.ExclusiveMaximum)
	s.MinLength, s.MaxLength = least(t, schema.MinLength), whole(t, schema.MaxLength)
	s.MinItems, s.MaxItems = least(t, schema.MinItems), whole(t, schema.MaxItems)
	s.MinProps, s.MaxProps = least(t, schema.MinProperties), whole(t, schema.MaxProperties)
	s.MinContains, s.MaxContains = whole(t, schema.MinContains), whole(t, schema.MaxContains)
	s.UniqueItems = t.Keywords.Has(schema.UniqueItems)
	if low, high := format.Range(t.Keywords.Get(schema.Format).Text()); low != nil {
		lowest, _ := low.Float64()
		highest, _ := high.Float64()
		s.AllOf = append(s.AllOf, (&openapi3.Schema{Min: &lowest, Max: &highest, Nullable: true}).NewRef())
	}
}

// held returns the items of the lists among some values, and the entries of the objects by key.
func held(values []any) (items []any, entries map[string][]any) {
	entries = map[string][]any{}
	for _, v := range values {
		list, _ := v.([]any)
		object, _ := v.(map[string]any)
		items = append(items, list...)
		for key, entry := range object {
			entries[key] = append(entries[key], entry)
		}
	}
	return items, entries
}

func allOf(entries map[string][]any) []any {
	var all []any
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		all = append(all, entries[key]...)
	}
	return all
}

func (c *converter) setMembers(s *openapi3.Schema, t *schema.Type, values []any) {
	items, entries := held(values)
	s.Properties = openapi3.Schemas{}
	for _, f := range view.Fields(c.api, t) {
		keywords := c.api.Resolve(f.Type).Keywords
		isWithheld := c.withheld != "" && keywords.Has(c.withheld)
		isFilledIn := c.api.AppliesDefaults && keywords.Has(schema.Default)
		if f.Presence == schema.Required && !isWithheld && !isFilledIn {
			s.Required = append(s.Required, f.Name)
		}
		if f.Undeclared || entries[f.Name] == nil {
			continue
		}
		fieldType := f.Type
		if isWithheld {
			fieldType = &schema.Type{Kinds: schema.Nothing}
		}
		s.Properties[f.Name] = c.convert(fieldType, entries[f.Name], 0)
		delete(entries, f.Name)
	}
	s.Items, s.AdditionalProperties.Schema = c.convert(t.Items, items, 0), c.convert(t.Values, allOf(entries), 0)
	if t.Keywords.Has(schema.Closed) || c.closesStructs && isStruct(t) {
		s.AdditionalProperties.Has = new(false)
	}
	for name, needed := range schema.Dependents(t.Keywords.Get(schema.DependentRequired)) {
		needs := &openapi3.Schema{DependentRequired: map[string][]string{name: {needed}}}
		s.AllOf, c.modern = append(s.AllOf, needs.NewRef()), true
	}
}

// isStruct reports whether a type is a named object, and no map.
func isStruct(t *schema.Type) bool {
	return t.Name != "" && t.Kinds == schema.Object && t.Values == nil
}

func (c *converter) setAlternatives(s *openapi3.Schema, t *schema.Type, values []any, chained int) {
	alternatives := &s.AnyOf
	if t.Keywords.Has(schema.Exclusive) {
		alternatives = &s.OneOf
	}
	c.unions++
	for _, variant := range t.Variants {
		*alternatives = append(*alternatives, c.convert(variant, values, chained+1))
	}
	c.unions--
}

func (c *converter) setParts(s *openapi3.Schema, t *schema.Type, values []any, chained int) {
	if len(t.Parts) == 0 {
		return
	}
	items, entries := held(values)
	s.DependentSchemas, s.PatternProperties = openapi3.Schemas{}, openapi3.Schemas{}
	for _, part := range t.Parts {
		itself := func() *openapi3.SchemaRef { return c.convert(part.Type, values, chained+1) }
		switch part.Keyword {
		case schema.Also:
			s.AllOf = append(s.AllOf, itself())
			continue
		case schema.Not:
			c.unions++ // what is left out of it makes the whole stricter
			s.AllOf = append(s.AllOf, (&openapi3.Schema{Not: itself()}).NewRef())
			c.unions--
			continue
		case schema.If:
			s.If = itself()
		case schema.Then:
			s.Then = itself()
		case schema.Else:
			s.Else = itself()
		case schema.DependentSchemas:
			s.DependentSchemas[part.Name] = itself()
		case schema.Contains:
			s.Contains = c.convert(part.Type, items, 0)
		case schema.PrefixItems:
			s.PrefixItems = append(s.PrefixItems, c.convert(part.Type, items, 0))
		case schema.UnevaluatedItems:
			s.UnevaluatedItems.Schema = c.convert(part.Type, items, 0)
		case schema.PropertyNames:
			s.PropertyNames = c.convert(part.Type, keysOf(entries), 0)
		case schema.UnevaluatedProperties:
			s.UnevaluatedProperties.Schema = c.convert(part.Type, allOf(entries), 0)
		case schema.PatternProperties:
			s.PatternProperties[part.Name] = c.convert(part.Type, allOf(entries), 0)
			_, err := regexp.Compile(part.Name) // the validator has no other engine for these
			c.unreliable = c.unreliable || err != nil
		default:
			c.tooLax = c.tooLax || part.Keyword != schema.Mapping && part.Keyword != schema.ContentSchema
			continue
		}
		c.modern = true
	}
}
