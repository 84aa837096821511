package recheck

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/compare/internal/recheck/rest"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// The model merges and respells, so a question about it may have no answer where the written schemas have one.
// This file gives the answers for those to a REST document's undecided findings.

// mostUndecided bounds the findings that are asked about again. Where there are more, the prover's budget ran out.
const mostUndecided = 50

// isUndecided reports whether a finding is undecided in this direction, and about nothing but which values are valid.
func (d *direction) isUndecided(k Known) bool {
	if d.proofOf(k) != prove.Undecided || changesText(k.Match) {
		return false
	}
	switch m := k.Match.(type) {
	case pair.Enum, pair.Null, pair.Union, pair.Regrouping, pair.Part, pair.Retype, pair.MapValues:
		return true
	case pair.Field:
		return !m.IsGone()
	case pair.Keyword:
		isRead := func(format schema.Value) bool { return format == "" || literal.IsEnforced(format.Text()) }
		return accept.Understands(m.Name) && (m.Name != schema.Format || isRead(m.OldValue) && isRead(m.NewValue))
	}
	return false
}

func (d *direction) proofOf(k Known) prove.Proof {
	if d.use == pair.InResponse {
		return d.proofs[k.Finding].Read
	}
	return d.proofs[k.Finding].Written
}

// liesIn reports whether a finding is at or below one of some places.
func liesIn(k Known, places []*pair.Place) bool {
	return slices.ContainsFunc(pair.Enclosing(k.At()), func(p *pair.Place) bool { return slices.Contains(places, p) })
}

// answers gives a break's example to the nearest undecided finding, and reports whether there is one.
func (d *direction) answers(b located) bool {
	for _, places := range [][]*pair.Place{b.atFault, b.differing, b.unchecked} {
		for _, k := range d.undecided {
			if liesIn(k, places) && (!b.IsFurther || b.Value == "" || d.proofOf(k) == prove.Undecided) {
				if b.Value != "" {
					d.proofs[k.Finding] = Break{Witness: d.witness(b)}.refute(d.proofs[k.Finding])
				}
				return true
			}
		}
	}
	return false
}

// harmless returns those undecided findings that lie only in schemas without a break. Few servers
// enforce a document to the letter, so there must be none in a lenient reading either.
func (d *direction) harmless() []Known {
	if len(d.undecided) == mostUndecided {
		return nil
	}
	d.undecided = slices.DeleteFunc(d.undecided, func(k Known) bool { return d.proofOf(k) != prove.Undecided })
	var checker *rest.Checker
	for _, reader := range []literal.Reader{{}, {Lenient: true}} {
		if len(d.undecided) == 0 {
			return nil
		}
		var found []located
		found, checker = d.search(d.valuesWithUndecided(), reader, false)
		d.keepClear(found, checker)
	}
	return slices.DeleteFunc(d.undecided, func(k Known) bool { return checker != nil && d.isContradictory(k, checker) })
}

func (d *direction) acquit(harmless []Known) {
	for _, k := range harmless {
		e := d.proofs[k.Finding]
		if d.use == pair.InResponse {
			e.Read = prove.Harmless
		} else {
			e.Written, e.Widens = prove.Harmless, d.use != pair.InRequest && k.Finding.Effect().Response == rules.Breaking
		}
		if e.Proof == prove.Undecided && e.Written != prove.Undecided && e.Read != prove.Undecided {
			e.Witness = evidence.Witness{Answer: prove.Answer{Proof: prove.Harmless}}
		}
		d.proofs[k.Finding] = e
	}
}

func (d *direction) valuesWithUndecided() []pair.WholeValue {
	around := map[*pair.Place]bool{}
	for _, k := range d.undecided {
		for _, p := range pair.Enclosing(k.At()) {
			around[p] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(d.values), func(v pair.WholeValue) bool { return !around[v.At] })
}

// isContradictory reports whether a finding is harmless only because its schema takes no value, before and
// after, or none of those that it now lists. Its author meant something else, and the server does that.
func (d *direction) isContradictory(k Known, checker *rest.Checker) bool {
	at := schemasOf(k)[0]
	_, isEnum := k.Match.(pair.Enum)
	isMistaken := func(t *schema.Type) bool { return checker.IsMistaken(written(t), isEnum) }
	return d.use != pair.Unused && !at.IsNegated() && isMistaken(at.New) &&
		(isEnum && d.use == pair.InResponse && len(at.Old.Enum) > 0 || isMistaken(at.Old))
}

// keepClear drops the undecided findings that a search has not cleared.
func (d *direction) keepClear(found []located, checker *rest.Checker) {
	checked, inDoubt := map[*pair.Place]bool{}, map[*pair.Place]bool{}
	for _, v := range d.values {
		old, new, _ := writtenOf(v)
		checked[v.At], inDoubt[v.At] = true, inDoubt[v.At] || old == nil || new == nil
	}
	for _, b := range found {
		for _, p := range b.unchecked {
			inDoubt[p] = true
		}
	}
	d.undecided = slices.DeleteFunc(d.undecided, func(k Known) bool {
		if from, to := d.sides(k.At()); isAboutNull(k) && checker != nil && from != nil && to != nil && checker.KeepsNull(from, to) {
			return false
		}
		around := pair.Enclosing(k.At())
		isInDoubt := func(p *pair.Place) bool {
			return inDoubt[p] || checker != nil &&
				(checker.Skipped(written(p.Old), written(p.New)) || isObjectAlternative(p) && d.mayBreakAlone(p, checker))
		}
		return slices.ContainsFunc(around, isInDoubt) || !slices.ContainsFunc(around, func(p *pair.Place) bool { return checked[p] })
	})
}

// isAboutNull is false for a null that an outer oneOf or not may then refuse.
func isAboutNull(k Known) bool {
	_, isNull := k.Match.(pair.Null)
	isAlternative := func(p *pair.Place) bool { return p.Step.Kind == schema.VariantStep }
	return isNull && !k.At().IsNegated() && !slices.ContainsFunc(pair.Enclosing(k.At()), isAlternative)
}

func (d *direction) mayBreakAlone(p *pair.Place, checker *rest.Checker) bool {
	from, to := d.sides(p)
	return from == nil || to == nil || len(checker.Check(from, to)) > 0
}

// isObjectAlternative reports whether a place is one of the kinds of object in a union. Clients take it for
// a thing of its own, even where another alternative would accept its values.
func isObjectAlternative(p *pair.Place) bool {
	if p.Step.Kind != schema.VariantStep {
		return false
	}
	isObject := func(t *schema.Type) bool { return p.Graph.OldAPI.Resolve(t).DeclaresFields() }
	isOther := func(t *schema.Type) bool { return t != p.Old && isObject(t) }
	return isObject(p.Old) && (p.Old.Ref != "" && len(p.Parent.Old.Variants) != 1 || slices.ContainsFunc(p.Parent.Old.Variants, isOther))
}
