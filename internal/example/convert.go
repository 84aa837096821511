package example

import (
	"regexp"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/apidelta/apidelta/schema"
)

func compiles(pattern string) bool {
	_, err := regexp.Compile(pattern)
	return err == nil
}

// convert returns a type as kin-openapi's schema. Recursive types become cycles of pointers.
func (j *judge) convert(site *schema.Type) *openapi3.SchemaRef {
	if site == nil {
		return nil
	}
	if known := j.schemas[site]; known != nil {
		return known
	}
	t := j.api.Resolve(site)
	if known := j.schemas[t]; known != nil {
		return known
	}
	s := &openapi3.Schema{Nullable: t.Nullable || t.Kinds == schema.Any && len(t.Variants) == 0 && len(t.Fields) == 0}
	ref := &openapi3.SchemaRef{Value: s}
	j.schemas[site], j.schemas[t] = ref, ref
	setScalars(s, t)
	s.Items, s.AdditionalProperties.Schema, s.Not = j.convert(t.Items), j.convert(t.Values), j.convert(t.Part(schema.Not, ""))
	s.Properties = make(openapi3.Schemas, len(t.Fields))
	for _, f := range t.Fields {
		s.Properties[f.Name] = j.convert(f.Type)
		// Kubernetes fills in defaults before it validates.
		if f.Presence == schema.Required && (j.api.Family == schema.REST || !f.Type.Keywords.Has(schema.Default)) {
			s.Required = append(s.Required, f.Name)
		}
	}
	for _, variant := range t.Variants {
		if t.Keywords.Has(schema.Exclusive) {
			s.OneOf = append(s.OneOf, j.convertBeside(variant, t))
		} else {
			s.AnyOf = append(s.AnyOf, j.convertBeside(variant, t))
		}
	}
	for _, part := range t.Parts {
		if part.Keyword == schema.Also {
			s.AllOf = append(s.AllOf, j.convertBeside(part.Type, t))
		}
	}
	return ref
}

// convertBeside converts a schema that judges the same value as its owner. One that leads back
// to its owner would never end, and takes no value instead.
func (j *judge) convertBeside(t, owner *schema.Type) *openapi3.SchemaRef {
	seen := map[string]bool{}
	var loops func(t *schema.Type) bool
	loops = func(t *schema.Type) bool {
		if t.Ref != "" {
			if seen[t.Ref] {
				return false
			}
			seen[t.Ref] = true
		}
		if t = j.api.Resolve(t); t == owner || t.Name != "" && t.Name == owner.Name {
			return true
		}
		for _, next := range t.Variants {
			if loops(next) {
				return true
			}
		}
		return false
	}
	if loops(t) {
		return j.convert(&schema.Type{Kinds: schema.Nothing})
	}
	return j.convert(t)
}

func setScalars(s *openapi3.Schema, t *schema.Type) {
	if t.Kinds != schema.Any {
		s.Type = &openapi3.Types{}
		for _, kinds := range t.Kinds.Each() {
			*s.Type = append(*s.Type, kinds.String())
		}
	}
	if t.Kinds == schema.Nothing {
		s.Type, s.Enum = nil, []value{nil}
	}
	for _, v := range t.Enum {
		s.Enum = append(s.Enum, decode(v.Value))
	}
	bound := func(keyword schema.Keyword) *float64 {
		if n, ok := number(t, keyword); ok {
			return &n
		}
		return nil
	}
	most := func(keyword schema.Keyword) *uint64 {
		if t.Keywords.Has(keyword) {
			return new(uint64(count(t, keyword)))
		}
		return nil
	}
	s.Min, s.Max, s.MultipleOf = bound(schema.Minimum), bound(schema.Maximum), bound(schema.MultipleOf)
	s.ExclusiveMin.Value, s.ExclusiveMax.Value = bound(schema.ExclusiveMinimum), bound(schema.ExclusiveMaximum)
	s.MinLength, s.MaxLength = uint64(count(t, schema.MinLength)), most(schema.MaxLength)
	s.MinItems, s.MaxItems = uint64(count(t, schema.MinItems)), most(schema.MaxItems)
	s.MinProps, s.MaxProps = uint64(count(t, schema.MinProperties)), most(schema.MaxProperties)
	s.Pattern, s.Format = t.Keywords.Get(schema.Pattern).Text(), t.Keywords.Get(schema.Format).Text()
	s.UniqueItems, s.ReadOnly = t.Keywords.Has(schema.UniqueItems), t.Keywords.Has(schema.ReadOnly)
	if t.Keywords.Has(schema.Closed) {
		s.AdditionalProperties.Has = new(false)
	}
}
