package rest

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// In a composed schema, such as an allOf or a union, the parts bear on one another, so the prover gets
// it whole. First each subschema of To that takes all of its counterpart's values gives way to that
// counterpart. The question is then only about what is left, and ends even where a schema holds itself.

// asWhole checks two schemas of which one is composed.
func (c *Checker) asWhole(p pair) []Break {
	s := substitution{Checker: c}
	to := s.in(p, setting{})
	if to == p.from {
		return nil
	}
	breaks := c.ask(pair{p.from, to}, p.to, p)
	// Where a part has the same break, that part is its place.
	for i, b := range breaks {
		for _, inner := range s.breaks {
			if b.Value == "" && inner.Value == "" || b.Message == inner.Message && slices.Equal(b.Path, inner.Path) {
				breaks[i].Path, breaks[i].Depth, breaks[i].origin = inner.Path, inner.Depth, inner.origin
			}
		}
	}
	return breaks
}

// withSelected adds the breaks of the alternatives that a discriminator selects, though another would take their
// values. Each is a value of its own to the caller, so this is only about what the union says of the same value.
func (c *Checker) withSelected(t task, breaks []Break) []Break {
	if !t.to.HasDiscriminator() || t.told.has(Everything) || len(breaks) > 0 {
		return breaks
	}
	common := literal.New(t.from.Keywords(), slices.DeleteFunc(slices.Clone(t.from.Parts()), literal.Part.IsAlternative)...)
	others := inPlace(common)
	for i, from := range c.counterparts(t.pair) {
		p := pair{from.Schema, t.to.Parts()[i].Schema}
		if from.IsAlternative() && !c.same(p) && isShared(p, others) && !c.isReportedWithin(p) && len(c.check(p)) == 0 {
			breaks = append(breaks, c.asWhole(pair{combined(schema.Also, common, p.from), combined(schema.Also, common, p.to)})...)
		}
	}
	return breaks
}

// substitution puts the subschemas of From in the places of those of To.
type substitution struct {
	*Checker
	breaks []Break     // of the subschemas that had to stay
	path   schema.Path // to the schemas at hand
	visits int
}

// setting is what stands around two schemas that judge the same value as their holders.
type setting struct {
	others schemas // of From, that may judge the value too
	exact  bool    // to take more is no safer than to take less, as in a oneOf
	depth  int
}

// Bounds on the schemas that judge the same value, which may form cycles and diamonds.
const (
	mostNested = 12
	mostVisits = 2000
)

// in returns a schema that takes no more than To, and has as much of From in it as can be.
func (s *substitution) in(p pair, around setting) *literal.Schema {
	if s.same(p) {
		return p.from
	}
	p = pair{p.from.Target(), p.to.Target()}
	if s.visits++; around.depth == mostNested || s.visits > mostVisits {
		return p.to
	}
	parts := slices.Clone(p.to.Parts())
	counterparts, distinct := s.counterparts(p), s.distinct(p.to)
	settings := settings{holder: p.from, around: around}
	isFrom, mayOverlap, paired := slices.Equal(p.from.Keywords(), p.to.Keywords()), false, 0
	for i, from := range counterparts {
		to := parts[i]
		if from.Schema == nil && to.Keyword == schema.Properties {
			isFrom = isFrom && !around.exact && !mayKnow(slices.Concat(around.others, inPlace(p.from)), to.Name)
			continue
		}
		if from.Schema == nil {
			// To takes no more without a new alternative that has no bearing on the others.
			isFrom = isFrom && !around.exact && (to.Keyword == schema.AnyOf || distinct[i]) && p.from.Part(to.Keyword, "0") != nil
			continue
		}
		if paired++; s.same(pair{from.Schema, to.Schema}) {
			parts[i].Schema = from.Schema
			continue
		}
		inner := settings.of(from)
		inner.exact = inner.exact || to.Keyword == schema.OneOf && !distinct[i]
		if inner.exact && to.IsAlternative() {
			// It also judges the values that are meant for the other alternatives.
			siblings := slices.DeleteFunc(under(schemas{p.from}, from.Keyword), func(s *literal.Schema) bool { return s == from.Schema })
			if s.knowsChangedField(siblings, pair{from.Schema, to.Schema}, map[pair]bool{}) {
				inner.others = slices.Concat(inner.others, inPlace(siblings...))
			}
		}
		parts[i].Schema = s.inPart(from, to, inner)
		if parts[i].Schema != from.Schema {
			isFrom, mayOverlap = false, mayOverlap || to.Keyword == schema.OneOf
		}
	}
	switch {
	case isFrom && paired == len(p.from.Parts()):
		return p.from
	case mayOverlap && !around.exact:
		parts = s.splitOneOf(p, parts, counterparts, &settings)
	}
	return literal.New(p.to.Keywords(), parts...)
}

// distinct reports, for each part of a schema, whether it is an alternative of a oneOf that plainly shares
// no value with any other.
func (c *Checker) distinct(s *literal.Schema) []bool {
	distinct := make([]bool, len(s.Parts()))
	if first := slices.IndexFunc(s.Parts(), func(p literal.Part) bool { return p.Keyword == schema.OneOf }); first >= 0 {
		union := &schema.Type{Variants: sets.Map(s.Under(schema.OneOf), literal.Part.Type)}
		copy(distinct[first:], c.prover.Distinct(union, false)) // they stand together
	}
	return distinct
}

// splitOneOf says in two parts what To's oneOf does: that some alternative matches, for which it is safe
// to take less, and that no two do.
func (s *substitution) splitOneOf(p pair, parts, counterparts []literal.Part, settings *settings) []literal.Part {
	var rest, some, actual []literal.Part
	for i, part := range parts {
		if part.Keyword != schema.OneOf {
			rest = append(rest, part)
			continue
		}
		narrower := part.Schema
		if from := counterparts[i]; from.Schema != nil && from.Schema != narrower {
			narrower = s.atSameValue(pair{from.Schema, p.to.Parts()[i].Schema}, settings.of(from))
		}
		some = append(some, literal.Part{Keyword: schema.AnyOf, Schema: narrower})
		actual = append(actual, literal.Part{Keyword: schema.AnyOf, Schema: part.Schema})
	}
	exactlyOne := literal.New(nil, literal.New(nil, parts...).Under(schema.OneOf)...)
	none := literal.New(nil, literal.Part{Keyword: schema.Not, Schema: literal.New(nil, actual...)})
	atMostOne := literal.New(nil, literal.Part{Keyword: schema.AnyOf, Schema: exactlyOne}, literal.Part{Keyword: schema.AnyOf, Schema: none})
	return append(rest, literal.Part{Keyword: schema.Also, Schema: literal.New(nil, some...)}, literal.Part{Keyword: schema.Also, Schema: atMostOne})
}

// settings has the setting of each part of one holder. The alternatives of a union all have the same.
type settings struct {
	holder *literal.Schema
	around setting

	union schema.Keyword // whose companions were the last to be worked out, if any
	last  schemas
}

func (s *settings) of(part literal.Part) setting {
	if s.union != part.Keyword {
		s.union, s.last = "", slices.Concat(s.around.others, companions(s.holder, part))
		if part.IsAlternative() {
			s.union = part.Keyword
		}
	}
	return setting{s.last, s.around.exact, s.around.depth + 1}
}

func (s *substitution) inPart(from, to literal.Part, inner setting) *literal.Schema {
	p := pair{from.Schema, to.Schema}
	if isCondition(to) {
		return p.to
	}
	if to.IsInPlace() {
		return s.atSameValue(p, inner)
	}
	if slices.ContainsFunc(inner.others, namesKeys) {
		return p.to
	}
	// Another use of the same schema knows no more than this one.
	isOwn := func(other *literal.Schema) bool { return other.Target() == p.from.Target() }
	inner.others = inPlace(slices.DeleteFunc(describing(inner.others, from), isOwn)...)
	s.path = append(s.path, stepTo(to))
	defer func() { s.path = s.path[:len(s.path)-1] }()
	if isShared(p, inner.others) {
		return s.within(p, inner)
	}
	if s.mayReplace(p, inner.exact) {
		return p.from
	}
	return p.to
}

// isCondition reports whether a part is a test, for which to take more need not be harmless.
func isCondition(part literal.Part) bool {
	return slices.Contains([]schema.Keyword{schema.Not, schema.If, schema.Contains, schema.PropertyNames}, part.Keyword)
}

func (s *substitution) atSameValue(p pair, inner setting) *literal.Schema {
	if !isShared(p, inner.others) && s.mayReplace(p, inner.exact) {
		return p.from
	}
	return s.within(p, inner)
}

func (s *substitution) within(p pair, inner setting) *literal.Schema {
	if replaced := s.in(p, inner); replaced != p.from.Target() {
		return replaced
	}
	return p.from
}

func (s *substitution) mayReplace(p pair, exact bool) bool {
	breaks := s.check(p)
	for _, b := range breaks {
		b.Path, b.Depth = slices.Concat(s.path, b.Path), b.Depth+len(s.path)
		s.breaks = append(s.breaks, b)
	}
	return len(breaks) == 0 && (!exact || len(cmp.Or(s.mirror, s.Checker).check(pair{p.to, p.from})) == 0)
}

// counterparts returns the part of From that stands for each of To's, or one without a schema.
// Those of a list go by what they refer to, then by being the same, and last by their order.
func (c *Checker) counterparts(p pair) []literal.Part {
	const near = 16 // in a huge union, an alternative is looked for only near its old place
	type name struct {
		keyword schema.Keyword
		name    string
	}
	nameOf := func(part literal.Part) name {
		if part.IsAlternative() || part.Keyword == schema.Also {
			return name{part.Keyword, part.Ref()}
		}
		if part.Keyword == schema.Reference {
			return name{keyword: part.Keyword}
		}
		return name{part.Keyword, part.Name}
	}
	free := map[name][]literal.Part{}
	for _, from := range p.from.Parts() {
		free[nameOf(from)] = append(free[nameOf(from)], from)
	}
	found := make([]literal.Part, len(p.to.Parts()))
	for _, mustBeSame := range []bool{true, false} {
		for i, to := range p.to.Parts() {
			candidates := free[nameOf(to)]
			j := slices.IndexFunc(candidates[:min(len(candidates), near)], func(from literal.Part) bool {
				return found[i].Schema == nil && (!mustBeSame || c.same(pair{from.Schema, to.Schema}))
			})
			if j >= 0 {
				found[i] = candidates[j]
				free[nameOf(to)] = slices.Delete(candidates, j, j+1)
			}
		}
	}
	return found
}
