package prove

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// A question costs as much as the objects and unions around it have members. Where hundreds of those all change,
// each is first asked about alone, which proves most that are harmless. Of the others, the first ones get
// examples. The rest are left undecided, which fails a gate just the same.

const (
	wide        = 250    // in weight, which hardly any real type has
	wideMembers = 25_000 // the weight of all the wide types that questions lead through, counted each time
	deep        = 32     // lists and maps inside one another; an example costs the square of that
)

// What a member weighs, where an optional field weighs one and a required field two.
const (
	alternativeWeight = 5
	ruleWeight        = 5
	requiredPerWeight = 30 // in an update, a server goes through an object's fields again for each that is set
)

type wideBudget struct {
	left        int  // weight
	owesExample bool // the first one is looked for at any width
}

// sides returns a step's schemas, resolved.
func (p *Prover) sides(step Pair) (old, new *schema.Type) {
	return p.forward.APIs[view.From].Resolve(step.Old), p.forward.APIs[view.To].Resolve(step.New)
}

func (p *Prover) weight(step Pair) int {
	old, new := p.sides(step)
	fields, required := max(len(old.Fields), len(new.Fields)), min(p.countRequired(old), p.countRequired(new))
	weight := fields + required +
		alternativeWeight*max(len(old.Variants), len(new.Variants)) + ruleWeight*max(len(old.Rules), len(new.Rules))
	if p.forward.Prunes() {
		weight += required * required / requiredPerWeight
	}
	return weight
}

// countRequired remembers its answer for a wide object, which every question about its fields asks for.
func (p *Prover) countRequired(t *schema.Type) int {
	count, isKnown := p.required[t]
	if isKnown {
		return count
	}
	for _, f := range t.Fields {
		if f.Presence == schema.Required {
			count++
		}
	}
	if len(t.Fields) > wide {
		p.required[t] = count
	}
	return count
}

// wideWeight returns the weight of the wide types on a way.
func (p *Prover) wideWeight(way []Pair) (total int) {
	for _, step := range way {
		if weight := p.weight(step); weight > wide {
			total += weight
		}
	}
	return total
}

// affords reports whether a question of some weight can still be asked whole, and counts it.
func (p *Prover) affords(weight int) bool {
	owed := p.wide.owesExample
	p.wide = wideBudget{left: p.wide.left - weight}
	return owed || p.wide.left >= 0
}

func isDeep(way []Pair) bool {
	depth := 0
	for _, step := range way {
		if step.Kind == schema.ItemStep || step.Kind == schema.ValueStep {
			depth++
		}
	}
	return depth > deep
}

// decideLarge answers a question whose way is wide or deep.
func (p *Prover) decideLarge(q Question, weight int) Answer {
	part, hasPart := p.alone(q)
	// That a part can be reached says little of the whole, so there the part comes last.
	if hasPart && !q.ExampleOnly && !q.onlyReach && p.decide(part).Proof == Harmless {
		return Answer{Proof: Harmless}
	}
	switch {
	case q.ProofOnly && !hasPart, !isDeep(q.Way) && p.affords(weight):
		return p.decide(q)
	case q.ExampleOnly, hasPart && !q.onlyReach:
		return Answer{Proof: Undecided}
	}
	return p.decide(part)
}

// alone returns a question that asks only for a proof, without the rest of the wide or deep types around the
// difference. It has every answer that the whole has, so a proof for it is one for the whole.
// It reports whether anything could be left out.
func (p *Prover) alone(q Question) (Question, bool) {
	q.ProofOnly = true
	if q.Defaulted != "" || q.Reread || q.Moved != "" || q.Readers != nil || q.Given != nil {
		return q, false
	}
	// Among alternatives and negations, only the whole tells what a difference does.
	last := len(q.Way) - 1
	if i := slices.IndexFunc(q.Way, func(step Pair) bool { return step.IsInPlace() || step.entersSomePart() }); i > 0 {
		last = i - 1
	}
	for i := last; i >= 0; i-- {
		step, isSmaller := q.Way[i], false
		if i > 0 && !p.isReadByItself(q.Way[:i+1]) {
			continue
		}
		if p.weight(step) > wide {
			step, isSmaller = p.withoutOtherMembers(&q, step, q.Way[i+1:])
		}
		if isSmaller || i > 0 && (p.weight(q.Way[i-1]) > wide || isDeep(q.Way[:i+1])) {
			step.Step = schema.Step{}
			q.Way, q.Old, q.New = slices.Concat([]Pair{step}, q.Way[i+1:]), nil, nil
			return q, true
		}
	}
	return q, false
}

// isReadByItself reports whether the value at the end of a way is left as it is by what holds it: that fills
// in no default, drops no null and keeps no unknown field for it.
func (p *Prover) isReadByItself(way []Pair) bool {
	last := len(way) - 1
	old, new := p.sides(way[last])
	if old.Nullable != new.Nullable || old.Keywords.Has(schema.Default) || new.Keywords.Has(schema.Default) {
		return false
	}
	for i := last; way[i].Kind == schema.ItemStep; i-- {
		if old, new := p.sides(way[i-1]); old.Keywords.Has(schema.PreserveUnknown) || new.Keywords.Has(schema.PreserveUnknown) {
			return false
		}
	}
	return true
}

// withoutOtherMembers leaves a step's schemas only the rule, the field or the alternatives that are in question.
func (p *Prover) withoutOtherMembers(q *Question, step Pair, below []Pair) (Pair, bool) {
	was, now := p.sides(step)
	old, new := *was, *now
	switch {
	case len(below) == 0 && q.Rewritten != nil:
		isRewritten := func(rule schema.Validation) bool { return slices.Contains(q.Rewritten, rule) }
		old.Rules, new.Rules = sets.Filter(old.Rules, isRewritten), sets.Filter(new.Rules, isRewritten)
		if names, seesAny := fieldsSeen(q.Rewritten); !seesAny && hasOnlyFields(was) && hasOnlyFields(now) {
			for _, t := range []*schema.Type{&old, &new} {
				seen := sets.Filter(t.Fields, func(f *schema.Field) bool { return slices.Contains(names, f.Name) })
				*t = schema.Type{Kinds: t.Kinds, Nullable: t.Nullable, Fields: seen, Rules: t.Rules}
			}
		}
	case len(below) == 0 && q.Required != "" && !step.Overlaps:
		for _, t := range []*schema.Type{&old, &new} {
			f := t.Field(q.Required)
			if f == nil || f.Undeclared || f.Inline {
				return step, false
			}
			*t = schema.Type{Kinds: t.Kinds, Nullable: t.Nullable, Fields: []*schema.Field{f}}
		}
	case len(below) > 0 && below[0].Kind == schema.VariantStep && !p.forward.Prunes():
		tags := p.tagsOf(below[0])
		old.Variants, new.Variants = p.mayTake(tags, was, view.From), p.mayTake(tags, now, view.To)
	}
	size := func(t *schema.Type) int { return len(t.Rules) + len(t.Fields) + len(t.Variants) }
	if size(&old)+size(&new) == size(was)+size(now) {
		return step, false
	}
	step.Old, step.New = &old, &new
	return step, true
}

// fieldsSeen returns the only fields of their object that some rules can meet, unless they may see any.
func fieldsSeen(rules []schema.Validation) (names []string, seesAny bool) {
	for _, rule := range rules {
		more, seesAny := celtree.FieldsSeen(rule.Rule, nil)
		if seesAny {
			return nil, true
		}
		names = append(names, more...)
	}
	return names, false
}

// hasOnlyFields reports whether a type is an object that holds its own fields and nothing else. CEL cannot count those.
func hasOnlyFields(t *schema.Type) bool {
	return t.Kinds == schema.Object && t.Values == nil && !t.Keywords.Has(schema.PreserveUnknown) && !t.Keywords.Has(schema.Embedded) &&
		!t.HasUnknownFields() && !slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return f.Inline })
}
