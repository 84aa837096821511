package compare

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/sets"
)

// A report tells an edit that many places repeat at the first of them. The others can be spared some work.

// maySingleOut reports whether a later step may treat a cause otherwise than those that repeat it.
func (o Options) maySingleOut(c *group.Cause) bool {
	return o.Unfolded || len(o.Only) > 0 || o.Released != nil && c.Severity > Info ||
		slices.ContainsFunc(o.Accepted, func(a Acceptance) bool { return a.matches(c) })
}

// gatherEvidence spares the examples that no report would show: those of the repeats that break with or without one.
func gatherEvidence(g *pair.Graph, findings []*rules.Finding, options Options) map[*rules.Finding]evidence.Evidence {
	illustrated := sets.Filter(findings, func(f *rules.Finding) bool { return f.Proving == rules.Illustrated })
	if !options.Examples || len(illustrated) < 2 {
		return evidence.Of(g, findings, options.Examples)
	}
	repeats := group.Repeats(group.Describe(g, verdict.All(illustrated, nil, options.settings())), options.maySingleOut)
	proofs := evidence.Of(g, sets.Filter(findings, func(f *rules.Finding) bool { return !repeats[f] }), true)
	maps.Copy(proofs, evidence.Of(g, sets.Filter(illustrated, func(f *rules.Finding) bool { return repeats[f] }), false))
	return proofs
}
