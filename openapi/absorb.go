package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// absorb narrows t to what part also allows.
func (m *merger) absorb(t, part *schema.Type, clash clashes) {
	t.Description = cmp.Or(t.Description, part.Description)
	t.Kinds = commonKinds(t.Kinds, part.Kinds)
	if len(t.Enum) == 0 {
		t.Enum = part.Enum
	} else if len(part.Enum) > 0 {
		if t.Enum = commonValues(t.Enum, part.Enum); len(t.Enum) == 0 {
			t.Kinds = schema.Nothing
		}
	}
	t.Rules = slices.Concat(t.Rules, part.Rules)
	t.Items, t.Values = m.intersect(t.Items, part.Items), m.intersect(t.Values, part.Values)
	m.absorbFields(t, part)
	rest := absorbKeywords(t, part, clash)
	absorbMapping(t, part)
	if len(part.Variants) > 0 {
		holder := t
		if clash.variants {
			holder = rest
		}
		holder.Variants = part.Variants
		holder.Keywords.Set(schema.Exclusive, part.Keywords.Get(schema.Exclusive))
	}
	for _, sub := range part.Parts {
		switch {
		case sub.Keyword == schema.Mapping: // absorbMapping has it
		case isAlso(sub):
			keepAsPart(t, sub.Type)
		case !clash.parts:
			t.Parts = append(t.Parts, sub)
		default:
			rest.Parts = append(rest.Parts, sub)
		}
	}
	if !isBlank(rest) {
		keepAsPart(t, rest)
	}
	m.linkSubtype(t, part.Name)
}

// keepAsPart keeps a schema that has no place in t, such as a second pattern.
func keepAsPart(t, other *schema.Type) {
	t.Parts = append(t.Parts, schema.Subschema{Keyword: schema.Also, Name: strconv.Itoa(len(t.Parts)), Type: other})
}

// absorbKeywords takes the stricter of two bounds, and returns the constraints that clash otherwise.
func absorbKeywords(t, part *schema.Type, clash clashes) *schema.Type {
	rest := &schema.Type{Pos: part.Pos}
	hasFormat := t.Keywords.Has(schema.Format)
	for _, s := range part.Keywords {
		own := t.Keywords.Get(s.Keyword)
		switch {
		case s.Keyword == schema.Exclusive || s.Keyword == schema.Discriminator && !inheritsDiscriminator(t, part) || own == s.Value:
		case s.Keyword == schema.FormatUntyped && hasFormat: // rules go by the type's own
		case s.Keyword == schema.Pattern && clash.patterns:
			rest.Keywords.Put(s)
		case own == "":
			t.Keywords.Put(s)
		case s.Keyword == schema.Default: // the first one counts
		case own.Rat() != nil && s.Value.Rat() != nil && isLimit(s.Keyword) && s.Keyword != schema.MultipleOf:
			if own.Rat().Cmp(s.Value.Rat()) < 0 == strings.Contains(strings.ToLower(string(s.Keyword)), "min") {
				t.Keywords.Put(s)
			}
		default:
			rest.Keywords.Put(s)
		}
	}
	return rest
}

func (m *merger) absorbFields(t, part *schema.Type) {
	index := make(map[string]int, len(t.Fields))
	for i, f := range t.Fields {
		index[f.Name] = i
	}
	for _, f := range part.Fields {
		inherited := *f
		inherited.Origin = cmp.Or(f.Origin, part.Name)
		i, clash := index[f.Name]
		if !clash {
			t.Fields = append(t.Fields, &inherited)
			continue
		}
		own := t.Fields[i]
		both := &schema.Field{Name: f.Name, Presence: max(own.Presence, f.Presence), Undeclared: own.Undeclared && f.Undeclared}
		switch {
		case own.Undeclared:
			both.Type = f.Type
		case f.Undeclared:
			both.Type = own.Type
		default:
			both.Type = m.intersect(own.Type, f.Type)
		}
		t.Fields[i] = both
	}
}

// intersect returns the type of the values that both allow. Either may be nil.
func (m *merger) intersect(a, b *schema.Type) *schema.Type {
	if a == nil || b == nil || schema.Equal(a, b) {
		return cmp.Or(a, b)
	}
	both := m.intersections[[2]*schema.Type{a, b}]
	if both == nil {
		both = &schema.Type{Pos: b.Pos, Parts: []schema.Subschema{{Keyword: schema.Also, Type: a}, {Keyword: schema.Also, Type: b}}}
		m.intersections[[2]*schema.Type{a, b}] = both
		if m.schedule(both); both.Ref == "" {
			m.waiting[both] = true
		}
	}
	return both
}
