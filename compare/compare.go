// Package compare finds what changed between two releases of an API, and what that breaks.
//
// It is the front door to six steps, each a package below internal: pair matches old with new, rules says
// what differs, evidence asks the prover, recheck takes a second look at what would pass, verdict decides each
// severity, and group makes one change of each edit. Words come last.
package compare

import (
	"errors"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/inventory"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/recheck"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Options adjust a comparison. The zero value gives the default verdicts.
type Options struct {
	Descriptions bool                // also report changes of wording
	Examples     bool                // look for an example of each narrowing
	NewAPI       bool                // list the fields below each thing that is new
	Severities   map[string]Severity // by rule ID; Ignore turns a rule off
	Stability    Stabilities         // by group, version, path or file
	Accepted     []Acceptance        // known changes, which fail no gate
	Released     *schema.Release     // changes to what this release never had are excused
	Only         []string            // groups, kinds or field paths to keep; all when empty
	Unfolded     bool                // list a change at each place that repeats it, not once with Also
	Least        Severity            // the mildest severity to keep
	RequireBump  bool                // a document's info.version must rise as its changes call for

	DirectedSeverities map[Directed]Severity // for one direction of a rule; they go before Severities
	IgnoredExtensions  []string              // names of vendor extensions, in which * stands for any text
	AlsoReleased       []*schema.Release     // other releases, such as patches: what one of them had is not excused

	Terms

	// These leave out the work that some callers have no use for.
	onlyObstacles, unproved bool
	onlyKinds               map[string]bool // if set, the only CRDs to compare, by GroupKind
	withoutCRDSources       bool
}

// Releases compares two releases. It is an error if they have no surface in common.
func Releases(old, new *schema.Release, options Options) (*Report, error) {
	plan, causes, err := findCauses(old, new, options)
	if err != nil {
		return nil, err
	}
	excused, err := excuseUnreleased(causes, old, new, options)
	if err != nil {
		return nil, err
	}
	bump := bumpFor(causes)
	unmatched := accept(causes, options.Accepted)
	count := len(causes)
	causes, err = narrow(causes, old, new, options)
	if err != nil {
		return nil, err
	}
	hidden := Hidden{Elsewhere: len(causes) < count}
	isMilder := func(c *group.Cause) bool { return c.Severity < options.Least }
	hidden.Milder = slices.ContainsFunc(causes, isMilder)
	causes = slices.DeleteFunc(causes, isMilder)
	group.Sort(causes)
	aboutAlpha := alphaNotices(causes)
	if !options.Unfolded {
		causes = group.Fold(causes)
	}

	report := &Report{Version: FormatVersion, Changes: make([]*Change, len(causes)), Unmatched: unmatched, Hidden: hidden}
	report.Old, report.New = sidesOf(plan, old, new)
	var newFields map[*group.Cause][]NewField
	if options.NewAPI {
		newFields = inventory.Of(causes)
	}
	for i, c := range causes {
		c.Tidy()
		report.Changes[i] = changeOf(c, options)
		report.Changes[i].NewFields = newFields[c]
	}
	report.Summary = summarize(report.Changes)
	report.Summary.Bump, report.Excused = bump, excused
	report.Notices = sets.Unique(slices.Concat(
		old.Notices, new.Notices, notices(plan.Gaps, unmatched), aboutAlpha, termsNotices(old, new, options),
		options.Stability.notices(old, new)))
	return report, nil
}

// findCauses returns one cause for each edit, with its severity.
func findCauses(old, new *schema.Release, options Options) (*pair.Plan, []*group.Cause, error) {
	plan := pair.Releases(old, new)
	switch {
	case len(old.APIs)+len(new.APIs) == 0 && len(new.Unread) > 0:
		// All that there is, is the same on both sides.
	case len(plan.Graphs) == 0:
		return nil, nil, noCommonSurface(old, new)
	case !slices.ContainsFunc(slices.Concat(old.APIs, new.APIs), declaresSomething):
		return nil, nil, errors.New("neither side declares a type or an operation, so there is nothing to compare")
	}
	graphs := slices.DeleteFunc(slices.Concat(plan.Graphs, plan.Secondary), func(g *pair.Graph) bool { return g.CRDSources && options.withoutCRDSources })
	found, _ := parallel.Map(graphs, func(g *pair.Graph) ([]*group.Cause, error) {
		return judge(g, options), nil
	})
	inKinds, err := judgeKinds(plan.Kinds, old, new, options)
	if err != nil {
		return nil, nil, err
	}
	return plan, group.Merge(append(slices.Concat(found...), inKinds...), old, new), nil
}

func judge(g *pair.Graph, options Options) []*group.Cause {
	g.Walk(dated(options.Terms), options.Stability.lookup())
	if options.onlyObstacles {
		return obstaclesIn(g, options)
	}
	if options.unproved {
		findings := rules.Find(g.Matches, false)
		g.ShareSearch(sets.Map(findings, (*rules.Finding).At))
		return group.Describe(g, verdict.All(findings, nil, options.settings()))
	}
	refusals := evidence.AskServer(g)
	findings := rules.Find(g.Matches, options.Descriptions)
	places := sets.Map(findings, (*rules.Finding).At)
	g.ShareSearch(places)
	proofs := gatherEvidence(g, findings, options)
	known := sets.Map(findings, func(f *rules.Finding) recheck.Known {
		return recheck.Known{
			Finding: f, Effect: verdict.OnItsMerits(f, proofs[f]).ByDirection, AllowedByLevel: verdict.IsAllowedByLevel(f),
		}
	})
	unexplained, proofs := recheck.Of(g, known, proofs, refusals)
	findings = slices.Concat(findings, unexplained, rules.Find(refusals.Matches(), options.Descriptions))
	causes := group.Describe(g, verdict.All(findings, proofs, options.settings()))
	if options.RequireBump {
		shortfall := rules.FindShortfall(g, bumpFor(causes))
		causes = append(causes, group.Describe(g, verdict.All(shortfall, nil, options.settings()))...)
	}
	return causes
}

func declaresSomething(api *schema.API) bool {
	var read Reading
	read.add(api)
	return read.Types+read.Operations+read.Unchanged > 0
}
