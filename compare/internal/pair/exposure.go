package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// This file finds the places that few or no clients could reach in the old release: those behind
// an alpha feature gate, and those of kinds that no server served.

// exposure is how the ways to a place begin, and what they pass.
type exposure struct {
	reached  bool // there is a way
	open     bool // some way from a beta or stable origin passes no alpha field
	gated    bool // some way passes one
	served   bool // some way begins at something that is served
	unserved bool // some way begins at a kind that is not
}

// expose sets the stability of each changed place by the gates above it, and notes whether it was served.
func (g *Graph) expose() {
	if !g.Gated {
		return
	}
	known := map[*Place]exposure{}
	for _, m := range g.Matches {
		p := m.At()
		if p.Resource != nil || p.HostStability != "" || !p.IsFromGo() && p.Vendored() == "" {
			continue
		}
		anchor, tail := anchorOf(p)
		e, ok := known[anchor]
		if !ok {
			e = exposureOf(anchor, known)
			known[anchor] = e
		}
		p.Unserved = e.unserved && !e.served
		p.HostStability = p.Stability
		isBelowGate := func(step *Place) bool { return step != p.NearestField() && step.WasAlpha() }
		switch {
		case p.Stability == schema.Alpha:
		case e.gated && !e.open || slices.ContainsFunc(tail, isBelowGate):
			p.Gated, p.Stability, p.HostStability = true, schema.Alpha, schema.Alpha
		case slices.ContainsFunc(tail, (*Place).WasAlpha):
			p.Gated, p.Stability = true, schema.Alpha
		}
	}
}

// exposureOf searches backwards from a place, until it has found a way that is both open and served.
// It goes no further than a place that is known.
func exposureOf(target *Place, known map[*Place]exposure) exposure {
	type state struct {
		*Place
		gated bool
	}
	var e exposure
	seen := map[state]bool{}
	var visit func(p *Place, gated bool)
	visit = func(p *Place, gated bool) {
		if p == nil || e.open && e.served {
			return
		}
		if beyond, ok := known[p]; ok {
			e.add(beyond, gated)
			return
		}
		s := state{p, gated || p.WasAlpha()}
		if seen[s] {
			return
		}
		seen[s] = true
		if p.Parent == nil && len(p.Users) == 0 {
			e.begin(p, s.gated)
		}
		visit(p.Parent, s.gated)
		for _, user := range p.Users {
			visit(user, s.gated)
		}
	}
	visit(target, false)
	return e
}

// add notes the ways to a place further out. Gated says whether they then pass an alpha field.
func (e *exposure) add(beyond exposure, gated bool) {
	e.reached = e.reached || beyond.reached
	e.open = e.open || beyond.open && !gated
	e.gated = e.gated || beyond.gated || beyond.reached && gated
	e.served = e.served || beyond.served
	e.unserved = e.unserved || beyond.unserved
}

// begin notes a way that begins at a kind, an operation or a type that nothing uses.
func (e *exposure) begin(origin *Place, gated bool) {
	if origin.OuterUse == 0 {
		return // a fragment that nothing uses
	}
	e.reached = true
	e.gated = e.gated || gated
	e.open = e.open || !gated && origin.Stability != schema.Alpha
	switch {
	case origin.Resource != nil && origin.Graph.wasUnserved(origin.Resource):
		e.unserved = true
	case origin.Resource != nil || origin.Old == nil || !origin.Old.IsListKind():
		e.served = true
	}
}

// wasUnserved reports whether the old release's OpenAPI lacks a kind, or its removal was due by then.
func (g *Graph) wasUnserved(kind *schema.Resource) bool {
	old := g.OldAPI.Resources[kind.Type]
	if !g.GuessesKinds || old == nil || g.OldAPI.Types[old.Type].Field("metadata") == nil {
		return false // a kind without metadata, such as AdmissionReview, is sent and never served
	}
	isDue := old.Removal > 0 && old.Removal <= g.OldRelease.KnownMinor()
	return !old.Served && !kind.Served || isDue && schema.StabilityOf(old.Version) != schema.Stable
}

// WasAlpha reports whether the place is a field that was alpha in the old release.
// It remembers the answer, since many ways pass one field and its description is slow to search.
func (p *Place) WasAlpha() bool {
	if !p.knowsAlpha {
		p.wasAlpha, p.knowsAlpha = p.OldGating().Stage == schema.Alpha, true
	}
	return p.wasAlpha
}

// OldGating returns what the old release shows of the stage of the place's own field.
func (p *Place) OldGating() schema.Gating {
	if p.OldField == nil {
		return schema.Gating{}
	}
	_, declared := p.OldDeclaration()
	return p.Graph.OldRelease.GatingOf(declared.Type)
}

// WasNewest reports whether every field that was added to a struct after the place's own still had a gate.
// Where nothing states a gate's stage, a later field without one shows that it has graduated.
func (p *Place) WasNewest() bool {
	api, declared := p.OldDeclaration()
	holder := p.Parent.Old
	if source := p.Parent.OldSource(); source.Type != nil {
		holder = source.Type
	}
	number := func(f *schema.Field) int32 {
		if f.Go != nil {
			return f.Go.Number
		}
		return f.Number
	}
	return number(declared) > 0 && !slices.ContainsFunc(api.Content(holder).Fields, func(f *schema.Field) bool {
		return number(f) > number(declared) && f.Type.Gates() == nil
	})
}
