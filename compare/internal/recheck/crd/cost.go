package crd

import (
	"fmt"
	"math"
	"slices"
	"strconv"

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
	object, g := t.largest(seed, grown)
	if outcome := t.judgeCost(object, g.shortBy); outcome.Proof != prove.Harmless {
		return outcome
	}
	for i, path := range grown {
		if !t.bothDeclare(path) || g.wanted[i] <= 2*g.made[i] {
			continue
		}
		// What could not be grown is reckoned, with two loops over a list.
		times := 1 / costOf(t.To, object)
		if at := path.In(t.from); at.Items != nil || at.Values != nil {
			times = math.Sqrt(times)
		}
		if affordable := times * float64(max(g.made[i], 1)); affordable < float64(g.wanted[i]) && !t.isNeverLarger(path, min(int(affordable), max(2*g.made[i], mostItems))) {
			return Outcome{Proof: prove.Undecided, Doubt: "a new rule may cost more than a server allows on a larger " + path.String()}
		}
	}
	return harmless
}

// largest returns the largest object that the old side is found to take, and how that was grown. A rule may limit
// its size, or run out on it, and the grower may not know how to make it valid.
func (t *trial) largest(seed map[string]any, grown []schema.Path) (found map[string]any, how *grower) {
	const closeEnough = 16 // it stops within such a part of the least room that is too much
	found, how = seed, newGrower(grown)
	var wanted []int
	enough, tooMuch := sizeOf(seed), largestObject+1
	for room := largestObject; tooMuch-enough > max(tooMuch/closeEnough, 1); room = (enough + tooMuch) / 2 {
		g := newGrower(grown)
		object := g.grow(t.From.Root, nil, seed, room).(map[string]any)
		result := t.From.Apply(object, nil)
		if wanted == nil || slices.ContainsFunc(result.Errors, apiserver.Error.IsAboutCost) {
			wanted = g.wanted
		}
		if result.Keeps(object) {
			found, how, enough = object, g, room
		} else {
			tooMuch = min(room, sizeOf(object))
		}
	}
	copy(how.wanted, wanted)
	return found, how
}

// isNeverLarger reports whether the old side is proved to take no larger string, list or map at a path.
func (t *trial) isNeverLarger(path schema.Path, size int) bool {
	limit := &schema.Type{}
	for _, keyword := range []schema.Keyword{schema.MaxLength, schema.MaxItems, schema.MaxProperties} {
		limit.Keywords.Set(keyword, schema.Value(strconv.Itoa(size)))
	}
	fits := func(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
		return e.Constraints(s.Below(limit), v)
	}
	q := prove.Question{Way: t.wayAlong(path), Concern: fits, ProofOnly: true}
	return t.decide(q, func(judge.Write) bool { return false }) == prove.Harmless
}

func costOf(v *apiserver.Version, object map[string]any) float64 {
	return v.Root.CostOf(v.Root.Read(object).Value).Worst()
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
	if was, now := costOf(t.From, object), costOf(t.To, object); now*times > 1 && (was*times <= 1 || now > 2*was) {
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
