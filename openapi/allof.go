package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// maxMerged bounds the work of merging. Recursive types can ask for ever more intersections.
const maxMerged = 2_000_000

// unwrap turns an allOf that only annotates one reference into that reference. It reports
// whether t is left with nothing to merge.
func unwrap(t *schema.Type) bool {
	if !slices.ContainsFunc(t.Parts, isAlso) {
		return true
	}
	if len(t.Fields) > 0 || t.Items != nil || t.Values != nil || len(t.Variants) > 0 || len(t.Enum) > 0 {
		return false
	}
	ref, settings := "", len(t.Keywords)
	keywords := t.Keywords
	for _, part := range t.Parts {
		switch {
		case isAlso(part) && part.Type.Ref != "" && ref == "" && len(part.Type.Enum) == 0:
			ref = part.Type.Ref
		case !isAlso(part) || !isAnnotation(part.Type):
			return false
		}
		keywords, settings = keywords.Over(part.Type.Keywords), settings+len(part.Type.Keywords)
	}
	if ref == "" || len(keywords) < settings {
		return false
	}
	for _, part := range t.Parts {
		t.Description = cmp.Or(t.Description, part.Type.Description)
		t.Nullable = t.Nullable || part.Type.Nullable
		t.Rules = append(t.Rules, part.Type.Rules...)
	}
	t.Ref, t.Kinds, t.Keywords, t.Parts = ref, schema.Any, keywords, nil
	return true
}

func isAlso(part schema.Subschema) bool { return part.Keyword == schema.Also }

// merger flattens each allOf into the type that has it.
type merger struct {
	*builder
	waiting map[*schema.Type]bool
	work    int
}

func (b *builder) mergeAll() {
	m := merger{builder: b, waiting: make(map[*schema.Type]bool, len(b.unmerged))}
	for _, t := range b.unmerged {
		m.waiting[t] = true
	}
	for i := 0; i < len(b.unmerged) && b.err == nil; i++ {
		m.flatten(b.unmerged[i])
	}
}

func (m *merger) flatten(t *schema.Type) {
	if !m.waiting[t] {
		return
	}
	delete(m.waiting, t)
	parts := t.Parts
	t.Parts = slices.DeleteFunc(slices.Clone(parts), isAlso)
	// Null must pass every part that states a type. But "nullable: true" in a part of its own is meant to add it.
	nullable, barred := false, t.Kinds != schema.Any
	for _, part := range parts {
		if !isAlso(part) {
			continue
		}
		base := part.Type
		for hops := 0; base.Ref != "" && hops < maxHops; hops++ {
			base = m.api.Types[base.Ref]
		}
		if m.flatten(base); base == t {
			continue
		}
		resolved := m.api.Resolve(part.Type)
		if m.work += 1 + len(resolved.Fields); m.work > maxMerged {
			m.fail(t.Pos.Errorf("allOf expands past the limit of %d fields", maxMerged))
			return
		}
		t.Nullable = t.Nullable || resolved.Nullable && resolved.Kinds == schema.Any
		nullable = nullable || resolved.Nullable
		barred = barred || !resolved.Nullable && resolved.Kinds != schema.Any
		m.absorb(t, resolved)
		if !isAnnotation(resolved) {
			t.Bases = append(t.Bases, part.Type.Ref)
		}
	}
	t.Nullable = t.Nullable || nullable && !barred
}

// absorb narrows t to what part also allows.
func (m *merger) absorb(t, part *schema.Type) {
	t.Description = cmp.Or(t.Description, part.Description)
	switch {
	case t.Kinds == schema.Any:
		t.Kinds = part.Kinds
	case part.Kinds != schema.Any:
		t.Kinds = cmp.Or(t.Kinds&part.Kinds, schema.Nothing)
	}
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
	rest := absorbKeywords(t, part)
	if len(t.Variants) == 0 && len(part.Variants) > 0 {
		t.Variants = part.Variants
		t.Keywords.Set(schema.Exclusive, part.Keywords.Get(schema.Exclusive))
	} else if len(part.Variants) > 0 {
		rest.Variants = part.Variants
		rest.Keywords.Set(schema.Exclusive, part.Keywords.Get(schema.Exclusive))
	}
	for _, sub := range part.Parts {
		switch {
		case sub.Keyword == schema.Mapping:
		case isAlso(sub):
			keepBeside(t, sub.Type)
		case t.Part(sub.Keyword, sub.Name) == nil && len(rest.Parts) == 0:
			t.Parts = append(t.Parts, sub)
		default:
			rest.Parts = append(rest.Parts, sub)
		}
	}
	if !isBlank(rest) {
		keepBeside(t, rest)
	}
	m.linkSubtype(t, part)
}

// keepBeside keeps a schema that has no place in t, such as a second pattern.
func keepBeside(t, other *schema.Type) {
	t.Parts = append(t.Parts, schema.Subschema{Keyword: schema.Also, Name: strconv.Itoa(len(t.Parts)), Type: other})
}

// linkSubtype lets a parent with a discriminator reach the types that extend it.
func (m *merger) linkSubtype(t, parent *schema.Type) {
	if parent = m.api.Types[parent.Name]; parent == nil || t.Name == "" || !parent.Keywords.Has(schema.Discriminator) {
		return
	}
	if !slices.ContainsFunc(parent.Parts, func(p schema.Subschema) bool { return p.Type.Ref == t.Name }) {
		parent.Parts = append(parent.Parts, schema.Subschema{Keyword: schema.Mapping, Name: t.Name, Type: &schema.Type{Ref: t.Name, Pos: t.Pos}})
	}
}

// absorbKeywords takes the stricter of two bounds, and returns the constraints that clash otherwise.
func absorbKeywords(t, part *schema.Type) *schema.Type {
	rest := &schema.Type{Pos: part.Pos}
	for _, s := range part.Keywords {
		own := t.Keywords.Get(s.Keyword)
		name := strings.TrimPrefix(strings.ToLower(string(s.Keyword)), "exclusive")
		switch {
		case s.Keyword == schema.Exclusive || s.Keyword == schema.Discriminator && part.Name != "" || own == s.Value:
		case own == "":
			t.Keywords.Put(s)
		case own.Rat() != nil && s.Value.Rat() != nil && (strings.HasPrefix(name, "min") || strings.HasPrefix(name, "max")):
			if own.Rat().Cmp(s.Value.Rat()) < 0 == strings.HasPrefix(name, "min") {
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
		if !unwrap(both) {
			m.waiting[both] = true
			m.unmerged = append(m.unmerged, both)
		}
	}
	return both
}
