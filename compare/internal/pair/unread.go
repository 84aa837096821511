package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// This file matches what has no types to walk: whole files that are gone, and files that were not read.

// Lost is a surface or a document that only the old side has.
type Lost struct {
	*Place
	APIs      []*schema.API // that it held
	IsSurface bool
}

// Aside is a file that bears on the API, was not read into it, and differs. Either side may be nil.
type Aside struct {
	*Place
	OldAside, NewAside *schema.Aside
}

// IsWholeFile reports whether a match is one of those two sorts.
func IsWholeFile(m Match) bool {
	_, isLost := m.(Lost)
	_, isAside := m.(Aside)
	return isLost || isAside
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

// asides returns a graph of the files that were not read and differ, or nil.
func (p *Plan) asides() []*Graph {
	g := p.graph(nil, schema.NewAPI(schema.CRDs))
	olds, news := changedAsides(p.old.Asides, p.new.Asides), changedAsides(p.new.Asides, p.old.Asides)
	for _, subject := range sets.Keys(olds, news) {
		m := Aside{OldAside: olds[subject], NewAside: news[subject]}
		if p.isExplained(m) {
			continue
		}
		name := p.old.Relative(cmp.Or(m.OldAside, &schema.Aside{}).Pos.File)
		if m.NewAside != nil {
			name = p.new.Relative(m.NewAside.Pos.File)
		}
		m.Place = g.root(name, asideType(m.OldAside), asideType(m.NewAside))
		g.note(m)
	}
	if len(g.Matches) == 0 {
		return nil
	}
	return []*Graph{g}
}

// changedAsides returns, by subject, the first aside of each that the other side has nowhere. So a move is no change.
func changedAsides(own, others []schema.Aside) map[string]*schema.Aside {
	type content struct{ subject, text string }
	known := map[content]bool{}
	for _, a := range others {
		known[content{a.Subject, a.Content}] = true
	}
	changed := map[string]*schema.Aside{}
	for i, a := range own {
		if !known[content{a.Subject, a.Content}] && changed[a.Subject] == nil {
			changed[a.Subject] = &own[i]
		}
	}
	return changed
}

// isExplained reports whether what was read already tells of a changed aside.
func (p *Plan) isExplained(m Aside) bool {
	switch a := cmp.Or(m.NewAside, m.OldAside); a.Kind {
	case schema.KustomizePatch:
		old, new := crdNamed(p.old, a.Subject), crdNamed(p.new, a.Subject)
		return (old == nil) != (new == nil) || a.AddsWebhook && (runsWebhook(old) || runsWebhook(new))
	case schema.TemplateCopy:
		return m.OldAside == nil || m.NewAside == nil || m.OldAside.Copied != m.NewAside.Copied
	default:
		return m.OldAside == nil
	}
}

func crdNamed(r *schema.Release, name string) *schema.CRD {
	for _, api := range ofFamily(r, schema.CRDs) {
		for _, resource := range api.Resources {
			if resource.CRD.Name == name {
				return resource.CRD
			}
		}
	}
	return nil
}

// runsWebhook reports whether a CRD is a cluster's, and has a conversion webhook. It may be given nil.
func runsWebhook(crd *schema.CRD) bool {
	return crd != nil && crd.Installed && crd.Conversion == schema.WebhookConverter
}

func asideType(a *schema.Aside) *schema.Type {
	if a == nil {
		return nil
	}
	return &schema.Type{Pos: a.Pos}
}
