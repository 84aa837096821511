package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// maxMerged bounds the work of merging. Recursive types can ask for ever more intersections.
const maxMerged = 2_000_000

// schedule notes what can be decided about a type only once every definition is read.
func (b *builder) schedule(t *schema.Type) {
	if len(t.Parts) > 0 && !unwrap(t) {
		b.unmerged = append(b.unmerged, t)
	} else if t.Ref != "" && (t.Kinds != schema.Any || len(t.Enum)+len(t.Keywords) > 0) {
		b.refined = append(b.refined, t)
	}
}

// isLimit reports whether two values of a keyword both hold, as opposed to one replacing the other.
func isLimit(keyword schema.Keyword) bool {
	name := strings.TrimPrefix(strings.ToLower(string(keyword)), "exclusive")
	return strings.HasPrefix(name, "min") || strings.HasPrefix(name, "max") ||
		keyword == schema.Pattern || keyword == schema.MultipleOf || keyword == schema.Format
}

// normalizeRefinement turns a reference into an allOf where what stands beside it meets a limit of
// its target. Otherwise the two simply add up.
func (m *merger) normalizeRefinement(t *schema.Type) {
	own := *t
	t.Kinds = schema.Any
	bare := &schema.Type{Ref: t.Ref, Pos: t.Pos}
	m.flatten(m.api.Types[t.Ref])
	target := m.api.Resolve(bare)
	if own.Kinds.Covers(target.Kinds) || target.Kinds == schema.Any && hasStructure(target) {
		if (len(own.Enum) == 0 || len(target.Enum) == 0) &&
			!slices.ContainsFunc(own.Keywords, func(s schema.Setting) bool { return isLimit(s.Keyword) && target.Keywords.Has(s.Keyword) }) {
			return
		}
	}
	t.Ref, t.Kinds, t.Parts = "", own.Kinds, []schema.Subschema{{Keyword: schema.Also, Type: bare}}
	m.waiting[t] = true
	m.flatten(t)
}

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
		t.Kinds = commonKinds(t.Kinds, part.Type.Kinds)
	}
	t.Ref, t.Keywords, t.Parts = ref, keywords, nil
	return true
}

func commonKinds(a, b schema.Kinds) schema.Kinds {
	if a == schema.Any || b == schema.Any {
		return a | b
	}
	return cmp.Or(a&b, schema.Nothing)
}

func isAlso(part schema.Subschema) bool { return part.Keyword == schema.Also }

func judgesUnevaluated(part schema.Subschema) bool {
	return part.Keyword == schema.UnevaluatedProperties
}

// merger flattens each allOf into the type that has it.
type merger struct {
	*builder
	waiting map[*schema.Type]bool
	work    int

	subtypes map[*schema.Type]map[string]bool // the names that each type with a discriminator leads to
}

// weight is the work of merging a type into another. A base's mapping is not passed on to its subtypes.
func weight(t *schema.Type) int {
	work := 1 + len(t.Fields)
	for i := range t.Parts {
		if t.Parts[i].Keyword != schema.Mapping {
			work++
		}
	}
	return work
}

func (b *builder) mergeAll() {
	m := merger{builder: b, waiting: make(map[*schema.Type]bool, len(b.unmerged))}
	m.subtypes = map[*schema.Type]map[string]bool{}
	for _, t := range b.unmerged {
		m.waiting[t] = true
	}
	// Merging one type can ask for more of both sorts.
	for b.err == nil && len(b.refined)+len(b.unmerged) > 0 {
		refined, unmerged := b.refined, b.unmerged
		b.refined, b.unmerged = nil, nil
		for _, t := range refined {
			m.normalizeRefinement(t)
		}
		for _, t := range unmerged {
			m.flatten(t)
		}
	}
	for _, t := range b.bareHeirs {
		m.linkSubtype(t, t.Ref)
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
	var resolved []*schema.Type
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
		one := m.api.Resolve(part.Type)
		m.work += weight(one)
		if m.work > maxMerged {
			m.fail(t.Pos.Errorf("allOf expands past the limit of %d fields", maxMerged))
			return
		}
		t.Nullable = t.Nullable || one.Nullable && one.Kinds == schema.Any
		nullable = nullable || one.Nullable
		barred = barred || !one.Nullable && one.Kinds != schema.Any
		if resolved = append(resolved, one); !isAnnotation(one) {
			t.Bases = append(t.Bases, part.Type.Ref)
		}
	}
	t.Nullable = t.Nullable || nullable && !barred
	clashes := clashesAmong(append([]*schema.Type{t}, resolved...))
	for _, part := range resolved {
		m.absorb(t, part, clashes)
	}
	// A closed part still forbids the fields that only the others declare.
	for _, part := range resolved {
		isClosed := part.Keywords.Has(schema.Closed) || slices.ContainsFunc(part.Parts, judgesUnevaluated)
		if isClosed && len(part.Fields) < len(t.Fields) {
			keepAsPart(t, part)
		}
	}
}

// clashes is what several parts of an allOf each have, and one type has only one place for.
// It is then kept beside the type for all of them, so that their order does not matter.
type clashes struct{ variants, parts, patterns bool }

func clashesAmong(types []*schema.Type) clashes {
	several := func(has func(*schema.Type) bool) bool {
		first := slices.IndexFunc(types, has)
		return first >= 0 && slices.ContainsFunc(types[first+1:], has)
	}
	return clashes{
		variants: several(func(t *schema.Type) bool { return len(t.Variants) > 0 }),
		parts: several(func(t *schema.Type) bool {
			return slices.ContainsFunc(t.Parts, func(p schema.Subschema) bool { return !isAlso(p) && p.Keyword != schema.Mapping })
		}),
		patterns: several(func(t *schema.Type) bool { return t.Keywords.Has(schema.Pattern) }),
	}
}
