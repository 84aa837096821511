// Package pair matches an old API with a new one. It walks both once, builds a graph of their
// places, and notes a Match wherever the sides differ. It has no severities and no words.
package pair

import (
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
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

	// SetStability returns the stability that the user has set for a version, or none. Walk needs it.
	SetStability func(group, version string) schema.Stability

	// Regenerated says that it compares generated protobuf as the Go sources have it.
	Regenerated bool

	// Matches is where the sides differ, in the order of the walk. Walk fills it.
	Matches []Match

	crossDialect bool // Kubernetes' swagger.json stands against its OpenAPI 3 files
	skipEnums    bool // one side was generated without them
	isTrial      bool // it compares two types by themselves

	// onlyTombstones, if set, picks the old structs whose tombstones are all that the graph is about.
	onlyTombstones func(*schema.Type) bool

	named     map[string]*Place          // the types that both sides declare
	bodies    map[[2]*schema.Type]*Place // each pair of shapes, which is compared once
	inherited map[string]bool            // the types that others extend
	tops      []*Place                   // the places with no parent
	roots     []*Place                   // those of them that are kinds or operations
	installs  []install                  // for AskServer
	arena     []Place
	size      int // the number of places

	search     routeSearch
	lookups    lookups
	protoFiles protoFiles
}

// Walk compares the two APIs, and then works out how each place is used.
func (g *Graph) Walk() {
	g.named = make(map[string]*Place, len(g.OldAPI.Types))
	g.bodies = make(map[[2]*schema.Type]*Place, len(g.OldAPI.Types))
	g.inherited = map[string]bool{}
	names := sets.Keys(g.OldAPI.Types, g.NewAPI.Types)
	ready := len(g.tops) // the places of whole files have nothing to walk
	g.addDefinitions(names)
	g.addRivals()
	for _, p := range slices.Clone(g.tops[ready:]) {
		if g.onlyTombstones != nil || !isDescribedElsewhere(p.Old) || !isDescribedElsewhere(p.New) {
			g.site(p)
		}
	}
	g.resources()
	g.loneDefinitions(names)
	g.addTombstones()
	g.freshFields(names)
	if g.comparesOperations() {
		g.operations()
	}
	if g.Numbered {
		g.indexProtoFiles()
		g.matchProtoFiles()
	}
	if g.onlyTombstones != nil {
		g.keepTombstones()
	}
	if len(g.Matches) > 0 {
		g.spread()
		g.expose()
	}
}

// Trial compares two types by themselves, and leaves this graph as it is.
func (g *Graph) Trial(old, new *schema.Type) *Graph {
	trial := &Graph{
		OldRelease: g.OldRelease, NewRelease: g.NewRelease, OldAPI: g.OldAPI, NewAPI: g.NewAPI, Traits: g.Traits,
		isTrial: true, bodies: map[[2]*schema.Type]*Place{}, inherited: map[string]bool{},
	}
	trial.site(trial.below(&Place{Graph: trial}, schema.Step{Kind: schema.VariantStep}, old, new))
	return trial
}

func (g *Graph) note(m Match) { g.Matches = append(g.Matches, m) }

// newPlace allocates in blocks, since a release has tens of thousands of places.
func (g *Graph) newPlace() *Place {
	if len(g.arena) == 0 {
		g.arena = make([]Place, min(g.size+8, 512))
	}
	p := &g.arena[0]
	g.arena = g.arena[1:]
	g.size++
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
