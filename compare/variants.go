package compare

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// annotations say something of a field, whichever alternative its value takes.
var annotations = []schema.Keyword{schema.Default, schema.Deprecated, schema.ReadOnly, schema.WriteOnly}

// alignUnions returns t, or t as a union of one alternative where the other side is a union
// and nothing more. Site is the use of t, before it was resolved.
func alignUnions(site, t, other *schema.Type) *schema.Type {
	if len(t.Variants) > 0 || len(other.Variants) == 0 || len(other.Fields) > 0 || other.Items != nil || other.Values != nil ||
		other.Kinds != schema.Any && other.Kinds != schema.Object || t.Kinds == schema.Any && !hasBody(t) {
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
	var kept []*schema.Type
	pair := func(i, j int) {
		p.descend(n, step{kind: variantStep}, olds[i], news[j])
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
	for i, j := p.mostAlike(olds, news); i >= 0; i, j = p.mostAlike(olds, news) {
		pair(i, j)
	}
	for _, old := range olds {
		f := p.report(variantRemoved, n, "no longer "+describeVariant(old))
		f.old, f.variant = schema.Quote(old.String()), old
	}
	for _, new := range news {
		f := p.report(variantAdded, n, "may now be "+describeVariant(new))
		f.new = schema.Quote(new.String())
		if n.new.Keywords.Has(schema.Exclusive) && !n.new.Keywords.Has(schema.Discriminator) &&
			slices.ContainsFunc(kept, func(old *schema.Type) bool { return swallows(p.new.Resolve(new), p.old.Resolve(old)) }) {
			f.effect, f.detail = breaks, f.detail+", which existing values match too, so that oneOf rejects them"
		}
	}
	return len(olds)+len(news) > 0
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

// mostAlike returns the indexes of the two alternatives most likely to be one, or -1.
func (p *pairing) mostAlike(olds, news []*schema.Type) (int, int) {
	bestOld, bestNew, best := -1, -1, 0.0
	for i, old := range olds {
		for j, new := range news {
			if score := p.likeness(old, new); score > best {
				bestOld, bestNew, best = i, j, score
			}
		}
	}
	return bestOld, bestNew
}

// likeness is 0 for two alternatives that are not one, and grows with what they share.
func (p *pairing) likeness(oldSite, newSite *schema.Type) float64 {
	old, new := p.old.Resolve(oldSite), p.new.Resolve(newSite)
	if !old.Kinds.Overlaps(new.Kinds) || tagsDiffer(old, new) {
		return 0
	}
	if schema.Equal(old, new) {
		return 4
	}
	// Two types that each side declares are two things, however alike.
	if p.new.Types[oldSite.Ref] != nil && p.old.Types[newSite.Ref] != nil && len(old.Fields) > 0 {
		return 0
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
		len(without(enumValues(old), enumValues(new))) < len(old.Enum),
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
