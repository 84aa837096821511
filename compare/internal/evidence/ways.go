package evidence

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/schema"
)

// startsValue reports whether the places below one lie in a value of their own.
func startsValue(p *pair.Place) bool { return p.Step.Kind == schema.MemberStep || p.Operation != nil }

// isDetached reports whether no validator follows the step to a place: it is a subtype that only a
// discriminator leads to, or a subschema that holds only behind a feature gate or the like.
func isDetached(p *pair.Place) bool {
	return p.Step.Kind == schema.VariantStep && len(p.Parent.New.Variants) == 0 ||
		p.Step.Kind == schema.PartStep && !accept.UnderstandsPart(p.Step.Keyword)
}

// localWay returns the part of the way to a place that all its uses share.
func localWay(p *pair.Place) pair.Way {
	way := pair.Way{p}
	for p.Parent != nil && len(p.Users) == 0 && !startsValue(p.Parent) && !isDetached(p) {
		p = p.Parent
		way = append(way, p)
	}
	slices.Reverse(way)
	// A CRD's schema is a named type that only its kind uses.
	if len(p.Users) == 1 && p.Graph.WrittenOut {
		return slices.Concat(localWay(p.Users[0]), way)
	}
	return way
}

// usersOf returns all the places that lead to one. It returns none if its values also stand alone.
func usersOf(p *pair.Place) []*pair.Place {
	isWhole := p.Parent != nil && startsValue(p.Parent) || isDetached(p)
	standsAlone := isWhole || !p.OuterUse.Has(pair.InRequest|pair.InResponse)
	if standsAlone || !p.Graph.Directed {
		return nil
	}
	if p.Parent != nil {
		return slices.Concat(p.Users, []*pair.Place{p.Parent})
	}
	return p.Users
}

// seedOf returns how the value that a way leads through is used, and the part of the way inside that value.
func seedOf(way pair.Way) (pair.Use, pair.Way) {
	member := slices.IndexFunc(way, func(p *pair.Place) bool { return p.Step.Kind == schema.MemberStep })
	if member < 0 {
		return way[0].Seed, way
	}
	return way[member].Seed, way[member+1:]
}

// outerUse returns how the values that hold a place are used, whatever a not makes of that.
func outerUse(p *pair.Place) pair.Use {
	var use pair.Use
	for _, way := range p.Ways() {
		seed, _ := seedOf(way)
		use |= seed | pair.Reached
	}
	if use == 0 {
		return localWay(p)[0].OuterUse
	}
	return use
}

// wholeWays returns the ways to the subject from the values that a question is about, shortest first.
// There is at least one.
func (c *inquiry) wholeWays(q prove.Question) []pair.Way {
	var ways []pair.Way
	for _, way := range c.place.Ways() {
		seed, inside := seedOf(way)
		if (seed == read) == q.Reversed && len(inside) > 0 && !slices.ContainsFunc(inside, isDetached) {
			ways = append(ways, inside)
		}
	}
	if len(ways) == 0 {
		return []pair.Way{localWay(c.place)}
	}
	return ways
}

// mayOverlap reports whether a place is a oneOf in which it matters that a value matches twice.
// It does not where a discriminator decides, nor between the kinds of object that a server sends:
// it sent them already, whatever else they matched.
func mayOverlap(p *pair.Place, inResponse bool) bool {
	union := receiver(p, inResponse)
	isObject := func(t *schema.Type) bool { return t.Ref != "" || t.Kinds == schema.Object }
	return len(union.Variants) > 0 && pair.IsOneOf(union) &&
		(!inResponse || !slices.ContainsFunc(union.Variants, isObject))
}

// receiver returns the schema of the side that judges a value.
func receiver(p *pair.Place, inResponse bool) *schema.Type {
	if inResponse {
		return p.Old
	}
	return p.New
}

// isDistinct reports whether an alternative plainly shares no value with the others of its union.
func (c *inquiry) isDistinct(alternative *pair.Place, inResponse bool) bool {
	union := receiver(alternative.Parent, inResponse)
	i := slices.Index(union.Variants, receiver(alternative, inResponse))
	return i >= 0 && c.prover.Distinct(union, inResponse)[i]
}

// indirectWay leads through a oneOf or a not, where letting more values in can keep some out.
type indirectWay struct {
	whole pair.Way
	inner pair.Way    // the part from the type that has the oneOf or the not
	oneOf *pair.Place // nil where a not lies on the way
}

// indirectWays returns one way for each such schema around a place.
func (c *inquiry) indirectWays(ways []pair.Way, inResponse bool) []indirectWay {
	const most = 16
	to := c.place
	var found []indirectWay
	seen := map[*pair.Place]bool{}
	for _, way := range ways {
		for i, p := range way {
			var oneOf *pair.Place
			if p.Step.Kind == schema.VariantStep && mayOverlap(p.Parent, inResponse) && !c.isDistinct(p, inResponse) {
				oneOf = p.Parent
			}
			if oneOf == nil && !p.Negates() || seen[p] || len(found) == most {
				continue
			}
			seen[p] = true
			inner := slices.Concat(localWay(p), way[i+1:])
			indirect := indirectWay{whole: way, inner: inner}
			if !slices.ContainsFunc(inner, (*pair.Place).Negates) {
				indirect.oneOf = oneOf
			}
			found = append(found, indirect)
		}
	}
	if mayOverlap(to, inResponse) && !to.IsNegated() && slices.Contains(c.prover.Distinct(receiver(to, inResponse), inResponse), false) {
		found = append(found, indirectWay{whole: ways[0], inner: localWay(to), oneOf: to})
	}
	return found
}

// along returns a question with its way.
func (c *inquiry) along(q prove.Question, way pair.Way) prove.Question {
	// A Go struct lacks what makes a manifest whole: its apiVersion and kind, and mostly its ObjectMeta.
	if r, g := way[0].Resource, way[0].Graph; r != nil && !g.OldAPI.Types[r.Type].IsCustom() {
		q.Old, q.New = g.OldAPI.Resources[r.ID()], g.NewAPI.Resources[r.ID()]
	}
	for _, p := range way {
		step := prove.Pair{Step: stepTo(p), Old: p.Old, New: p.New}
		switch last := len(q.Way) - 1; {
		case p.Old == nil || p.New == nil:
		case last < 0:
			q.Way = []prove.Pair{{Old: p.Old, New: p.New}}
		case step.Kind != schema.NoStep:
			q.Way = append(q.Way, step)
		default:
			// The place is what the one before refers to, in the form in which its two sides were matched.
			q.Way[last].Old, q.Way[last].New = p.Old, p.New
		}
		if p == c.oneOf {
			q.Way[len(q.Way)-1].Overlaps = true
		}
	}
	if c.was != nil {
		q.Way[len(q.Way)-1].Old, q.Way[len(q.Way)-1].New = c.was, c.now
	}
	return q
}

// stepTo returns the step to a place as a validator takes it, to which an inlined struct is one more schema of its holder.
func stepTo(p *pair.Place) schema.Step {
	switch {
	case p.Step.Kind == schema.FieldStep && p.Field().Inline:
		return schema.Step{Kind: schema.PartStep, Keyword: schema.Also}
	case p.Step.Kind == schema.MemberStep:
		return schema.Step{}
	}
	return p.Step
}
