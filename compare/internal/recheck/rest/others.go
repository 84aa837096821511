package rest

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/literal"
)

// Asked about a composed schema as a whole, the prover may only repeat a break that is reported. Once that
// one is accepted, or excused as alpha, another would pass. So the others are asked about by themselves.

// otherBreaks returns what breaks by the subschemas alone in which no finding tells of a break.
func (c *Checker) otherBreaks(t task) []Break {
	edits := unreportedEdits{c, map[pair]*literal.Schema{}}
	edited := edits.applyTo(t.pair, t.reportedAt)
	if edited == t.from {
		return nil
	}
	// Half of an edit may break what the whole does not, so only an example that To refuses counts.
	return slices.DeleteFunc(c.asWhole(pair{t.from, edited}), func(b Break) bool {
		return b.Value == "" || confirmed(b.Value, t.pair) == nil
	})
}

// unreportedEdits makes From with some subschemas of To: those that have a break, and no reported one.
type unreportedEdits struct {
	*Checker
	made map[pair]*literal.Schema
}

// applyTo returns From itself where there are none. With reportedAt, a finding is about the two schemas
// or those that they are merged into, so their alternatives may not be each other's counterparts.
func (u unreportedEdits) applyTo(outer pair, reportedAt bool) *literal.Schema {
	p := pair{outer.from.Target(), outer.to.Target()}
	if u.made[p] == nil {
		u.made[p] = p.from // which ends a cycle
		u.made[p] = u.applyToParts(p, reportedAt || outer.isIn(u.reportedAt))
	}
	if u.made[p] == p.from {
		return outer.from
	}
	return u.made[p]
}

func (u unreportedEdits) applyToParts(p pair, reportedAt bool) *literal.Schema {
	parts := slices.Clone(p.from.Parts())
	for i, from := range u.counterparts(p) {
		to := p.to.Parts()[i]
		inner := pair{from.Schema, to.Schema}
		if from.Schema == nil || u.same(inner) || isCondition(to) || reportedAt && to.IsAlternative() && to.Ref() == "" {
			continue
		}
		edited := from.Schema
		switch {
		case to.AlwaysApplies():
			edited = u.applyTo(inner, reportedAt)
		case inner.isIn(u.reportedWithin):
			edited = u.applyTo(inner, false)
		case len(u.check(inner)) > 0:
			edited = to.Schema
		}
		if edited != from.Schema {
			parts[slices.Index(parts, from)].Schema = edited
		}
	}
	if slices.Equal(parts, p.from.Parts()) {
		return p.from
	}
	return literal.New(p.from.Keywords(), parts...)
}
