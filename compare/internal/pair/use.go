package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Use is the set of ways in which a place is used.
type Use uint8

// The uses.
const (
	AsObject Use = 1 << iota // both written and read, as a Kubernetes object or a protobuf message is
	InRequest
	InResponse
	Unused   // declared, and reached by no operation
	Reached  // set with the first three; stays when readOnly and writeOnly have taken them away
	Called   // an RPC's request reaches it; set with AsObject
	Answered // an RPC's response does
)

// Has reports whether the set holds any of these uses.
func (u Use) Has(uses Use) bool { return u&uses != 0 }

// negated returns how a schema under "not" is used: what widens it narrows its parent.
func (u Use) negated() Use {
	flipped := u &^ (InRequest | InResponse)
	if u.Has(AsObject | InRequest) {
		flipped |= InResponse
	}
	if u.Has(InResponse) {
		flipped |= InRequest
	}
	return flipped
}

// Negates reports whether letting more values into a place can keep some out of its parent.
func (p *Place) Negates() bool {
	return p.Step.Keyword == schema.Not || p.Step.Keyword == schema.If ||
		p.Step.Keyword == schema.Contains && p.Parent.New.Keywords.Has(schema.MaxContains)
}

// IsNegated reports whether the way passes a place that Negates.
func (w Way) IsNegated() bool { return slices.ContainsFunc(w, (*Place).Negates) }

// Direction returns InRequest or InResponse for a way through a REST operation's parameter, body or
// response, and nothing for any other.
func (w Way) Direction() Use {
	if len(w) < 2 || w[1].Step.Kind != schema.MemberStep {
		return 0
	}
	return w[1].Seed & (InRequest | InResponse)
}

// IsNegated reports whether some way to the place is.
func (p *Place) IsNegated() bool {
	_, local := anchorOf(p)
	return local.IsNegated() || slices.ContainsFunc(p.Ways(), Way.IsNegated)
}

// spread works out how each place is used and how stable it is, from the roots that reach it.
func (w *walker) spread() {
	for _, root := range w.roots {
		stability := cmp.Or(w.chosenFor(root), root.Stability)
		root.Stability = ""
		w.reach(root, root.Seed|Reached, stability)
	}
	// A REST document's schemas matter through its operations. Any other type is an API by itself.
	alone := AsObject | Reached
	if w.Directed && len(w.OldAPI.Operations)+len(w.NewAPI.Operations) > 0 {
		alone = Unused
	}
	unreached := sets.Filter(w.tops, func(p *Place) bool { return p.OuterUse == 0 })
	for _, p := range unreached {
		stability := cmp.Or(w.chosenFor(p), schema.StabilityOf(p.Owner))
		switch role := cmp.Or(p.New, p.Old).Role; {
		case role == schema.Settings:
			w.reach(p, AsObject|Reached, stability)
		case role == schema.Fragment, alone == Unused && w.inherited[p.Owner]:
			// It is judged through the types that use or extend it.
		default:
			w.reach(p, alone, stability)
		}
	}
	w.lendTags()
}

func (w *walker) reach(p *Place, outer Use, stability schema.Stability) {
	if p.Seed != 0 {
		outer = p.Seed | Reached
	}
	// What nothing uses must not lend its stability to what something does.
	if !outer.Has(Reached) && p.OuterUse.Has(Reached) {
		return
	}
	if w.Preview {
		stability = schema.Alpha
	}
	stability = p.applyStatedStability(stability)
	moreStable := stability.Rank() > p.Stability.Rank()
	if p.OuterUse|outer == p.OuterUse && !moreStable {
		return
	}
	if moreStable {
		p.Stability = stability
	}
	p.OuterUse |= outer
	p.Use = w.innerUse(p)
	for child := p.child; child != nil; child = child.older {
		w.reach(child, p.Use, p.Stability)
	}
	if p.leadsTo != nil {
		w.reach(p.leadsTo, p.Use, p.Stability)
	}
}

// innerUse returns what a place's own step makes of the use that reaches it.
func (w *walker) innerUse(p *Place) Use {
	use := p.OuterUse
	switch {
	case p.Step.Kind == schema.FieldStep && w.Directed:
		return use &^ w.excludedUses(p)
	case p.Step.Keyword == schema.Not:
		return use.negated()
	case p.Negates():
		return use | use.negated()
	}
	return use
}

// excludedUses returns the directions in which a field is never sent.
func (w *walker) excludedUses(p *Place) Use {
	var keywords schema.Keywords
	if p.New != nil {
		keywords = w.NewAPI.Resolve(p.New).Keywords
	} else {
		keywords = w.OldAPI.Resolve(p.Old).Keywords
	}
	var excluded Use
	if keywords.Has(schema.ReadOnly) {
		excluded |= InRequest
	}
	if keywords.Has(schema.WriteOnly) {
		excluded |= InResponse
	}
	return excluded
}
