package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// documents matches REST documents by file name, and the rest by what they declare.
func (p *Plan) documents() []*Graph {
	olds, news := ofFamily(p.old, schema.REST), ofFamily(p.new, schema.REST)
	var graphs []*Graph
	paired := map[*schema.API]bool{}
	add := func(old, new *schema.API) {
		graphs = append(graphs, p.graph(old, new))
		paired[old], paired[new] = true, true
	}
	for _, old := range olds {
		for _, new := range news {
			if len(olds) == 1 && len(news) == 1 || p.old.Relative(old.Files[0]) == p.new.Relative(new.Files[0]) {
				add(old, new)
			}
		}
	}
	// A document may have been renamed, split or joined, so one can stand in several pairs.
	for _, old := range olds {
		if !paired[old] {
			add(old, closest(old, news))
		}
	}
	for _, new := range news {
		if !paired[new] {
			add(closest(new, olds), new)
		}
	}
	if len(graphs) > 1 {
		noteMoves(graphs, olds)
	}
	return graphs
}

// noteMoves finds the operations that only passed from one document to another: one old
// document had them, and some graph compares them with their new selves.
func noteMoves(graphs []*Graph, olds []*schema.API) {
	moved := map[string]bool{}
	for _, g := range graphs {
		g.movedOperations = moved
		for key := range g.OldAPI.Operations {
			hasItToo := func(other *schema.API) bool { return other != g.OldAPI && other.Operations[key] != nil }
			if g.NewAPI.Operations[key] != nil && !slices.ContainsFunc(olds, hasItToo) {
				moved[key] = true
			}
		}
	}
}

// closest returns the document that shares the most with one, or nil if none shares anything.
func closest(api *schema.API, candidates []*schema.API) *schema.API {
	var best *schema.API
	most := 0
	for _, candidate := range candidates {
		if shared := SharedNames(api, candidate); shared > most {
			best, most = candidate, shared
		}
	}
	return best
}

// SharedNames counts the operations and types of an API that another has too.
func SharedNames(api, other *schema.API) int {
	shared := 0
	for key := range api.Operations {
		if other.Operations[key] != nil {
			shared++
		}
	}
	// Unrelated documents all have an Error and a User.
	if api.Standalone && len(api.Operations) > 0 {
		return shared
	}
	for name, t := range api.Types {
		if t.Role == schema.Definition && other.Types[name] != nil {
			shared++
		}
	}
	return shared
}
