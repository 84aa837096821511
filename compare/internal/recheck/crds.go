package recheck

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/recheck/crd"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// ofCRDs checks each difference in a served version that no finding stops. It also decides the findings
// that were undecided, where it can: the model may have lost what their proof needs.
func ofCRDs(g *pair.Graph, known []Known, proofs Proofs, refusals *evidence.Refusals) []Break {
	if len(g.ChangedCRDs) == 0 {
		return nil
	}
	told := map[string]findings{}
	for _, k := range known {
		if kind := k.At().Kind(); kind != nil {
			isUndecided := proofs[k.Finding].Written == prove.Undecided
			told[kind.ID()] = append(told[kind.ID()], placed{k, k.At().PathInKind(), isUndecided})
		}
	}
	checks := make([][]*endpointCheck, len(g.ChangedCRDs))
	parallel.Each(g.ChangedCRDs, func(i int, changed pair.ChangedCRD) {
		var server apiserver.Server
		checker := crd.NewChecker()
		for _, e := range changed.Endpoints() {
			change, err := server.Change(
				apiserver.Endpoint{CRD: changed.Old, Version: e.Kind.Version, Storage: e.OldStorage},
				apiserver.Endpoint{CRD: changed.New, Version: e.Kind.Version, Storage: e.NewStorage})
			if err != nil {
				continue // no server takes it, so only the model can be compared
			}
			c := &endpointCheck{Endpoint: e, told: told[e.Kind.ID()], masked: map[string]bool{}}
			c.stops = sets.Filter(c.told, placed.stopsInSchema)
			if c.byPath = c.told.byPath(); c.countUndecidedPlaces() > 4*mostRetried {
				c.retried = mostRetried // the budget ran out, and a few more answers would leave the kind stopped
			}
			for _, d := range change.Differences() {
				c.check(checker, change, d)
			}
			c.checkMasked(checker, change)
			checks[i] = append(checks[i], c)
		}
	})
	var breaks []Break
	for i, changed := range g.ChangedCRDs {
		for _, c := range checks[i] {
			c.dropRefused(refusals.Of(i))
			for _, b := range c.breaks {
				if b.Place == nil { // only one goroutine may make places
					b.Place = changed.PlaceAt(c.Kind.Version, b.Path)
				}
				breaks = append(breaks, b)
			}
			c.clearUndecided(proofs)
		}
	}
	return breaks
}

// endpointCheck is the work on one served version.
type endpointCheck struct {
	pair.Endpoint
	told    findings
	stops   findings // those of them that stop
	byPath  findingsByPath
	retried int // differences whose findings are undecided

	breaks   []Break
	doubtful []schema.Path // of the differences that are not shown to be harmless

	masked map[string]bool // the paths of those that were put down to a finding
}

// mostRetried bounds the work on what stops anyway. The first proofs may have been left undecided to save work.
const mostRetried = 16

type findingsByPath map[string]findings

// at returns the findings at a path and above it.
func (all findingsByPath) at(path schema.Path) (found findings) {
	for depth := range len(path) + 1 {
		found = append(found, all[path[:depth].String()]...)
	}
	return found
}

func (c *endpointCheck) countUndecidedPlaces() (count int) {
	for _, here := range c.byPath {
		if slices.ContainsFunc(here, func(f placed) bool { return f.isUndecided }) {
			count++
		}
	}
	return count
}

func (c *endpointCheck) check(checker *crd.Checker, change *apiserver.Change, d apiserver.Difference) {
	stops := c.byPath.at(d.Path).stopping(d)
	if slices.ContainsFunc(stops, func(f placed) bool { return !f.isUndecided || c.retried == mostRetried }) {
		c.doubtful = append(c.doubtful, d.Path)
		c.masked[d.Path.String()] = true
		return
	}
	c.retried += min(len(stops), 1)
	outcome := checker.Check(c.Kind, change, d)
	if outcome.Proof == prove.Harmless {
		return
	}
	c.doubtful = append(c.doubtful, d.Path)
	var b Break
	switch {
	case len(stops) == 1 && stops[0].Proving != 0 && outcome.Break != nil && !c.stops.without(stops[0]).explain(d, outcome):
		b = c.breakOf(change, d, outcome)
		b.Place, b.Keyword = stops[0].At(), stops[0].Facts().Keyword
	case len(stops) > 0 || c.stops.explain(d, outcome):
		c.masked[d.Path.String()] = true
		return
	default:
		if b = c.breakOf(change, d, outcome); d.In <= apiserver.Reading {
			b.Place = c.byPath.at(d.Path).placeAt(d.Path)
		}
	}
	c.add(b, d, outcome)
}

// breakOf returns a break without a place.
func (c *endpointCheck) breakOf(change *apiserver.Change, d apiserver.Difference, outcome crd.Outcome) Break {
	b := Break{Witness: evidence.Witness{Answer: prove.Answer{Proof: outcome.Proof}, Path: d.Path}, Complaint: outcome.Doubt}
	if found := outcome.Break; found != nil {
		b.Example, b.Verdict, b.Complaint = found.Example(), found.Verdict(), complaintOf(d, c.Endpoint, found)
		if was, now := change.Defaults(d.Path); d.In == apiserver.Reading && was != now && b.Verdict != judge.Pruned {
			b.Through = evidence.Defaulting
		}
	}
	return b
}

// add leaves out a break that another difference has shown. Two defaults that each fail by themselves
// are two breaks, though one object shows both.
func (c *endpointCheck) add(b Break, d apiserver.Difference, outcome crd.Outcome) {
	isAbove := func(path schema.Path) bool { return len(path) < len(d.Path) && d.Path.StartsWith(path) }
	isRepeat := func(other Break) bool {
		if d.In == apiserver.Scaling && other.Complaint == b.Complaint {
			return true
		}
		return other.Example == b.Example &&
			(b.Through != evidence.Defaulting || other.Through != evidence.Defaulting ||
				b.Path.StartsWith(other.Path) || other.Path.StartsWith(b.Path) || slices.ContainsFunc(outcome.Break.Paths(), isAbove))
	}
	if b.Value == "" || !slices.ContainsFunc(c.breaks, isRepeat) {
		c.breaks = append(c.breaks, b)
	}
}

// dropRefused takes back the breaks at which a server would refuse the CRD itself, so that no object ever meets them.
func (c *endpointCheck) dropRefused(refusals []apiserver.Refusal) {
	for _, refusal := range refusals {
		c.breaks = slices.DeleteFunc(c.breaks, func(b Break) bool { return refusal.Path != nil && slices.Equal(b.Path, refusal.Path) })
	}
}

// clearUndecided takes a finding to be harmless if each difference at, above and below it is.
func (c *endpointCheck) clearUndecided(proofs Proofs) {
	isDoubtful, holdsDoubtful := map[string]bool{}, map[string]bool{}
	for _, path := range c.doubtful {
		isDoubtful[path.String()] = true
		for depth := range path {
			holdsDoubtful[path[:depth].String()] = true
		}
	}
	isInDoubt := func(path schema.Path) bool {
		found := holdsDoubtful[path.String()]
		for depth := range len(path) + 1 {
			found = found || isDoubtful[path[:depth].String()]
		}
		return found
	}
	for _, f := range c.told {
		if !f.isUndecided || isRounded(f.Facts().Old) || isRounded(f.Facts().New) || isInDoubt(f.path) {
			continue
		}
		was, effect := proofs[f.Finding], f.Finding.Effect()
		now := evidence.Evidence{Negated: was.Negated, OuterUse: was.OuterUse}
		if was.Negated || f.Proving == rules.Decided && effect.Request == rules.Breaking {
			now.Written, now.Proof, now.Widens = prove.Harmless, prove.Harmless, effect.Response == rules.Breaking
		}
		proofs[f.Finding] = now
	}
}

// isRounded reports whether a server holds another number than is written, which other validators need not do.
func isRounded(value schema.Value) bool {
	n := value.Rat()
	if n == nil || !n.IsInt() {
		return false
	}
	_, exact := n.Float64()
	return !exact
}

func complaintOf(d apiserver.Difference, e pair.Endpoint, found *judge.Break) string {
	var complaint string
	if len(found.Errors) == 0 {
		complaint = found.Lost[0] + " is dropped"
	} else {
		// The object may have faults elsewhere too. The paths of the errors come in their order.
		own := slices.IndexFunc(found.Paths(), func(path schema.Path) bool { return path.StartsWith(d.Path) })
		err := found.Errors[0]
		if own >= 0 && d.In == apiserver.Reading {
			err = found.Errors[own]
		}
		if complaint = cmp.Or(err.Detail, err.Summary); !strings.Contains(complaint, err.Path) {
			complaint = err.Path + ": " + complaint
		}
	}
	switch d.In {
	case apiserver.Storing:
		return "stored as " + e.NewStorage + ", " + complaint
	case apiserver.Scaling:
		return "with the scale subresource, " + complaint
	case apiserver.StatusSubresource:
		return "with the status subresource, " + complaint
	}
	return complaint
}

// placed is a finding about a kind, and where in the kind it is.
type placed struct {
	Known
	path        schema.Path
	isUndecided bool
}

// isInLineWith reports whether a finding lies at, above or below a path.
func (f placed) isInLineWith(path schema.Path) bool {
	return f.path.StartsWith(path) || path.StartsWith(f.path)
}

// stops reports whether a finding fails the gate on its merits, or tells of a removal that policy excuses.
func (f placed) stops() bool {
	field, isField := f.Match.(pair.Field)
	return f.Effect.Object == rules.Breaking || isField && field.IsGone() && f.Exception != nil && f.Proving != rules.Decided
}

// stopsInSchema leaves out what a kind says of itself, such as its scope, which is no part of its schema.
func (f placed) stopsInSchema() bool { return f.stops() && (f.At().Resource == nil || f.covers()) }

// covers reports whether a finding is about all that lies below its place.
func (f placed) covers() bool {
	switch m := f.Match.(type) {
	case pair.Retype, pair.Unstored, pair.MapValues:
		return true
	case pair.Field:
		return !m.IsKept()
	}
	return false
}

type findings []placed

func (all findings) byPath() findingsByPath {
	index := findingsByPath{}
	for _, f := range all {
		index[f.path.String()] = append(index[f.path.String()], f)
	}
	return index
}

func (all findings) without(one placed) findings {
	return sets.Filter(all, func(f placed) bool { return f.Finding != one.Finding })
}

// stopping returns the findings that tell of a difference as a break.
func (all findings) stopping(d apiserver.Difference) (stops findings) {
	for _, f := range all {
		if f.stopsInSchema() && d.Path.StartsWith(f.path) && (len(d.Path) == len(f.path) || f.covers()) {
			stops = append(stops, f)
		}
	}
	return stops
}

// explain reports whether an outcome may be that of one of some findings that stop elsewhere. The model moves what an
// allOf says to the fields, and one break can stand in the way of any object that shows another.
func (all findings) explain(d apiserver.Difference, outcome crd.Outcome) bool {
	if outcome.Break == nil {
		return slices.ContainsFunc(all, func(f placed) bool { return f.isInLineWith(d.Path) })
	}
	isNews := func(path schema.Path) bool {
		return !slices.ContainsFunc(all, func(f placed) bool {
			// A default, a type or a lost field can break any schema above it, and an allOf any below.
			isAbove := f.path.StartsWith(path) && (f.Proving == rules.Illustrated || f.covers() || f.path.StartsWith(d.Path))
			return isAbove || path.StartsWith(f.path) && (len(path) == len(f.path) || f.covers() || !path.StartsWith(d.Path))
		})
	}
	return !slices.ContainsFunc(outcome.Break.Paths(), isNews)
}

// placeAt returns the place of the findings at a path that are about which values are valid, or nil.
func (all findings) placeAt(path schema.Path) *pair.Place {
	for _, f := range all {
		if f.Proving != 0 && slices.Equal(f.path, path) && f.At().Resource == nil {
			return f.At()
		}
	}
	return nil
}
