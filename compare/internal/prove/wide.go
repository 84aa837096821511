package prove

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// An example costs as much as the objects and unions around it have members. Where thousands of those all change,
// the first ones get examples. The rest are only proved harmless, or left undecided, which fails a gate just the same.

const (
	wide        = 250    // members, which hardly any real type has
	wideMembers = 25_000 // in all the wide types that examples lead through, counted each time
)

type wideBudget struct {
	left        int  // members
	owesExample bool // the first one is looked for at any width
}

func (p *Prover) width(step Pair) int {
	width := 0
	for side, t := range []*schema.Type{step.Old, step.New} {
		resolved := p.forward.APIs[side].Resolve(t)
		width = max(width, len(resolved.Fields)+len(resolved.Variants))
	}
	return width
}

// affords reports whether an example can still be looked for along a way, and counts it.
func (p *Prover) affords(way []Pair) bool {
	members := 0
	for _, step := range way {
		if width := p.width(step); width > wide {
			members += width
		}
	}
	if members == 0 {
		return true
	}
	owed := p.wide.owesExample
	p.wide = wideBudget{left: p.wide.left - members}
	return owed || p.wide.left >= 0
}

// belowWideObjects returns the same question about the value of a wide object's field alone, where there is one.
// It has every answer that the whole has, so a proof for it is one for the whole.
func (p *Prover) belowWideObjects(q Question) Question {
	if q.Defaulted != "" || q.Reread || q.Moved != "" || q.Readers != nil || slices.ContainsFunc(q.Way, Pair.IsInPlace) {
		return q
	}
	for i := len(q.Way) - 1; i > 0; i-- {
		if step := q.Way[i]; step.Kind == schema.FieldStep && p.width(q.Way[i-1]) > wide && p.isReadByItself(step) {
			q.Way = slices.Concat([]Pair{{Old: step.Old, New: step.New}}, q.Way[i+1:])
			q.Old, q.New = nil, nil
			break
		}
	}
	return q
}

// isReadByItself reports whether an object leaves a field as it is: it fills in no default, and drops no null.
func (p *Prover) isReadByItself(field Pair) bool {
	old, new := p.forward.APIs[view.From].Resolve(field.Old), p.forward.APIs[view.To].Resolve(field.New)
	return old.Nullable == new.Nullable && !old.Keywords.Has(schema.Default) && !new.Keywords.Has(schema.Default)
}
