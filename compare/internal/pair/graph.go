// Package pair matches an old API with a new one. It walks both once, builds a graph of their
// places, and notes a Match wherever the sides differ. It has no severities and no words.
package pair

import (
	"github.com/apidelta/apidelta/schema"
)

// Graph is one old API matched with one new API.
type Graph struct {
	OldRelease, NewRelease *schema.Release
	OldAPI, NewAPI         *schema.API

	// Traits holds for both sides, since only APIs of one sort are matched.
	schema.Traits

	Scope
	Terms
	limits limits

	// Walk fills the rest.

	Matches     []Match      // where the sides differ, in the order of the walk
	ChangedCRDs []ChangedCRD // what a server has yet to be asked about

	ChangedMessages []*ChangedMessage // what protovalidate has

	named    map[string]*Place // the types that both sides declare
	tops     []*Place          // the places with no parent
	roots    []*Place          // those of them that are kinds or operations
	payloads []WholeValue      // of a REST document's operations

	renamedAlternatives []*Place // that a discriminator selects

	exposures map[*Place]Exposure
	arena     arena

	search     routeSearch
	lookups    lookups
	protoFiles protoFiles

	pastCRDs func() []*schema.API

	repeats []*schema.API // further old copies of its CRDs, which changed in the same way and have no graph
}

// limits is what a graph cannot or need not compare.
type limits struct {
	crossDialect bool // Kubernetes' swagger.json stands against its OpenAPI 3 files
	skipEnums    bool // one side was generated without them
}

func (g *Graph) note(m Match) { g.Matches = append(g.Matches, m) }

// arena allocates places in blocks, since a release has tens of thousands.
type arena struct {
	free []Place
	used int
}

func (g *Graph) newPlace() *Place {
	a := &g.arena
	if a.used++; g.WrittenOut {
		return &Place{Graph: g} // trim keeps a few, which would each hold a block
	}
	if len(a.free) == 0 {
		a.free = make([]Place, min(a.used+8, 512))
	}
	p := &a.free[0]
	a.free = a.free[1:]
	p.Graph = g
	return p
}

func (g *Graph) below(parent *Place, step schema.Step, old, new *schema.Type) *Place {
	p := g.newPlace()
	p.Parent, p.Step = parent, step
	p.Old, p.New = old, new
	p.Textual = parent.Textual
	p.older = parent.child
	parent.child = p
	return p
}

func (g *Graph) top(owner string, old, new *schema.Type) *Place {
	p := g.newPlace()
	p.Owner = owner
	p.Old, p.New = old, new
	g.tops = append(g.tops, p)
	return p
}

// link notes that one place uses another, where there is one.
func link(from, to *Place) {
	if to != nil {
		from.leadsTo = to
		to.Users = append(to.Users, from)
	}
}
