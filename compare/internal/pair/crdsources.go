package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// A CRD shows the edits to the Go types that it is generated from. It cannot show a deleted tombstone,
// which is only a comment.

// crdSources matches the Go of two releases, if a struct that a CRD describes has lost a tombstone.
// It returns no graph or one.
func (p *Plan) crdSources() []*Graph {
	old, new := p.old.GoModel, p.new.GoModel
	if old == nil || new == nil {
		return nil
	}
	for name, was := range old.Types {
		now := new.Types[name]
		if now != nil && p.isCRDSource(was) && isDescribedElsewhere(now) && len(lostTombstones(was, now)) > 0 {
			g := p.graph(old, new)
			g.limits.onlyTombstones = p.isCRDSource
			return []*Graph{g}
		}
	}
	return nil
}

// isCRDSource leaves out the old structs that are another project's to guard, and those that protobuf tells of.
func (p *Plan) isCRDSource(t *schema.Type) bool {
	if len(t.Tombstones()) == 0 || !isDescribedElsewhere(t) || t.Go.Vendored != "" {
		return false
	}
	return !slices.ContainsFunc(ofFamily(p.old, schema.Protobuf), func(api *schema.API) bool {
		return api.Types[t.Name] != nil
	})
}

// keepTombstones drops the matches that the CRDs, or the graph of the other Go types, tell of.
func (w *walker) keepTombstones() {
	w.Matches = slices.DeleteFunc(w.Matches, func(m Match) bool {
		t, isTombstone := m.(Tombstone)
		return !isTombstone || !w.limits.onlyTombstones(t.OldParent) || !isDescribedElsewhere(t.NewParent)
	})
}
