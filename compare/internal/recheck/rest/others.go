package rest

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/schema"
)

// Asked about a schema as a whole, the prover gives one break, which may be a reported one. Once that is
// accepted, or excused as alpha, another would pass. So where one is known, each demand is asked about by itself.

// mostDemands bounds the questions about one schema. The last is about all the demands that are left.
const mostDemands = 24

// withOthers returns the breaks that are known of a task, and those that no finding and none of them tells of.
func (c *Checker) withOthers(t task, known []Break) []Break {
	if !c.FindsAll || t.told.has(Everything) || slices.ContainsFunc(known, func(b Break) bool { return b.Value == "" }) {
		return known
	}
	demands := c.demandsOf(t)
	if len(demands) > mostDemands {
		var left schemas
		for _, d := range demands[mostDemands-1:] {
			left = append(left, d.Schema)
		}
		demands = append(demands[:mostDemands-1], demand{Schema: combined(schema.Also, left...)})
	}
	breaks := slices.Clone(known)
	var failed schemas // a value that fails one keyword is no further break by another
	for _, d := range explainingFirst(demands, known, t.from) {
		if d.isKeyword {
			d.Schema = among(failed, d.Schema)
		}
		for _, b := range c.breaksOf(t.pair, d) {
			switch i := slices.IndexFunc(breaks, b.isRepeatOf(t.from)); {
			case i < 0:
				breaks = append(breaks, *b)
			case i < len(known) && b.Value != "":
				breaks[i].demand = b.demand
			}
			if d.isKeyword && b.Value != "" {
				failed = append(failed, d.Schema)
			}
		}
	}
	return breaks
}

// explainingFirst moves the keyword that a known break is about to the front.
func explainingFirst(demands []demand, known []Break, from *literal.Schema) []demand {
	i := slices.IndexFunc(demands, func(d demand) bool {
		return d.isKeyword && slices.ContainsFunc(known, func(b Break) bool {
			own := confirmed(b.Value, pair{from, d.Schema})
			return own != nil && own.Message == b.Message
		})
	})
	if i > 0 {
		demands[0], demands[i] = demands[i], demands[0]
	}
	return demands
}

// breaksOf returns one break of a demand at most, and one more for each field of From that it now takes for an unknown key.
func (c *Checker) breaksOf(p pair, d demand) (breaks []*Break) {
	var fields []string
	for b := c.breakOf(p, d); b != nil; b = c.breakOf(p, d) {
		breaks = append(breaks, b)
		if d.allowing == nil || len(b.Path) == 0 || len(breaks) == mostDemands {
			break
		}
		if _, isDeclared := ofField(conjuncts(p.from), b.Path[0].Name); !isDeclared {
			break
		}
		fields = append(fields, b.Path[0].Name)
		d.Schema = d.allowing(fields)
	}
	return breaks
}

// isRepeatOf returns a test for the breaks of a schema that say what this one does, or that are it in vaguer words.
func (b *Break) isRepeatOf(from *literal.Schema) func(Break) bool {
	explains := func(precise, vague Break) bool {
		return vague.Message == judge.NoAlternative && confirmed(vague.Value, pair{from, precise.demand}) != nil
	}
	return func(other Break) bool {
		return b.Value == "" || b.Message == other.Message && slices.Equal(b.Path, other.Path) || explains(*b, other) || explains(other, *b)
	}
}

// breakOf returns how a value of From fails one of To's demands, or nil if none does.
func (c *Checker) breakOf(p pair, d demand) *Break {
	// An if without a then demands nothing. It shows which fields To declares, which nobody sets yet.
	withFields := literal.New(nil, literal.Part{Keyword: schema.Also, Schema: d.Schema}, literal.Part{Keyword: schema.If, Schema: p.to})
	proof, b := c.decideFor(pair{p.from, withFields}, pair{p.from, d.Schema})
	switch {
	case proof == prove.Undecided:
		b = &Break{}
	case b == nil || confirmed(b.Value, p) == nil: // a break of one alternative need not be one of the whole
		return nil
	case d.alternative.from != nil:
		b = cmp.Or(confirmed(b.Value, d.alternative), b)
	}
	b.origin, b.demand, b.IsFurther = p, d.Schema, true
	if d.inner != nil && (b.Value == "" || slices.Equal(b.Path, d.inner.Path)) {
		b.Path, b.Depth, b.origin = d.inner.Path, d.inner.Depth, d.inner.origin
	}
	return b
}
