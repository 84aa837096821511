// Package rest looks for values that one version of a REST schema accepts and another rejects, going by
// the schemas as they are written.
//
// It follows the two down as far as their parts can be judged apart, so that what did not change costs
// nothing. Wherever they then differ it asks the prover, and has the validators try a pool of values.
package rest

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/schema"
)

// Break is a request that only the old version accepts, or a response that only the new one may send.
// It has no Value where a difference could be neither proved harmless nor shown to break.
type Break struct {
	Value schema.Value
	judge.Complaint
	Depth int // how many steps of Path lead to the schemas that differ
	Scope int // and how many to the schema in which it may hide other breaks

	IsFurther bool // it was looked for because another is known there

	origin pair            // those schemas, which many others may hold
	demand *literal.Schema // as little of To as is known to refuse Value
	isPart bool            // no whole value could be built around Value
}

// Checker checks the requests of one document, or its responses. It is not safe for concurrent use.
type Checker struct {
	// FindsAll makes it go on where one break could hide another.
	FindsAll bool

	reader   *literal.Reader
	comparer *literal.Comparer
	prover   *prove.Prover

	// The schemas, of either version, in which a break is known: in their own keywords, or anywhere below.
	reportedAt     map[schema.Written]*topics
	reportedAlone  map[schema.Written]bool // the model has nothing for the other version
	reportedWithin map[schema.Written]bool
	skipped        map[schema.Written]bool // those that are not at hand

	mirror *Checker // asks the other way round, and only whether there is a proof; nil in that one itself

	breaks   memo
	frames   map[slot]schema.Value // each holds any value in its slot
	harmless map[string]bool
	holding  map[*literal.Schema]bool // what holdsReported has answered
	least    map[*literal.Schema]schema.Value
}

// NewChecker returns a checker for the values that a reader is for.
func NewChecker(reader literal.Reader, comparer *literal.Comparer, steps *budget.Run) *Checker {
	noTypes := schema.NewAPI(schema.REST) // a literal type has no references
	reader.ForVerdict = true
	mirror := Checker{
		reader: &reader, comparer: comparer, prover: prove.New(noTypes, noTypes, steps),
		skipped: map[schema.Written]bool{}, harmless: map[string]bool{},
	}
	c := mirror
	c.mirror, c.least, c.harmless = &mirror, map[*literal.Schema]schema.Value{}, map[string]bool{}
	c.reportedAt, c.reportedWithin, c.skipped = map[schema.Written]*topics{}, map[schema.Written]bool{}, map[schema.Written]bool{}
	c.reportedAlone, c.frames = map[schema.Written]bool{}, map[slot]schema.Value{}
	c.holding = map[*literal.Schema]bool{}
	return &c
}

// onlyProves reports whether all that matters of the breaks is whether there may be one.
func (c *Checker) onlyProves() bool { return c.mirror == nil }

// Skipped reports whether two schemas went unchecked, because one is not at hand.
func (c *Checker) Skipped(old, new schema.Written) bool { return c.skipped[old] && c.skipped[new] }

func (c *Checker) mark(marks map[schema.Written]bool, old, new schema.Written) {
	if old != nil && new != nil {
		marks[old], marks[new] = true, true
	}
}

// Tolerate says that a field is no break merely because a closed object does not declare it.
func (c *Checker) Tolerate(object schema.Written, name string) {
	if object != nil {
		c.reader.Tolerate(object, name)
	}
}

// LetOverlap says that a discriminator decides among a union's alternatives, or did.
func (c *Checker) LetOverlap(union schema.Written) {
	if union != nil {
		c.reader.LetOverlap(union)
	}
}

// IsMistaken reports whether a schema is proved to take no value at all, and is so by the slips that authors make:
// a type, pattern or format that does not fit its other keywords. With anyCause, whatever makes it so will do.
func (c *Checker) IsMistaken(w schema.Written, anyCause bool) bool {
	takesNothing := func(s *literal.Schema) bool {
		return c.decide(pair{s, literal.New(schema.Keywords{{Keyword: schema.Never, Value: schema.True}})}).Proof == prove.Harmless
	}
	if w == nil || !takesNothing(c.reader.Read(w)) {
		return false
	}
	return anyCause || !takesNothing((&literal.Reader{Withheld: c.reader.Withheld, Lenient: true, Without: slips}).Read(w))
}

var slips = []schema.Keyword{schema.TypeKeyword, schema.Pattern, schema.Format}

// KeepsNull reports whether null is plainly no break: From refuses it, or To takes it.
func (c *Checker) KeepsNull(from, to schema.Written) bool {
	b, sure := c.try([]schema.Value{schema.Null}, pair{c.reader.Read(from), c.reader.Read(to)})
	return b == nil && sure
}

// pair asks whether To accepts all that From does.
type pair struct{ from, to *literal.Schema }

// task is a pair, and what is reported of it.
type task struct {
	pair
	told       *topics
	onlyOthers bool // it is composed, and a break is reported somewhere in it
}

// Check returns the breaks between two schemas that no finding tells of.
func (c *Checker) Check(from, to schema.Written) []Break {
	return c.check(pair{c.reader.Read(from), c.reader.Read(to)})
}

func (c *Checker) same(p pair) bool {
	from, to := p.from.Source(), p.to.Source()
	return p.from == p.to || from != nil && to != nil && p.from.WithholdsAs(p.to) && c.comparer.Same(from, to)
}

func (c *Checker) check(p pair) []Break { return c.checkBut(p, nil) }

// checkBut takes some more topics for reported.
func (c *Checker) checkBut(p pair, told *topics) []Break {
	if c.same(p) || p.to.IsWithheld() || p.from.IsWithheld() {
		return nil
	}
	t := task{pair: pair{p.from.Target(), p.to.Target()}, told: c.toldOf(p).and(told)}
	if c.takesMeantNull(p) {
		t.to = t.to.OrNull()
	}
	isComposed := !isPlain(t.from) || !isPlain(t.to)
	// A rule compares what is not at hand by its name. The fields and items next to it can still be checked.
	if t.from.Keywords().Has(schema.Unknown) || t.to.Keywords().Has(schema.Unknown) {
		for _, s := range slices.Concat(p.from.Aliases(), p.to.Aliases()) {
			c.mark(c.skipped, s.Source(), s.Source())
		}
		if isComposed {
			return nil
		}
		t.told = allTold
	}
	t.onlyOthers = isComposed && (t.told != nil || c.isReportedWithin(p))
	return c.breaks.of(t, c.run)
}

// takesMeantNull reports whether To takes null by a nullable that validators ignore. An old client has read
// it as it was meant. For a new server, a rule warns of one beside a $ref.
func (c *Checker) takesMeantNull(p pair) bool {
	return p.to.HasNullWithRef() || c.reader.Withheld == schema.WriteOnly && p.to.MeansNull()
}

func (c *Checker) run(t task) []Break {
	switch {
	case c.same(t.pair):
		return nil
	case t.onlyOthers:
		return c.withSelected(t, c.withOthers(t, nil))
	case len(t.from.Parts())+len(t.to.Parts()) == 0 && t.told == nil:
		return c.asLeaves(t)
	case isPlain(t.from) && isPlain(t.to):
		return c.byParts(t)
	}
	return c.withSelected(t, c.andOthers(t, c.asWhole(t.pair)))
}

// andOthers looks for more breaks if there is one.
func (c *Checker) andOthers(t task, breaks []Break) []Break {
	if len(breaks) == 0 {
		return nil
	}
	return c.withOthers(t, breaks)
}

// asLeaves checks two schemas that hold no others. A generator makes the same harmless edit in thousands of those.
func (c *Checker) asLeaves(t task) []Break {
	edit := fmt.Sprint(t.from.Keywords(), t.to.Keywords())
	if c.harmless[edit] {
		return nil
	}
	breaks := c.andOthers(t, c.ask(t.pair, t.to, t.pair))
	c.harmless[edit] = len(breaks) == 0
	return breaks
}

// isPlain reports whether each part of a value has one subschema at most, which has no bearing on the rest.
func isPlain(s *literal.Schema) bool {
	return !slices.ContainsFunc(s.Parts(), func(p literal.Part) bool {
		return p.Keyword != schema.Properties && p.Keyword != schema.AdditionalProperties && p.Keyword != schema.Items
	})
}

// An example costs as much as the object around it has members, so in a wide one only the first breaks get one.
const (
	wide         = 250
	mostExamples = 8
)

// byParts checks the subschemas that both have one by one, and then what is left.
func (c *Checker) byParts(t task) (breaks []Break) {
	sameFields := slices.EqualFunc(t.from.Under(schema.Properties), t.to.Under(schema.Properties),
		func(a, b literal.Part) bool { return a.Name == b.Name })
	rest := slices.Clone(t.to.Parts())
	for i, to := range rest {
		from := t.from.Part(to.Keyword, to.Name)
		if from == nil || to.Keyword == schema.AdditionalProperties && !sameFields {
			continue
		}
		if rest[i].Schema = from; t.told.hasKeyword(to.Keyword) {
			continue
		}
		for _, b := range c.check(pair{from, to.Schema}) {
			if c.onlyProves() {
				return []Break{b}
			}
			isRepeat := slices.ContainsFunc(breaks, b.hasCauseOf)
			if len(rest) > wide && len(breaks) >= mostExamples {
				b.Value, b.Message = "", ""
			}
			if !isRepeat {
				breaks = append(breaks, c.lift(b, t.from, to)...)
			}
		}
	}
	own := task{pair: pair{t.from, literal.New(t.to.Keywords(), rest...)}, told: t.told}
	switch {
	case t.told != nil:
		return append(breaks, c.withOthers(own, nil)...)
	case onlyOptionalFieldsDiffer(own.pair):
		return breaks
	}
	return append(breaks, c.andOthers(own, c.ask(own.pair, own.to, t.pair))...)
}

// hasCauseOf reports whether two breaks are one of a schema that several parts share.
func (b Break) hasCauseOf(other Break) bool {
	return b.origin == other.origin && (b.Value == "" || other.Value == "" ||
		b.Message == other.Message && slices.Equal(b.Path[b.Depth:], other.Path[other.Depth:]))
}

// onlyOptionalFieldsDiffer spares the commonest edit a question: fields come or go in an open object.
func onlyOptionalFieldsDiffer(p pair) bool {
	return !namesKeys(p.from) && slices.Equal(p.from.Keywords(), p.to.Keywords()) && !slices.ContainsFunc(p.to.Parts(), func(to literal.Part) bool {
		from := p.from.Part(to.Keyword, to.Name)
		if to.Keyword == schema.Properties {
			return from == nil && (limitsOtherKeys(p.from) || slices.Contains(p.from.Required(), to.Name))
		}
		return from != to.Schema && !isBlank(to.Schema)
	})
}

func limitsOtherKeys(s *literal.Schema) bool {
	others := s.Part(schema.AdditionalProperties, "")
	return others != nil && !isBlank(others) && !others.Keywords().Has(schema.Never)
}

func isBlank(s *literal.Schema) bool { return len(s.Target().Keywords())+len(s.Target().Parts()) == 0 }

// withPart returns a schema with another subschema in the place of one.
func withPart(s *literal.Schema, at literal.Part, other *literal.Schema) *literal.Schema {
	parts := slices.Clone(s.Parts())
	parts[slices.IndexFunc(parts, func(p literal.Part) bool { return p.Keyword == at.Keyword && p.Name == at.Name })].Schema = other
	return literal.New(s.Keywords(), parts...)
}

func stepTo(part literal.Part) schema.Step {
	switch part.Keyword {
	case schema.Properties:
		return schema.ToField(part.Name)
	case schema.Items, schema.PrefixItems, schema.UnevaluatedItems:
		return schema.ToItems
	}
	return schema.ToValues
}
