package recheck

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/compare/internal/recheck/rest"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// ofDocuments checks each body, parameter and header of a REST document whose written schemas differ.
// That also answers most questions that the model left undecided, and it writes those answers into the proofs.
func ofDocuments(g *pair.Graph, known []Known, proofs Proofs) []Break {
	if !g.Directed {
		return nil
	}
	values := g.WholeValues()
	requests := direction{comparer: &literal.Comparer{}, steps: &budget.Run{}, proofs: proofs}
	responses := direction{comparer: &literal.Comparer{}, steps: &budget.Run{}, proofs: proofs}
	breaks := check(requests.of(pair.InRequest, known, values), responses.of(pair.InResponse, known, values))
	// These have the same proofs as requests, so each needs the answers so far.
	breaks = append(breaks, check(requests.of(pair.AsObject, known, values))...)
	// What nothing uses stops nothing, so it is not worth a search of its own.
	if unused := requests.of(pair.Unused, known, values); len(unused.undecided) > 0 {
		check(unused)
	}
	return breaks
}

// of returns the work on one use.
func (d direction) of(use pair.Use, known []Known, values []pair.WholeValue) *direction {
	d.use = use
	for _, k := range known {
		if len(d.undecided) < mostUndecided && d.isUndecided(k) {
			d.undecided = append(d.undecided, k)
		} else {
			d.known = append(d.known, k)
		}
	}
	d.values = sets.Filter(values, func(v pair.WholeValue) bool { return v.At.Use.Has(use) })
	return &d
}

// check searches in some directions side by side, and writes their answers into the proofs by turns.
func check(directions ...*direction) (breaks []Break) {
	found, _ := parallel.Map(directions, func(d *direction) ([]located, error) {
		inValues, checker := d.search(d.values, literal.Reader{}, true)
		return append(inValues, d.inTexts(checker)...), nil
	})
	for i, d := range directions {
		breaks = append(breaks, d.unanswered(found[i])...)
	}
	harmless, _ := parallel.Map(directions, func(d *direction) ([]Known, error) { return d.harmless(), nil })
	for i, d := range directions {
		d.acquit(harmless[i])
	}
	return breaks
}

// direction is the work on the values that go one way.
type direction struct {
	use              pair.Use
	values           []pair.WholeValue
	known, undecided []Known
	comparer         *literal.Comparer
	steps            *budget.Run // of all that goes this way in the document
	proofs           Proofs
}

var withheld = map[pair.Use]schema.Keyword{pair.InRequest: schema.ReadOnly, pair.InResponse: schema.WriteOnly}

// located is a break, with the places of the part at fault, of the schemas that differ, and of the outermost
// schema that was not checked any further because of it. Each list leads from a use to its definition.
type located struct {
	rest.Break
	atFault, differing, unchecked []*pair.Place
}

// unanswered gives each break to an undecided finding, and returns those that are of none.
func (d *direction) unanswered(found []located) []Break {
	var breaks []Break
	type repeat struct { // of one schema's break, in each value that holds it
		at        *pair.Place
		complaint string
	}
	told := map[repeat]bool{}
	for _, b := range found {
		at := d.placeOf(b)
		key := repeat{at, b.Message}
		if !told[key] && !d.answers(b) {
			breaks = append(breaks, Break{Place: at, Witness: d.witness(b), Keyword: b.Keyword, Complaint: b.Message, IsFurther: b.IsFurther})
		}
		told[key] = true
	}
	return breaks
}

// inTexts returns the breaks in those parameters and headers of another type in which no finding tells of one.
func (d *direction) inTexts(checker *rest.Checker) (found []located) {
	for _, k := range d.known {
		if checker == nil || !changesText(k.Match) || !k.At().Use.Has(d.use) {
			continue
		}
		at := outermost(k.At())
		places := []*pair.Place{at}
		from, to := d.sides(at)
		_, becameList := k.Match.(pair.Listed)
		isTold := slices.ContainsFunc(d.known, func(other Known) bool { return other.At().Textual && d.isStoppedBy(other) && liesIn(other, places) })
		if from == nil || to == nil || isTold || becameList && d.use == pair.InResponse {
			continue
		}
		if b := checker.CheckTexts(from, to, becameList); b != nil {
			found = append(found, located{*b, places, places, places})
		}
	}
	return found
}

// outermost returns the schema around a place that holds all that judges the same value.
func outermost(p *pair.Place) *pair.Place {
	found := p
	for ; p.Parent != nil && (p.Step.IsInPlace() || p.Step.Kind == schema.NoStep); p = p.Parent {
		if p.Step.IsInPlace() {
			found = p.Parent
		}
	}
	return found
}

// sides returns the schemas of the sender and the receiver at a place.
func (d *direction) sides(p *pair.Place) (from, to schema.Written) {
	if d.use == pair.InResponse {
		return written(p.New), written(p.Old)
	}
	return written(p.Old), written(p.New)
}

// search returns the breaks in some values, and the checker that found them, if any was needed.
// With onlyNew it leaves out those that a known finding tells of.
func (d *direction) search(values []pair.WholeValue, reader literal.Reader, onlyNew bool) ([]located, *rest.Checker) {
	var found []located
	var checker *rest.Checker
	reader.Withheld = withheld[d.use]
	for _, v := range values {
		from, to, top := writtenOf(v)
		if from == nil || to == nil || d.comparer.Same(from, to) {
			continue
		}
		if checker == nil {
			checker = rest.NewChecker(reader, d.comparer, d.steps)
			checker.FindsAll = onlyNew
			d.excuse(checker, onlyNew)
		}
		if d.use == pair.InResponse {
			from, to = to, from
		}
		for _, b := range checker.Check(from, to) {
			path, depth := slices.Concat(top, b.Path), len(top)+b.Depth
			found = append(found, located{
				b, v.Places(path, depth, d.use), v.Places(path[:depth], depth, d.use),
				v.Places(path[:len(top)+b.Scope], depth, d.use),
			})
		}
	}
	return found, checker
}

// writtenOf returns the schemas of a value. A stream has them only for its items, to which the path then leads.
func writtenOf(v pair.WholeValue) (old, new schema.Written, path schema.Path) {
	if (v.Old.Written == nil || v.New.Written == nil) && v.Old.Items != nil && v.New.Items != nil {
		return v.Old.Items.Written, v.New.Items.Written, schema.Path{schema.ToItems}
	}
	return v.Old.Written, v.New.Written, nil
}

func (d *direction) witness(b located) evidence.Witness {
	w := evidence.Witness{Path: b.Path, InResponse: d.use == pair.InResponse}
	if w.Proof, w.Value = prove.ByExample, b.Value; b.Value == "" {
		w.Proof = prove.Undecided
	}
	return w
}

// placeOf returns the place of a finding that may be a break's cause, or else that of the part at fault.
func (d *direction) placeOf(b located) *pair.Place {
	isOfKeyword := func(k Known) bool { return b.Keyword != "" && k.Facts().Keyword == b.Keyword }
	isOfPart := func(k Known) bool {
		_, isPart := k.Match.(pair.Part)
		return isPart
	}
	for _, suspect := range []struct {
		places []*pair.Place
		fits   func(Known) bool
	}{{b.differing, isOfKeyword}, {b.atFault, func(Known) bool { return true }}, {b.differing, isOfPart}} {
		for _, k := range d.known {
			if k.Proving != 0 && slices.Contains(suspect.places, k.At()) && suspect.fits(k) {
				return k.At()
			}
		}
	}
	// A type that did not change is not to blame for what stands next to a reference to it.
	for _, p := range slices.Backward(b.atFault) {
		if old, new := written(p.Old), written(p.New); old == nil || new == nil || !d.comparer.Same(old, new) {
			return p
		}
	}
	return b.atFault[0]
}
