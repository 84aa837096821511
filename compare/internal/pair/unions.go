package pair

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Bounds on the work of matching alternatives.
const (
	maxVariants = 1000 // stops nested unions from multiplying
	maxTrials   = 64   // pairs of alternatives that are compared only to choose among them
)

// variants matches the alternatives of two unions, and reports whether any came or went.
func (w *walker) variants(p *Place) bool {
	olds, news := p.Old.Variants, p.New.Variants
	if len(olds) == 0 && len(news) == 0 {
		return false
	}
	if len(olds) == 0 || len(news) == 0 {
		w.note(Union{Place: p})
		return true
	}
	was, now := flatten(w.OldAPI, p.Old, news), flatten(w.NewAPI, p.New, olds)
	olds, news = was.alternatives, now.alternatives
	var matched []candidate
	u := Union{Place: p}
	wasKept, isKept := map[*schema.Type]bool{}, map[*schema.Type]bool{}
	keep := func(old, new *schema.Type) {
		if wasKept[old] || isKept[new] {
			return
		}
		w.alternative(p, old, new)
		wasKept[old], isKept[new] = true, true
		matched = append(matched, candidate{old: old, new: new})
	}
	alike := sets.ByKey(news, outwardOf)
	for _, old := range slices.Backward(olds) {
		for _, new := range alike[outwardOf(old)] {
			if !wasKept[old] && (old.Ref != "" || schema.Equal(old, new)) {
				keep(old, new)
			}
		}
	}
	for _, c := range w.likest(notIn(wasKept, olds), notIn(isKept, news)) {
		keep(c.old, c.new)
	}
	u.Gone, u.Fresh = notIn(wasKept, olds), notIn(isKept, news)
	if len(u.Gone)+len(u.Fresh) == 0 {
		// Where alternatives come or go, the union as a whole is put to the prover anyway.
		if isRegrouped(was, now, matched) {
			w.note(Regrouping{p})
		}
		return false
	}
	w.note(u)
	return true
}

func notIn(set map[*schema.Type]bool, types []*schema.Type) []*schema.Type {
	return slices.DeleteFunc(slices.Clone(types), func(t *schema.Type) bool { return set[t] })
}

// outward is what two alternatives must share to be the same. It tells most of a large union's apart.
type outward struct {
	ref string
	tag schema.Value // the least value that it, or one of its fields, is fixed to
}

func outwardOf(t *schema.Type) outward {
	if t.Ref != "" {
		return outward{ref: t.Ref}
	}
	var tags []schema.Value
	if len(t.Enum) == 1 {
		tags = append(tags, t.Enum[0].Value)
	}
	for _, f := range t.Fields {
		if len(f.Type.Enum) == 1 {
			tags = append(tags, f.Type.Enum[0].Value)
		}
	}
	if len(tags) == 0 {
		return outward{}
	}
	return outward{tag: slices.Min(tags)}
}

// candidate is two alternatives that could be one.
type candidate struct {
	old, new *schema.Type
	score    float64
}

// likest returns the candidates, the most alike first.
func (w *walker) likest(olds, news []*schema.Type) []candidate {
	var candidates []candidate
	pairs := len(olds) * len(news)
	breakTies := pairs > 1 && pairs <= maxTrials
	// In a huge union, an alternative is looked for only near its old place.
	reach := max(maxVariants*maxTrials/max(len(olds), 1), 2)
	for i, old := range olds {
		from, to := min(max(i-reach, 0), len(news)), min(i+reach+1, len(news))
		for _, new := range news[from:to] {
			score := w.likeness(old, new)
			if score == 0 {
				continue
			}
			// Within a trial, only alternatives that can hold no further union are tried.
			if breakTies && (!w.isTrial || old.Ref == "" && !old.HasBody()) {
				differences := w.differences(old, new)
				if score += 0.01 / float64(1+differences); differences == 0 {
					score += 4 // as if they were equal
				}
			}
			candidates = append(candidates, candidate{old, new, score})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return candidates
}

// differences counts where two types differ in more than their wording.
func (w *walker) differences(old, new *schema.Type) int {
	return len(sets.Filter(w.trial(old, new).Matches, func(m Match) bool {
		_, onlyWording := m.(Wording)
		return !onlyWording && !respellsBound(m)
	}))
}

// respellsBound reports whether an integer's bound only became inclusive or exclusive, as `< 2` is `<= 1`.
func respellsBound(m Match) bool {
	k, isKeyword := m.(Keyword)
	if !isKeyword || k.Was.Kinds != schema.Integer || k.Now.Kinds != schema.Integer {
		return false
	}
	inclusive, exclusive, inwards := schema.Maximum, schema.ExclusiveMaximum, big.NewRat(-1, 1)
	if k.Name == schema.Minimum || k.Name == schema.ExclusiveMinimum {
		inclusive, exclusive, inwards = schema.Minimum, schema.ExclusiveMinimum, big.NewRat(1, 1)
	}
	last := func(t *schema.Type) schema.Value {
		if n := t.Keywords.Get(exclusive).Rat(); n != nil {
			return schema.RatValue(n.Add(n, inwards))
		}
		return t.Keywords.Get(inclusive)
	}
	return (k.Name == inclusive || k.Name == exclusive) && last(k.Was) == last(k.Now)
}

// likeness is 0 for two alternatives that are not one, and grows with what they share.
func (w *walker) likeness(oldSite, newSite *schema.Type) float64 {
	old, new := w.OldAPI.Resolve(oldSite), w.NewAPI.Resolve(newSite)
	if !old.Kinds.Overlaps(new.Kinds) || tagsDiffer(old, new) {
		return 0
	}
	// Two types that each side declares are two things, however alike.
	if w.NewAPI.Types[oldSite.Ref] != nil && w.OldAPI.Types[newSite.Ref] != nil && len(old.Fields) > 0 {
		return 0
	}
	if schema.Equal(old, new) {
		return 4
	}
	if old.Items != nil && new.Items != nil {
		old, new = w.OldAPI.Resolve(old.Items), w.NewAPI.Resolve(new.Items)
		if !old.Kinds.Overlaps(new.Kinds) {
			return 0.1
		}
	}
	if len(old.Fields) > 0 && len(new.Fields) > 0 {
		return objectLikeness(old, new)
	}
	return scalarLikeness(old, new)
}

func objectLikeness(old, new *schema.Type) float64 {
	shared := 0
	for _, was := range old.Fields {
		now := new.Field(was.Name)
		if now == nil {
			continue
		}
		if isTag := len(was.Type.Enum) == 1; isTag && slices.Equal(was.Type.Enum, now.Type.Enum) {
			return 3
		}
		shared++
	}
	if 2*shared < min(len(old.Fields), len(new.Fields)) {
		return 0
	}
	return 1 + float64(shared)/float64(max(len(old.Fields), len(new.Fields)))
}

func scalarLikeness(old, new *schema.Type) float64 {
	score := 0.5
	for _, same := range []bool{
		old.Kinds == new.Kinds,
		(len(old.Enum) > 0) == (len(new.Enum) > 0),
		enumsOverlap(old, new),
		old.Keywords.Get(schema.Format) == new.Keywords.Get(schema.Format),
	} {
		if same {
			score += 0.1
		}
	}
	return score
}

// enumsOverlap reports whether two enums have a value in common.
func enumsOverlap(a, b *schema.Type) bool {
	return len(sets.Without(a.EnumValues(), b.EnumValues())) < len(a.Enum)
}

// tagsDiffer reports whether a field that can have only one value tells two objects apart.
func tagsDiffer(a, b *schema.Type) bool {
	return slices.ContainsFunc(a.Fields, func(f *schema.Field) bool {
		other := b.Field(f.Name)
		return other != nil && len(f.Type.Enum) == 1 && len(other.Type.Enum) == 1 && f.Type.Enum[0] != other.Type.Enum[0]
	})
}
