package pair

import (
	"github.com/apidelta/apidelta/internal/sets"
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
	apis := sets.Filter(p.old.APIs, func(api *schema.API) bool { return api.Family.Surface() == surface })
	p.noteLost(string(surface), Lost{APIs: apis, IsSurface: true})
}

func (p *Plan) noteLost(name string, lost Lost) {
	first := lost.APIs[0]
	lost.Place = p.root(first.Family, name, &schema.Type{Pos: schema.Position{File: first.Files[0], Line: 1}}, nil)
	noteAlone(lost)
}

// root adds a stable place that no kind or operation leads to, in a graph of its own.
func (p *Plan) root(family schema.Family, name string, old, new *schema.Type) *Place {
	g := p.graph(nil, schema.NewAPI(family))
	p.Secondary = append(p.Secondary, g)
	at := g.top(name, old, new)
	at.Seed, at.Stability = AsObject, schema.Stable
	g.roots = append(g.roots, at)
	return at
}
