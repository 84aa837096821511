package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// This file matches what has no types to walk: whole files that are gone.

// Lost is a surface or a document that only the old side has.
type Lost struct {
	*Place
	APIs      []*schema.API // that it held
	IsSurface bool
}

// IsWholeFile reports whether a match is about files, and not about what they declare.
func IsWholeFile(m Match) bool {
	_, isLost := m.(Lost)
	_, isCopy := m.(CopyChange)
	_, isChart := m.(OversizeChart)
	return isLost || isCopy || isChart
}

// lose notes a document that is gone, or Kubernetes' OpenAPI in one of its dialects.
func (p *Plan) lose(api *schema.API) { p.noteLost(p.oldFile(api), Lost{APIs: []*schema.API{api}}) }

func (p *Plan) loseSurface(surface schema.Surface) {
	apis := slices.DeleteFunc(slices.Clone(p.old.APIs), func(api *schema.API) bool {
		return api.Family.Surface() != surface
	})
	p.noteLost(string(surface), Lost{APIs: apis, IsSurface: true})
}

func (p *Plan) noteLost(name string, lost Lost) {
	first := lost.APIs[0]
	g := p.graph(nil, schema.NewAPI(first.Family))
	lost.Place = g.root(name, &schema.Type{Pos: schema.Position{File: first.Files[0], Line: 1}}, nil)
	g.note(lost)
	p.Secondary = append(p.Secondary, g)
}

// root adds a stable place that no kind or operation leads to.
func (g *Graph) root(name string, old, new *schema.Type) *Place {
	p := g.top(name, old, new)
	p.Seed, p.Stability = AsObject, schema.Stable
	g.roots = append(g.roots, p)
	return p
}
