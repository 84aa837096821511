package pair

import (
	"slices"

	"github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// walker is what a graph needs only while it is built.
type walker struct {
	*Graph
	chosenStability func(Versioned) schema.Stability

	bodies    map[[2]*schema.Type]*Place // each pair of shapes, which is compared once
	inherited map[string]bool            // the types that others extend
	heirs     map[string][]heir          // the subtypes that a tag can select in place of a type
	constants []Constants                // one for each named string whose constants differ
	gates     map[string]bool            // those that the feature lists show in different states
	isTrial   bool                       // it compares two types by themselves

	validators protovalidate.Library
}

// Walk compares the two APIs, and then works out how each place is used.
// ChosenStability returns the stability that the user has set for something, or none. It is nil where none is set.
func (g *Graph) Walk(terms Terms, chosenStability func(Versioned) schema.Stability) {
	g.Terms, g.named, g.exposures = terms, make(map[string]*Place, len(g.OldAPI.Types)), map[*Place]Exposure{}
	w := &walker{
		Graph: g, chosenStability: chosenStability,
		bodies: make(map[[2]*schema.Type]*Place, len(g.OldAPI.Types)), inherited: map[string]bool{},
	}
	w.gates, w.heirs = changedGates(g), heirsIn(g.OldAPI, g.NewAPI)
	names := sets.Keys(g.OldAPI.Types, g.NewAPI.Types)
	ready := len(g.tops) // the places of whole files have nothing to walk
	w.addDefinitions(names)
	w.addRivals()
	for _, p := range slices.Clone(g.tops[ready:]) {
		if isDescribed := isDescribedElsewhere(p.Old) && isDescribedElsewhere(p.New); isDescribed == g.CRDSources {
			w.site(p)
		}
	}
	w.resources()
	w.loneDefinitions(names)
	w.addTombstones()
	w.freshFields(names)
	w.noteConstants()
	if g.comparesOperations() {
		w.operations()
	}
	if g.Numbered {
		w.indexProtoFiles()
		w.matchProtoFiles()
	}
	if g.CRDSources {
		w.keepWhatCRDsLack()
	}
	if len(g.Matches)+len(g.ChangedCRDs)+len(g.ChangedMessages) > 0 || g.Directed {
		w.spread()
		w.expose()
	}
}

// trial compares two types by themselves, and leaves this graph as it is.
func (w *walker) trial(old, new *schema.Type) *Graph {
	g := &Graph{OldRelease: w.OldRelease, NewRelease: w.NewRelease, OldAPI: w.OldAPI, NewAPI: w.NewAPI, Traits: w.Traits}
	trial := &walker{Graph: g, isTrial: true, bodies: map[[2]*schema.Type]*Place{}, inherited: map[string]bool{}}
	trial.site(g.below(&Place{Graph: g}, schema.Step{Kind: schema.VariantStep}, old, new))
	return g
}
