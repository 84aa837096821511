package example

import (
	"regexp"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/apidelta/apidelta/schema"
)

// matcher compiles each pattern once.
func (j *judge) matcher(pattern string) (openapi3.RegexMatcher, error) {
	return j.patterns.Do(pattern, func() (*regexp.Regexp, error) { return regexp.Compile(pattern) })
}

const (
	maxBeside    = 6    // schemas in a chain that judge the same value, which may be a cycle
	maxConverted = 2000 // schemas for one value, since nested unions multiply
)

// convert returns as much of a type, as kin-openapi's schema, as some values can meet.
func (j *judge) convert(site *schema.Type, values []value, beside int) *openapi3.SchemaRef {
	if site == nil || len(values) == 0 {
		return nil
	}
	t := j.api.Resolve(site)
	s := &openapi3.Schema{Nullable: t.Nullable || t.Kinds == schema.Any && len(t.Variants) == 0 && len(t.Fields) == 0}
	if j.converted++; beside > maxBeside || j.converted > maxConverted {
		j.gaveUp = true
		return s.NewRef()
	}
	setScalars(s, t)
	var items, others []value
	members := map[*schema.Field][]value{}
	for _, v := range values {
		list, _ := v.([]value)
		fields, _ := v.(object)
		items = append(items, list...)
		for name, member := range fields {
			if f := t.Field(name); f != nil {
				members[f] = append(members[f], member)
			} else {
				others = append(others, member)
			}
		}
	}
	s.Items, s.AdditionalProperties.Schema = j.convert(t.Items, items, 0), j.convert(t.Values, others, 0)
	s.Properties = make(openapi3.Schemas, len(members))
	for _, f := range t.Fields {
		if members[f] != nil {
			s.Properties[f.Name] = j.convert(f.Type, members[f], 0)
		}
		// A request leaves out what is readOnly, and Kubernetes fills in defaults before it validates.
		if keywords := j.api.Resolve(f.Type).Keywords; f.Presence == schema.Required && !keywords.Has(schema.ReadOnly) &&
			(j.api.Family == schema.REST || !keywords.Has(schema.Default)) {
			s.Required = append(s.Required, f.Name)
		}
	}
	for _, variant := range t.Variants {
		if t.Keywords.Has(schema.Exclusive) {
			s.OneOf = append(s.OneOf, j.convert(variant, values, beside+1))
		} else {
			s.AnyOf = append(s.AnyOf, j.convert(variant, values, beside+1))
		}
	}
	for _, part := range t.Parts {
		switch part.Keyword {
		case schema.Also:
			s.AllOf = append(s.AllOf, j.convert(part.Type, values, beside+1))
		case schema.Not:
			s.Not = j.convert(part.Type, values, beside+1)
		}
	}
	return s.NewRef()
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
