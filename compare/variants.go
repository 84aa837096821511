package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// annotations say something of a field, whichever alternative its value takes.
var annotations = []schema.Keyword{schema.Default, schema.Deprecated, schema.ReadOnly, schema.WriteOnly}

// asOneEnum returns a union of named enums as the enum that it amounts to, where the other side is one.
func asOneEnum(api *schema.API, t, other *schema.Type) *schema.Type {
	if !isOnlyUnion(t) || len(t.Enum) > 0 || len(other.Enum) == 0 || hasBody(other) {
		return t
	}
	merged := *t
	merged.Variants, merged.Kinds, merged.Keywords = nil, schema.Any, slices.Clone(t.Keywords)
	merged.Keywords.Set(schema.Exclusive, "")
	for _, site := range t.Variants {
		v := api.Resolve(site)
		if len(v.Enum) == 0 || hasBody(v) || len(v.Keywords) > 0 || enumsOverlap(v, &merged) || !t.Kinds.Covers(v.Kinds) {
			return t
		}
		merged.Kinds, merged.Nullable = merged.Kinds|v.Kinds, merged.Nullable || v.Nullable
		merged.Enum = append(merged.Enum, v.Enum...)
	}
	return &merged
}

// alignUnions returns t, or t as a union of one alternative where the other side is a union
// and nothing more. Site is the use of t, before it was resolved.
func alignUnions(site, t, other *schema.Type) *schema.Type {
	// Alternatives can only narrow a schema that takes any value, or any object.
	open := !hasBody(t) && (t.Kinds == schema.Any || t.Kinds == schema.Object && !slices.ContainsFunc(other.Variants, isFreeObject))
	if len(t.Variants) > 0 || !isOnlyUnion(other) || other.Kinds != schema.Any && other.Kinds != schema.Object || open {
		return t
	}
	union := &schema.Type{Nullable: t.Nullable, Pos: t.Pos}
	if other.Kinds.Covers(t.Kinds) {
		union.Kinds = other.Kinds
	}
	inner := *t
	inner.Nullable, inner.Description, inner.Keywords = false, "", nil
	for _, s := range t.Keywords {
		if slices.Contains(annotations, s.Keyword) || other.Keywords.Has(s.Keyword) {
			union.Keywords.Put(s)
		} else {
			inner.Keywords.Put(s)
		}
	}
	union.Keywords.Set(schema.Exclusive, other.Keywords.Get(schema.Exclusive))
	union.Keywords.Set(schema.Discriminator, other.Keywords.Get(schema.Discriminator))
	if site.Ref != "" && slices.ContainsFunc(other.Variants, func(v *schema.Type) bool { return v.Ref == site.Ref }) {
		union.Variants = []*schema.Type{{Ref: site.Ref, Pos: site.Pos}}
		return union
	}
	union.Variants = []*schema.Type{&inner}
	if each := t.Kinds.Each(); len(each) > 1 {
		union.Variants = nil
		for _, kinds := range each {
			one := inner
			one.Kinds, one.Name = kinds, ""
			one.Enum = slices.DeleteFunc(slices.Clone(t.Enum), func(v schema.EnumValue) bool { return !kinds.Covers(v.Value.Kinds()) })
			union.Variants = append(union.Variants, &one)
		}
	}
	return union
}

// variants pairs the alternatives of two unions, and reports whether any came or went.
func (p *pairing) variants(n *node) bool {
	olds, news := slices.Clone(n.old.Variants), slices.Clone(n.new.Variants)
	switch {
	case len(olds) == 0 && len(news) == 0:
		return false
	case len(olds) == 0:
		p.report(constraintAdded, n, "must now match one of several alternatives").keyword = "anyOf"
		return true
	case len(news) == 0:
		p.report(constraintRemoved, n, "no longer has to match one of several alternatives").keyword = "anyOf"
		return true
	}
	olds, news = flatten(p.old, olds, news, 4), flatten(p.new, news, olds, 4)
	// Beside an alternative that takes any string, a list of strings is only a suggestion.
	anyString := slices.ContainsFunc(olds, isAnyString) && slices.ContainsFunc(news, isAnyString)
	var kept []*schema.Type
	pair := func(i, j int) {
		if !unchangedScalar(olds[i], news[j]) {
			place := p.below(n, step{kind: variantStep}, olds[i], news[j])
			place.moot = anyString && p.old.Resolve(olds[i]).Kinds == schema.String && p.new.Resolve(news[j]).Kinds == schema.String
			p.site(place)
		}
		kept = append(kept, olds[i])
		olds, news = slices.Delete(olds, i, i+1), slices.Delete(news, j, j+1)
	}
	for i := len(olds) - 1; i >= 0; i-- {
		if j := slices.IndexFunc(news, func(t *schema.Type) bool {
			return t.Ref != "" && t.Ref == olds[i].Ref || schema.Equal(olds[i], t)
		}); j >= 0 {
			pair(i, j)
		}
	}
	for _, match := range p.likest(olds, news) {
		if i, j := slices.Index(olds, match.old), slices.Index(news, match.new); i >= 0 && j >= 0 {
			pair(i, j)
		}
	}
	if len(olds) > 0 {
		f := p.report(variantRemoved, n, "no longer "+spell(describeVariants(olds)))
		f.old, f.variant = schema.ListOf(describeVariants(olds)), olds[0]
	}
	if len(news) > 0 {
		f := p.report(variantAdded, n, "may now be "+spell(describeVariants(news)))
		f.new = schema.ListOf(describeVariants(news))
		anyPair := func(test func(new, old *schema.Type) bool) bool {
			return slices.ContainsFunc(news[:min(len(news), maxTrials)], func(new *schema.Type) bool {
				return slices.ContainsFunc(kept, func(old *schema.Type) bool { return test(p.new.Resolve(new), p.old.Resolve(old)) })
			})
		}
		switch {
		case !n.new.Keywords.Has(schema.Exclusive) || n.new.Keywords.Has(schema.Discriminator):
		case anyPair(swallows):
			f.effect, f.detail = breaks, f.detail+", which existing values match too, so that oneOf rejects them"
		case anyPair(mayOverlap):
			f.effect, f.detail = worse(f.effect, doubtful), f.detail+"; oneOf rejects an existing value that matches it too"
		}
	}
	return len(olds)+len(news) > 0
}

func enumsOverlap(a, b *schema.Type) bool {
	return len(without(enumValues(a), enumValues(b))) < len(a.Enum)
}

func isAnyString(t *schema.Type) bool {
	return t.Kinds == schema.String && len(t.Enum) == 0 && len(t.Keywords) == 0 && !hasBody(t)
}

func isFreeObject(t *schema.Type) bool { return t.Kinds == schema.Object && !hasBody(t) }

func isOnlyUnion(t *schema.Type) bool {
	return len(t.Variants) > 0 && len(t.Fields) == 0 && t.Items == nil && t.Values == nil
}

// flatten replaces each alternative that is itself a union by its alternatives, unless the other side names it too.
func flatten(api *schema.API, variants, others []*schema.Type, depth int) []*schema.Type {
	var flat []*schema.Type
	for _, v := range variants {
		inner := api.Resolve(v)
		if depth == 0 || len(flat) > maxVariants || !isOnlyUnion(inner) || slices.ContainsFunc(inner.Keywords, constrainsUnion) ||
			v.Ref != "" && slices.ContainsFunc(others, func(other *schema.Type) bool { return other.Ref == v.Ref }) {
			flat = append(flat, v)
		} else {
			flat = append(flat, flatten(api, inner.Variants, others, depth-1)...)
		}
	}
	return without(flat, nil)
}

// maxVariants stops nested unions from multiplying.
const maxVariants = 1000

func constrainsUnion(s schema.Setting) bool {
	return s.Keyword != schema.Exclusive && s.Keyword != schema.Discriminator && !strings.HasPrefix(string(s.Keyword), "x-")
}

func describeVariants(variants []*schema.Type) []schema.Value {
	var texts []schema.Value
	for _, v := range variants {
		texts = append(texts, schema.Quote(describeVariant(v)))
	}
	return texts
}

func describeVariant(t *schema.Type) string {
	text := t.String()
	if len(t.Enum) > 0 {
		return text + " (" + spell(enumValues(t)) + ")"
	}
	for _, f := range t.Fields {
		if len(f.Type.Enum) == 1 {
			return text + " with " + f.Name + " " + show(f.Type.Enum[0].Value)
		}
	}
	var names []schema.Value
	for _, f := range t.Fields {
		names = append(names, schema.Quote(f.Name))
	}
	if len(names) > 0 {
		return text + " with " + spell(names)
	}
	return text
}

// swallows reports whether a new alternative plainly accepts an existing one's values too:
// it requires only what they always have, in the same shape.
func swallows(new, old *schema.Type) bool {
	if !hasBody(new) && len(new.Keywords) == 0 && new.Kinds.Overlaps(old.Kinds) {
		return len(new.Enum) == 0 || enumsOverlap(old, new)
	}
	required := 0
	for _, f := range new.Fields {
		if f.Presence == schema.Required {
			own := old.Field(f.Name)
			if required++; own == nil || own.Presence != schema.Required || !schema.Equal(own.Type, f.Type) {
				return false
			}
		}
	}
	return required > 0 && !new.Keywords.Has(schema.Closed) && !tagsDiffer(old, new)
}

// mayOverlap reports whether nothing plainly keeps an existing alternative's values out of a new one.
func mayOverlap(new, old *schema.Type) bool {
	return new.Kinds.Overlaps(old.Kinds) && !tagsDiffer(old, new) && len(new.Enum) == 0 && !new.Keywords.Has(schema.Closed) &&
		!slices.ContainsFunc(new.Fields, func(f *schema.Field) bool { return f.Presence == schema.Required && old.Field(f.Name) == nil })
}

type match struct {
	old, new *schema.Type
	score    float64
}

// likest returns the pairs of alternatives that could be one, the most alike first.
func (p *pairing) likest(olds, news []*schema.Type) []match {
	var matches []match
	// In a huge union, an alternative is looked for only near its old place.
	reach := max(maxVariants*maxTrials/max(len(olds), 1), 2)
	for i, old := range olds {
		for _, new := range news[min(max(i-reach, 0), len(news)):min(i+reach+1, len(news))] {
			if score := p.likeness(old, new); score > 0 {
				// Among equals, the pair with the fewest differences is the one.
				if pairs := len(olds) * len(news); pairs > 1 && pairs <= maxTrials && !p.isTrial {
					score += 0.01 / float64(1+p.differences(old, new))
				}
				matches = append(matches, match{old, new, score})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return matches
}

// maxTrials is the most pairs of alternatives that are compared only to choose among them.
const maxTrials = 64

// differences counts what comparing two types would report.
func (p *pairing) differences(old, new *schema.Type) int {
	trial := &pairing{comparison: p.comparison, old: p.old, new: p.new, isTrial: true, bodies: map[[2]*schema.Type]*node{}, inherited: map[string]bool{}}
	trial.site(trial.below(&node{}, step{kind: variantStep}, old, new))
	return len(trial.findings)
}

// likeness is 0 for two alternatives that are not one, and grows with what they share.
func (p *pairing) likeness(oldSite, newSite *schema.Type) float64 {
	old, new := p.old.Resolve(oldSite), p.new.Resolve(newSite)
	if !old.Kinds.Overlaps(new.Kinds) || tagsDiffer(old, new) {
		return 0
	}
	// Two types that each side declares are two things, however alike.
	if p.new.Types[oldSite.Ref] != nil && p.old.Types[newSite.Ref] != nil && len(old.Fields) > 0 {
		return 0
	}
	if schema.Equal(old, new) {
		return 4
	}
	if old.Items != nil && new.Items != nil {
		old, new = p.old.Resolve(old.Items), p.new.Resolve(new.Items)
		if !old.Kinds.Overlaps(new.Kinds) {
			return 0.1
		}
	}
	shared := 0.0
	for _, f := range old.Fields {
		if g := new.Field(f.Name); g != nil {
			shared++
			if len(f.Type.Enum) == 1 && slices.Equal(f.Type.Enum, g.Type.Enum) {
				return 3
			}
		}
	}
	if fewest := min(len(old.Fields), len(new.Fields)); fewest > 0 {
		if 2*shared < float64(fewest) {
			return 0
		}
		return 1 + shared/float64(max(len(old.Fields), len(new.Fields)))
	}
	score := 0.5
	for _, same := range []bool{
		old.Kinds == new.Kinds,
		len(old.Enum) > 0 == (len(new.Enum) > 0),
		enumsOverlap(old, new),
		old.Keywords.Get(schema.Format) == new.Keywords.Get(schema.Format),
	} {
		if same {
			score += 0.1
		}
	}
	return score
}

// tagsDiffer reports whether a field that can have only one value tells two objects apart.
func tagsDiffer(old, new *schema.Type) bool {
	return slices.ContainsFunc(old.Fields, func(f *schema.Field) bool {
		g := new.Field(f.Name)
		return g != nil && len(f.Type.Enum) == 1 && len(g.Type.Enum) == 1 && f.Type.Enum[0] != g.Type.Enum[0]
	})
}
