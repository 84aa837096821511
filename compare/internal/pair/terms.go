package pair

import (
	"time"

	"github.com/apidelta/apidelta/schema"
)

// Terms is what a team has promised its users, beyond what its files say.
type Terms struct {
	Compat     schema.Compat            // takes the place of the level in a buf.yaml; empty for none
	Date       time.Time                // the day on which sunsets are judged
	NoticeDays map[schema.Stability]int // how far ahead a sunset must be announced

	KubeVersion int // NN of the oldest supported Kubernetes, 1.NN; 0 leaves that to a chart
}

// applyStatedStability lowers a stability to what the old side said of a field or parameter itself.
func (p *Place) applyStatedStability(inherited schema.Stability) schema.Stability {
	if p.Old == nil || p.Parent == nil || !p.Graph.Directed {
		return inherited
	}
	stated := schema.Stability(p.Old.Keywords.Get(schema.StatedStability).Text())
	if stated == "" || stated.Rank() >= inherited.Rank() {
		return inherited
	}
	if inherited.Rank() > p.Exposure().HolderStability.Rank() {
		p.Graph.exposures[p] = Exposure{HolderStability: inherited}
	}
	return stated
}

// Version is the place where a document states its version. Unlike other matches, the sides may agree.
type Version struct {
	*Place
	OldVersion, NewVersion string
}

// Version returns the document's versions, and reports whether both sides state one.
func (g *Graph) Version() (Version, bool) {
	p := g.named[schema.InfoType]
	if p == nil {
		return Version{}, false
	}
	return Version{p, p.Old.Keywords.Get(schema.InfoVersion).Text(), p.New.Keywords.Get(schema.InfoVersion).Text()}, true
}
