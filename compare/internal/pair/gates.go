package pair

import (
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// MovedGate is a field whose feature gate the two feature lists show in different states.
type MovedGate struct {
	*Place
	Gate string
}

// changedGates returns the gates that both feature lists have, in different stages or with different defaults.
func changedGates(g *Graph) map[string]bool {
	changed := map[string]bool{}
	for name, gate := range g.NewRelease.Gates {
		was, now := g.OldRelease.Gates[name].Latest(), gate.Latest()
		if g.Gated && !g.WrittenOut && was.Stage != "" && (was.Stage != now.Stage || was.Default != now.Default) {
			changed[name] = true
		}
	}
	return changed
}

// movedGates returns those of a field. Its marker often goes in the change that graduates its gate.
func (w *walker) movedGates(old, new *schema.Field) []string {
	if len(w.gates) == 0 {
		return nil
	}
	gates := sets.Unique(slices.Concat(old.Type.Gates(), new.Type.Gates()))
	return sets.Filter(gates, func(gate string) bool { return w.gates[gate] })
}
