package schema

import (
	"cmp"
	"strings"
)

// Gating is how far the feature behind a field had come.
type Gating struct {
	Stage   Stability // empty where nothing shows it
	Gate    string    // the gate that decides it, if any
	Listed  bool      // the feature list has that gate
	Enabled bool      // and shows it on by default
}

// GatingOf returns the stage of a field in this release. The feature list decides, since markers and
// descriptions are left in place long after a feature has graduated. Without it, only a description does.
func (r *Release) GatingOf(field *Type) Gating { return r.GatingWithGates(field.Gates(), field) }

// GatingWithGates is GatingOf for a field whose gates are known from elsewhere, such as another surface.
func (r *Release) GatingWithGates(gates []string, field *Type) Gating {
	switch {
	case len(gates) == 0 && !strings.Contains(field.Description, "lpha"):
		return Gating{} // which spares most fields the search of their description
	case len(gates) == 0 || r.Gates == nil:
		return Gating{Stage: field.Stage(), Gate: cmp.Or(gates...)}
	}
	// A field needs all of its gates, so the least advanced one counts.
	var least Gating
	for _, name := range gates {
		g := r.Gates[name].gating(name)
		if least.Stage == "" || g.Stage.Rank() < least.Stage.Rank() || g.Stage == least.Stage && !g.Enabled {
			least = g
		}
	}
	return least
}

func (gate Gate) gating(name string) Gating {
	if len(gate) == 0 {
		return Gating{Stage: Stable, Gate: name} // gates leave the list once they have graduated
	}
	g := Gating{Stage: Alpha, Gate: name, Listed: true}
	for _, stage := range gate {
		g.Enabled = g.Enabled || stage.Default
		switch {
		case stage.Stage == "GA":
			g.Stage = Stable
		case g.Stage == Alpha && (stage.Stage == "Beta" || stage.Default):
			g.Stage = Beta
		}
	}
	return g
}

// KnownMinor returns NN of Kubernetes 1.NN, as it was given or else as the release's files prove it at least.
func (r *Release) KnownMinor() int {
	proved := 0
	for _, api := range r.APIs {
		proved = max(proved, api.Minor)
	}
	return cmp.Or(r.Minor, proved)
}

// IsPastRemoval reports whether a kind was declared to be gone by some release. A server goes on serving a stable one.
func (r *Resource) IsPastRemoval(in *Release) bool {
	return r.Removal > 0 && r.Removal <= in.KnownMinor() && StabilityOf(r.Version) != Stable
}

// Latest returns the gate's last state. That of a gate which the list lacks is the zero value.
func (gate Gate) Latest() GateStage {
	if len(gate) == 0 {
		return GateStage{}
	}
	return gate[len(gate)-1]
}
