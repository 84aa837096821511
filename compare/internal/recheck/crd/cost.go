package crd

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// A new rule that is true of every valid value can still cost more than a server allows. Where the server's
// estimate leaves room for that, this file runs it on the largest values.

const (
	// budgetShare is how much of an object's budget new rules may take untried. The old ones may have the rest.
	budgetShare = 0.5

	mostCostChecks = 16 // for one CRD, since each can take seconds
	mostGrownAlone = 6  // parts of the value of one rule
)

// checkCost takes a difference that is otherwise harmless. Its rules share a budget with those of earlier ones.
func (c *Checker) checkCost(kind *schema.Resource, change *apiserver.Change, d apiserver.Difference) Outcome {
	added := change.AddedCost(d.Path)
	if added.Worst() == 0 {
		return harmless
	}
	c.costlier[change] = append(c.costlier[change], added)
	var plans [][]schema.Path
	if added.OneRule > 1 {
		for _, part := range added.Reads[:min(len(added.Reads), mostGrownAlone)] {
			plans = append(plans, []schema.Path{part})
		}
		if len(added.Reads) > 1 {
			plans = append(plans, added.Reads)
		}
	}
	var together, places []schema.Path
	total := 0.0
	for _, one := range c.costlier[change] {
		together, places, total = slices.Concat(together, one.Around, one.Reads), append(places, one.Path), total+one.Total
	}
	if total > budgetShare {
		plans = append(plans, together)
	}
	if len(plans) == 0 {
		return harmless
	}
	if c.costChecks++; c.costChecks > mostCostChecks {
		return Outcome{Proof: prove.Undecided, Doubt: "a new rule may cost more than a server allows"}
	}
	from, to, err := change.Around(d, places...)
	if err != nil {
		return harmless // as in try
	}
	t := newTrial(kind, d, judge.Upgrade{From: from, To: to}, &c.steps)
	for _, grown := range plans {
		if outcome := t.tryLargest(grown, append(slices.Clip(added.Reads), d.Path)); outcome.Proof != prove.Harmless {
			delete(c.costlier, change) // they have their finding
			outcome.places = places
			return outcome
		}
	}
	return harmless
}

// tryLargest makes some parts of an object as large as the old side takes them. It should also have those that are read.
func (t *trial) tryLargest(grown, read []schema.Path) Outcome {
	seed := t.objectWith(slices.Concat(grown, read))
	if seed == nil {
		seed = t.objectWith(append(slices.Clip(grown), t.Path))
	}
	if seed == nil {
		return harmless
	}
	object, shortBy := t.largest(seed, grown)
	if object == nil {
		return harmless
	}
	return t.judgeCost(object, shortBy)
}

// largest returns the largest object that the old side is found to take, or nil. A rule may limit its size,
// or run out on it. It also returns how many times as long a list in it could be.
func (t *trial) largest(seed map[string]any, grown []schema.Path) (found map[string]any, shortBy float64) {
	const closeEnough = 16 // it stops within such a part of the least room that is too much
	enough, tooMuch := sizeOf(seed), largestObject+1
	for room := largestObject; tooMuch-enough > max(tooMuch/closeEnough, 1); room = (enough + tooMuch) / 2 {
		g := grower{grown: grown, shortBy: 1}
		object := g.grow(t.From.Root, nil, seed, room).(map[string]any)
		if t.From.Apply(object, nil).Keeps(object) {
			found, shortBy, enough = object, g.shortBy, room
		} else {
			tooMuch = min(room, sizeOf(object))
		}
	}
	return found, shortBy
}

// judgeCost also reckons what an object would cost if a list in it were some times as long.
func (t *trial) judgeCost(object map[string]any, times float64) Outcome {
	found := t.Judge(judge.Write{Object: object})
	if found == nil && t.To.Root.HasTransitions() {
		found = t.Judge(judge.Write{Object: object, Stored: object})
	}
	if found != nil && slices.ContainsFunc(found.Errors, apiserver.Error.IsAboutCost) {
		return Outcome{Proof: prove.ByExample, Break: found}
	}
	if found != nil || times == 1 {
		return harmless // any other break has a difference of its own
	}
	costIn := func(v *apiserver.Version) float64 { return v.Root.CostOf(v.Root.Read(object).Value).Worst() }
	if was, now := costIn(t.From), costIn(t.To); now*times > 1 && (was*times <= 1 || now > 2*was) {
		doubt := fmt.Sprintf("a new rule may cost more than a server allows on about %.0f,000 items", mostItems/now/1000)
		return Outcome{Proof: prove.Undecided, Doubt: doubt}
	}
	return harmless
}

// objectWith returns a small object that the old side takes, and that has something at each of some paths, or nil.
func (t *trial) objectWith(paths []schema.Path) (object map[string]any) {
	lacksOne := func(e *accept.Encoder, _ accept.Schema, v view.Value) sat.Formula {
		return e.And(sets.Map(paths, func(path schema.Path) sat.Formula { return has(e, v.Under(view.From), path) })...).Not()
	}
	t.decide(prove.Question{Way: t.wayAlong(nil), Concern: lacksOne, ExampleOnly: true}, func(w judge.Write) bool {
		if t.From.Apply(w.Object, nil).Keeps(w.Object) {
			object = w.Object
		}
		return object != nil
	})
	return object
}

// has holds if something was sent at a path. No list or map is empty on the way there, or at its end.
func has(e *accept.Encoder, v view.Value, path schema.Path) sat.Formula {
	inEach := func(kind schema.Kinds, elements view.Elements) sat.Formula {
		hasRest := func(one view.Entry) sat.Formula {
			if len(path) == 0 {
				return sat.True
			}
			return has(e, one.Value, path[1:])
		}
		return e.And(e.Is(v.Term, kind), elements.AtLeast(1, hasRest), elements.All(hasRest))
	}
	switch t := v.Type(); {
	case v.Fixed != "":
		return sat.False
	case len(path) > 0 && path[0].Kind == schema.FieldStep:
		hasRest := func(field view.Value) sat.Formula { return has(e, field, path[1:]) }
		return e.And(e.Is(v.Term, schema.Object), e.Some(v.Field(path[0].Name), hasRest))
	case t.Items != nil:
		return inEach(schema.Array, v.Items())
	case t.Values != nil:
		return inEach(schema.Object, v.Entries())
	case t.Kinds != schema.Any && t.Kinds.Overlaps(schema.String):
		return e.Is(v.Term, schema.String)
	}
	return sat.True
}
