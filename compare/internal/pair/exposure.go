package pair

import (
	"slices"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// This file finds the places that few or no clients could reach in the old release: those under
// an alpha feature gate, and those of kinds that no server served.

// Exposure is what limits, or adds to, the clients that a changed place can have had.
type Exposure struct {
	HolderStability schema.Stability // the place's Stability without its own field's; empty where that plays no part
	Gated           bool             // it is alpha by the gate of its own field, or of those above it
	Unserved        bool             // only kinds reach it that the old release did not serve
	WorkInProgress  bool             // it lay in protobuf that is marked so, as xDS APIs do
	ChosenAlpha     bool             // it is protobuf that the settings make alpha

	isOnlyAlphaVersion bool // it is an alpha kind that counts as beta
}

// Exposure returns the zero value for most places.
func (p *Place) Exposure() Exposure { return p.Graph.exposures[p] }

// Kind returns the kind of a CRD that a place lies in, or nil. Each has a schema that only it uses.
func (p *Place) Kind() *schema.Resource { return p.kindPlace().Resource }

func (p *Place) kindPlace() *Place {
	for p.Parent != nil {
		p = p.Parent
	}
	if p.Graph.WrittenOut && len(p.Users) == 1 {
		return p.Users[0]
	}
	return p
}

// IsOnlyAlphaVersion reports whether a place lies in an alpha version that counts as beta,
// because the kind served nothing more stable.
func (p *Place) IsOnlyAlphaVersion() bool {
	if p.Stability != schema.Beta {
		return false
	}
	if p.Graph.NewAPI.Family != schema.GoTypes {
		return p.kindPlace().Exposure().isOnlyAlphaVersion
	}
	return slices.ContainsFunc(p.Ways(), func(way Way) bool { return way[0].Exposure().isOnlyAlphaVersion })
}

// entrances is how the ways to a place begin, and what they pass.
type entrances struct {
	reached  bool // there is a way
	open     bool // some way from a beta or stable origin passes no alpha field
	gated    bool // some way passes one
	served   bool // some way begins at something that is served
	unserved bool // some way begins at a kind that is not
}

// entranceSearch remembers its answers, since many ways pass one field and its description is slow to search.
type entranceSearch struct {
	known  map[*Place]entrances
	alphas memo.Cache[*Place, bool]
}

// wasAlpha reports whether a place is a field that was alpha in the old release.
func (search entranceSearch) wasAlpha(p *Place) bool {
	return p.OldField != nil && search.alphas.Get(p, func() bool { return p.OldGating().Stage == schema.Alpha })
}

// expose sets the stability of each changed place by the gates above it, and notes whether it was served.
func (w *walker) expose() {
	if !w.Gated {
		return
	}
	search := entranceSearch{map[*Place]entrances{}, map[*Place]bool{}}
	for _, m := range w.Matches {
		p := m.At()
		if p.Resource != nil || p.Exposure().HolderStability != "" || !p.IsFromGo() && p.Vendored() == "" {
			continue
		}
		anchor, tail := anchorOf(p)
		e := search.entrancesTo(anchor)
		exposure := Exposure{HolderStability: p.Stability, Unserved: e.unserved && !e.served}
		isBelowGate := func(step *Place) bool { return step != p.NearestField() && search.wasAlpha(step) }
		switch {
		case p.Stability == schema.Alpha:
		case e.gated && !e.open || slices.ContainsFunc(tail, isBelowGate):
			p.Stability, exposure.Gated, exposure.HolderStability = schema.Alpha, true, schema.Alpha
		case slices.ContainsFunc(tail, search.wasAlpha):
			p.Stability, exposure.Gated = schema.Alpha, true
		}
		w.exposures[p] = exposure
	}
	w.noteUnfinished()
}

// entrancesTo searches backwards from a place, until it has found a way that is both open and served.
// It goes no further than a place that is known.
func (search entranceSearch) entrancesTo(target *Place) entrances {
	type state struct {
		*Place
		gated bool
	}
	var e entrances
	seen := map[state]bool{}
	var visit func(p *Place, gated bool)
	visit = func(p *Place, gated bool) {
		if p == nil || e.open && e.served {
			return
		}
		if beyond, ok := search.known[p]; ok {
			e.add(beyond, gated)
			return
		}
		s := state{p, gated || search.wasAlpha(p)}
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
	search.known[target] = e
	return e
}

// add notes the ways to a place further out. Gated says whether they then pass an alpha field.
func (e *entrances) add(beyond entrances, gated bool) {
	e.reached = e.reached || beyond.reached
	e.open = e.open || beyond.open && !gated
	e.gated = e.gated || beyond.gated || beyond.reached && gated
	e.served = e.served || beyond.served
	e.unserved = e.unserved || beyond.unserved
}

// begin notes a way that begins at a kind, an operation or a type that nothing uses.
func (e *entrances) begin(origin *Place, gated bool) {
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
	return !old.Served && !kind.Served || old.IsPastRemoval(g.OldRelease)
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
