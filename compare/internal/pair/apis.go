package pair

import (
	"cmp"
	"slices"
	"sync"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Plan says which old API is compared with which new one, and what is left out.
type Plan struct {
	Graphs    []*Graph // not walked yet
	Secondary []*Graph // likewise, of what is no part of both sides' API: fixtures, and whole files
	Kinds     []Kind   // the CRDs that differ, which no graph has
	Gaps      []Gap

	old, new *schema.Release
	pastCRDs func() []*schema.API // see readPastCRDs; only a rare finding needs them
}

// Gap is something that cannot be compared.
type Gap struct {
	Reason  GapReason
	OldSide bool           // the old side is the one that the reason speaks of
	Surface schema.Surface // that is left out
	Family  schema.Family  // that is compared instead
	Types   []string       // that are stale
}

// GapReason tells the gaps apart.
type GapReason uint8

// The reasons.
const (
	LoneSurface   GapReason = iota // only this side has the surface
	LoneGoSources                  // only one side has Go sources
	StaleGo                        // Go and generated.proto newly disagree
	LoneDialect                    // only one side has both of Kubernetes' dialects
	CrossDialect                   // the sides have no dialect in common
	NoEnums                        // this side was generated without enums
	LonePaths                      // only one side has paths
)

// IsBlind reports whether enums or Go sources were at hand on one side only.
func (p *Plan) IsBlind() bool {
	return slices.ContainsFunc(p.Gaps, func(g Gap) bool { return g.Reason == LoneGoSources || g.Reason == NoEnums })
}

// Releases matches the APIs of two releases.
func Releases(old, new *schema.Release) *Plan {
	p := &Plan{old: old, new: new, pastCRDs: sync.OnceValue(func() []*schema.API { return readPastCRDs(old) })}
	for _, surface := range []schema.Surface{schema.OpenAPI, schema.Proto, schema.Go} {
		inOld := slices.Contains(Surfaces(old), surface)
		inNew := slices.Contains(Surfaces(new), surface)
		switch {
		case inOld && !inNew && !new.IsFile && !p.lacksAllGo(surface):
			p.loseSurface(surface)
		case inOld != inNew:
			p.Gaps = append(p.Gaps, Gap{Reason: LoneSurface, OldSide: inOld, Surface: surface})
		case !inOld:
		case surface == schema.Proto:
			p.Graphs = append(p.Graphs, p.withCopies(p.protobuf(), nil)...)
			p.Secondary = append(p.Secondary, p.regenerated()...)
		case surface == schema.Go:
			p.Graphs = append(p.Graphs, p.family(schema.GoTypes)...)
		default:
			p.Graphs = slices.Concat(p.Graphs, p.kubernetes(), p.crds(), p.documents())
		}
	}
	p.noteClashes()
	p.noteOversizeCharts()
	p.Secondary = append(p.Secondary, p.crdSources()...)
	p.addFixtures()
	return p
}

// Surfaces returns the surfaces that a release has.
func Surfaces(r *schema.Release) []schema.Surface {
	surfaces := sets.Map(r.APIs, func(api *schema.API) schema.Surface { return api.Family.Surface() })
	return sets.Unique(surfaces)
}

func ofFamily(r *schema.Release, family schema.Family) []*schema.API {
	return sets.Filter(r.APIs, func(api *schema.API) bool { return api.Family == family })
}

// graph takes an API that one side lacks as empty there.
func (p *Plan) graph(old, new *schema.API) *Graph {
	known := cmp.Or(new, old)
	empty := schema.NewAPI(known.Family)
	return &Graph{
		OldRelease: p.old, NewRelease: p.new,
		OldAPI: cmp.Or(old, empty), NewAPI: cmp.Or(new, empty),
		Traits: known.Traits, pastCRDs: p.pastCRDs,
	}
}

// family matches the APIs of a family of which a release has at most one. It returns no graph or one.
func (p *Plan) family(family schema.Family) []*Graph {
	old := cmp.Or(ofFamily(p.old, family)...)
	new := cmp.Or(ofFamily(p.new, family)...)
	if old == nil && new == nil {
		return nil
	}
	return []*Graph{p.graph(old, new)}
}

func (p *Plan) protobuf() *Graph {
	g := p.family(schema.Protobuf)[0]
	if g.hasBothSides() && g.OldAPI.HasGoSources() != g.NewAPI.HasGoSources() {
		p.Gaps = append(p.Gaps, Gap{Reason: LoneGoSources})
	}
	var stale []string
	for name, now := range g.NewAPI.Types {
		was := g.OldAPI.Types[name]
		if was != nil && was.Wire != nil && now.Wire != nil && len(sets.Without(now.Wire.Stale, was.Wire.Stale)) > 0 {
			stale = append(stale, name)
		}
	}
	if stale != nil {
		p.Gaps = append(p.Gaps, Gap{Reason: StaleGo, Types: stale})
	}
	return g
}

func (g *Graph) hasOldSide() bool   { return len(g.OldAPI.Files) > 0 }
func (g *Graph) hasBothSides() bool { return g.hasOldSide() && len(g.NewAPI.Files) > 0 }

// kubernetes matches the OpenAPI that Kubernetes generates.
func (p *Plan) kubernetes() []*Graph {
	graphs := slices.Concat(p.family(schema.KubernetesV2), p.family(schema.KubernetesV3))
	if len(graphs) == 2 {
		graphs = p.dialects(graphs[0], graphs[1])
	}
	for _, g := range graphs {
		old, new := g.OldAPI.EnumSwitch, g.NewAPI.EnumSwitch
		g.limits.skipEnums = old != new && old != schema.EnumsAsWritten && new != schema.EnumsAsWritten
		if g.limits.skipEnums {
			p.Gaps = append(p.Gaps, Gap{Reason: NoEnums, OldSide: old == schema.EnumsOff})
		}
		if !g.limits.crossDialect && (len(g.OldAPI.Operations) == 0) != (len(g.NewAPI.Operations) == 0) {
			p.Gaps = append(p.Gaps, Gap{Reason: LonePaths})
		}
	}
	return graphs
}

// dialects compares swagger.json with swagger.json and group files with group files, or one
// with the other where the sides have no dialect in common.
func (p *Plan) dialects(v2, v3 *Graph) []*Graph {
	if v2.hasBothSides() != v3.hasBothSides() {
		whole, lone := v2, v3
		if v3.hasBothSides() {
			whole, lone = v3, v2
		}
		if lone.hasOldSide() && !p.new.IsFile {
			p.lose(lone.OldAPI)
		} else {
			p.Gaps = append(p.Gaps, Gap{Reason: LoneDialect, Family: whole.OldAPI.Family})
		}
		return []*Graph{whole}
	}
	if v2.hasOldSide() == v3.hasOldSide() {
		return []*Graph{v2, v3}
	}
	crossed := p.graph(v3.OldAPI, v2.NewAPI)
	if v2.hasOldSide() {
		crossed = p.graph(v2.OldAPI, v3.NewAPI)
	}
	crossed.limits.crossDialect = true
	p.Gaps = append(p.Gaps, Gap{Reason: CrossDialect})
	return []*Graph{crossed}
}
