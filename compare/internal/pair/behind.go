package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// A CRD tells of all that changes in the Go behind it, but for a tombstone that goes: that leaves it as it was.

// behindCRDs matches the Go of two releases, if a struct that a CRD describes has lost a tombstone.
// It returns no graph or one.
func (p *Plan) behindCRDs() []*Graph {
	old, new := p.old.GoModel, p.new.GoModel
	if old == nil || new == nil {
		return nil
	}
	for name, was := range old.Types {
		now := new.Types[name]
		if now != nil && p.isBehindCRD(was) && isDescribedElsewhere(now) && len(lostTombstones(was, now)) > 0 {
			g := p.graph(old, new)
			g.onlyTombstones = p.isBehindCRD
			return []*Graph{g}
		}
	}
	return nil
}

// isBehindCRD leaves out the old structs that are another project's to guard, and those that protobuf tells of.
func (p *Plan) isBehindCRD(t *schema.Type) bool {
	if len(t.Tombstones()) == 0 || !isDescribedElsewhere(t) || t.Go.Vendored != "" {
		return false
	}
	return !slices.ContainsFunc(ofFamily(p.old, schema.Protobuf), func(api *schema.API) bool {
		return api.Types[t.Name] != nil
	})
}

// keepTombstones drops the matches that the CRDs, or the graph of the other Go types, tell of.
func (g *Graph) keepTombstones() {
	g.Matches = slices.DeleteFunc(g.Matches, func(m Match) bool {
		t, isTombstone := m.(Tombstone)
		return !isTombstone || !g.onlyTombstones(t.OldParent) || !isDescribedElsewhere(t.NewParent)
	})
}
