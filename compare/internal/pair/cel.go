package pair

import (
	"slices"

	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// celRules matches validation rules by what they parse to. Their order and messages do not matter.
func (w *walker) celRules(p *Place, was, now *schema.Type) {
	gone, fresh := rulesWithout(was.Rules, now.Rules), rulesWithout(now.Rules, was.Rules)
	if len(gone) > 0 && len(fresh) > 0 {
		gone, fresh = withoutRespelled(gone, fresh), withoutRespelled(fresh, gone)
	}
	for _, rule := range fresh {
		m := CELRule{Place: p, Was: was, Now: now, NewRule: &rule}
		if i := predecessor(rule, gone); i >= 0 {
			m.OldRule = new(gone[i])
			gone = slices.Delete(gone, i, i+1)
		}
		w.note(m)
	}
	for _, rule := range gone {
		w.note(CELRule{Place: p, Was: was, Now: now, OldRule: &rule})
	}
}

func rulesWithout(a, b []schema.Validation) []schema.Validation {
	return slices.DeleteFunc(slices.Clone(a), func(rule schema.Validation) bool {
		return slices.ContainsFunc(b, func(other schema.Validation) bool {
			return rule.Rule == other.Rule && rule.OptionalOldSelf == other.OptionalOldSelf
		})
	})
}

// withoutRespelled drops the rules that parse to the same expression as one of the others.
func withoutRespelled(rules, others []schema.Validation) []schema.Validation {
	respelled := func(rule schema.Validation) schema.Validation {
		return schema.Validation{Rule: celtree.Respell(rule.Rule), OptionalOldSelf: rule.OptionalOldSelf}
	}
	known := map[schema.Validation]bool{}
	for _, other := range others {
		known[respelled(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule schema.Validation) bool { return known[respelled(rule)] })
}

// IsImmutability reports whether a rule only forbids a value to change.
func IsImmutability(rule schema.Validation) bool {
	return !rule.OptionalOldSelf && celtree.IsImmutability(rule.Rule)
}

// predecessor returns the index of the rule that a new one rewrites: it has the same message,
// or else reads a field that the new one reads too. An unrelated rule is an addition.
func predecessor(rule schema.Validation, gone []schema.Validation) int {
	if IsImmutability(rule) {
		return -1
	}
	sameMessage := func(old schema.Validation) bool { return old.Message != "" && old.Message == rule.Message }
	if i := slices.IndexFunc(gone, sameMessage); i >= 0 {
		return i
	}
	best, most := -1, -1
	names := celtree.Selects(rule.Rule)
	for i, old := range gone {
		others := celtree.Selects(old.Rule)
		common := len(names) - len(sets.Without(names, others))
		if (common > 0 || len(names) == 0 || len(others) == 0) && common > most {
			best, most = i, common
		}
		if most == len(names) {
			break // no later one has more in common
		}
	}
	return best
}

// Readers returns the rules of a CRD's new side that see the value at a place, and the widest access
// that a rule of either side has to it.
func (p *Place) Readers() (readers []schema.Validation, widest celtree.Access) {
	var path schema.Path
	for ; p != nil; p = p.Parent {
		for _, rule := range p.Old.Rules {
			widest = max(widest, celtree.AccessOf(rule.Rule, path))
		}
		for _, rule := range p.New.Rules {
			if access := celtree.AccessOf(rule.Rule, path); access > celtree.ByPresence {
				readers, widest = append(readers, rule), max(widest, access)
			}
		}
		switch p.Step.Kind {
		case schema.FieldStep, schema.ItemStep, schema.ValueStep:
			path = slices.Insert(path, 0, p.Step)
		case schema.VariantStep, schema.PartStep:
			return nil, celtree.Unseen // these only validate, and give a value no type
		}
	}
	return readers, widest
}
