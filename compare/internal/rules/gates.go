package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/suggest"
	"github.com/apidelta/apidelta/schema"
)

// These rules join fields to the feature list, and so say nothing where a source has none.

// unknownGate is a gate that a marker names and the feature list lacks.
type unknownGate struct {
	Facts
	hint string // names a gate of the list that is spelled alike
}

func findUnknownGate(p *pair.Place, named []schema.Value) (unknownGate, bool) {
	listed := p.Graph.NewRelease.Gates
	i := slices.IndexFunc(named, func(gate schema.Value) bool { return listed[gate.Text()] == nil })
	if listed == nil || i < 0 {
		return unknownGate{}, false
	}
	hint := suggest.Hint(named[i].Text(), slices.Sorted(maps.Keys(listed)))
	return unknownGate{Facts{Keyword: schema.FeatureGate, New: named[i]}, hint}, true
}

var _ = define(Rule[unknownGate]{
	ID:     "gate-unknown",
	Doc:    "A new `+featureGate` marker names a gate that the feature list lacks.",
	Effect: doubtful,
	Topic:  Housekeeping,
	Find: each(
		on(func(f pair.Fresh) (unknownGate, bool) {
			return findUnknownGate(f.Place, f.New.Keywords.Get(schema.FeatureGate).Items())
		}),
		on(func(k pair.Keyword) (unknownGate, bool) {
			if k.Name != schema.FeatureGate {
				return unknownGate{}, false
			}
			return findUnknownGate(k.Place, factsOf(k).gains())
		}),
	),
	Say: func(g unknownGate) Words {
		return Words{Detail: "the feature list has no gate " + g.New.Text() + g.hint}
	},
})

var _ = define(Rule[Facts]{
	ID:     "gate-missing",
	Doc:    "A stable built-in kind has a new field without a feature gate, which an older server of the same cluster drops.",
	Effect: doubtful,
	Topic:  Housekeeping,
	Find: on(func(f pair.Fresh) (Facts, bool) {
		release := f.Graph.NewRelease
		if release.Gates == nil || !f.Graph.Numbered || f.Stability != schema.Stable || f.Parent.Old == nil {
			return Facts{}, false
		}
		// A new struct may leave the gates to its own fields.
		isUngated := func(f *schema.Field) bool { return f.Type.Gates() == nil }
		members := f.Graph.NewAPI.Members(f.New)
		return Facts{}, isUngated(f.NewField) && !f.NewField.Go.Hidden && len(f.Ways()) > 0 &&
			(len(members) == 0 || slices.ContainsFunc(members, isUngated))
	}),
	Say:  always(Words{Detail: "new in a stable kind, with no feature gate"}),
	Help: func(Facts) string { return "Put it behind a gate, and mark it `+featureGate=Name`." },
})

// promotion is a gate in another state.
type promotion struct {
	Facts
	gate     string
	outdated schema.Stability // what the field's description still says
	turnsOff bool             // a server kept the field by default, and no longer does
}

func sayGateState(s schema.GateStage) string {
	stage := s.Stage
	if stage != "GA" {
		stage = strings.ToLower(stage)
	}
	if s.Default {
		return stage + " (on)"
	}
	return stage + " (off)"
}

func findMovedGate(m pair.MovedGate) (promotion, bool) {
	g := m.Graph
	was, now := g.OldRelease.Gates[m.Gate].Latest(), g.NewRelease.Gates[m.Gate].Latest()
	p := promotion{Facts: fromTo(sayGateState(was), sayGateState(now)), gate: m.Gate, turnsOff: was.Default && !now.Default}
	gating := g.NewRelease.GatingOf(m.New)
	if said := m.New.Stage(); said != "" && gating.Listed && said.Rank() < gating.Stage.Rank() {
		p.outdated = said
	}
	return p, true
}

// findFirstGate finds an old field that showed no sign of a gate, and now needs one that is off.
func findFirstGate(k pair.Keyword) (promotion, bool) {
	if k.Name != schema.FeatureGate || k.Was.Gates() != nil || k.Was.Stage() != "" {
		return promotion{}, false
	}
	release := k.Graph.NewRelease
	gating := release.GatingOf(k.Now)
	now := sayGateState(release.Gates[gating.Gate].Latest())
	return promotion{Facts: fromTo("not needed", now), gate: gating.Gate, turnsOff: true}, gating.Listed && !gating.Enabled
}

var _ = define(Rule[promotion]{
	ID:     "gate-stage-changed",
	Doc:    "The feature list gives a field's gate another stage or default.",
	Effect: harmless,
	Topic:  Housekeeping, // notes tell of the gate itself
	Find:   each(on(findMovedGate), on(findFirstGate)),
	Except: []Exception[promotion]{
		where("the field is newly off by default", func(p promotion) bool { return p.turnsOff }, doubtful),
		where("its description states an earlier stage", func(p promotion) bool { return p.outdated != "" }, doubtful).
			because("the two disagree"),
	},
	Pin: func(p promotion) []string { return []string{p.gate} },
	Say: func(p promotion) Words {
		w := Words{Detail: "gate " + p.gate + " " + p.Old.Text() + " → " + p.New.Text()}
		if p.outdated != "" {
			w.Detail += "; its description still says " + string(p.outdated)
		}
		return w
	},
})
