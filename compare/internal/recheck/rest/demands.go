package rest

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// demand is one thing that a schema asks of a value, such as a limit, as a schema of its own.
type demand struct {
	*literal.Schema
	inner       *Break // of the subschema that it comes from, if any, with the path from here
	alternative pair   // where that is an alternative: From's, and what is now demanded of it

	isKeyword bool                                  // it is about the value itself, and not about what that holds
	allowing  func(fields []string) *literal.Schema // for one about undeclared keys: the same, but for some of them
}

// splitter takes To apart into its demands. It leaves out those that From has too, and those that a finding tells of.
type splitter struct {
	*Checker
	told     *topics
	from     schemas // From, and what it is all of
	nullable bool    // null meets every demand
	reported schemas // the keywords of To that findings tell of
	demands  []demand
}

func conjuncts(s *literal.Schema) schemas {
	return literal.Closure(schemas{s}, literal.Part.AlwaysApplies)
}

func (c *Checker) demandsOf(t task) []demand {
	s := splitter{Checker: c, from: conjuncts(t.from)}
	to := conjuncts(t.to)
	if s.told = t.told.and(c.toldOfAny(to)); s.told.has(Everything) {
		return nil
	}
	s.nullable = s.told.hasKeyword(schema.Nullable) || t.to.Keywords().Has(schema.Nullable)
	for _, holder := range to {
		isUntold := func(setting schema.Setting) bool {
			return setting.Keyword == schema.Nullable || !s.told.hasKeyword(setting.Keyword)
		}
		if told := slices.DeleteFunc(slices.Clone(holder.Keywords()), isUntold); len(told) > 0 {
			s.reported = append(s.reported, literal.New(told))
		}
	}
	for _, holder := range to {
		s.addKeywords(holder)
		for _, part := range holder.Parts() {
			if !part.AlwaysApplies() && !part.IsAlternative() && part.Keyword != schema.If && !s.told.hasKeyword(part.Keyword) {
				s.addPart(holder, part)
			}
		}
		s.addUndeclared(holder)
		s.addUnion(holder, schema.AnyOf)
		s.addUnion(holder, schema.OneOf)
	}
	return s.demands
}

func (s *splitter) add(holder *literal.Schema, d demand) {
	d.Schema = s.finish(holder, d.Schema)
	s.demands = append(s.demands, d)
}

// finish spares a demand null where that passes unchecked, and the values that are already reported as lost.
func (s *splitter) finish(holder, d *literal.Schema) *literal.Schema {
	if d = among(s.reported, d); s.nullable || holder.Keywords().Has(schema.Nullable) {
		return d.OrNull()
	}
	return d
}

// among returns a schema that makes a demand only of the values that meet some others.
func among(others schemas, d *literal.Schema) *literal.Schema {
	if len(others) == 0 {
		return d
	}
	return literal.New(nil, literal.Part{Keyword: schema.If, Schema: combined(schema.Also, others...)}, literal.Part{Keyword: schema.Then, Schema: d})
}

func (s *splitter) addKeywords(holder *literal.Schema) {
	mayBeNull := slices.ContainsFunc(s.from, func(from *literal.Schema) bool { return from.Keywords().Has(schema.Nullable) })
	for _, setting := range holder.Keywords() {
		isKept := slices.ContainsFunc(s.from, func(from *literal.Schema) bool { return from.Keywords().Get(setting.Keyword) == setting.Value })
		refusesNull := slices.Contains([]schema.Keyword{schema.TypeKeyword, schema.EnumKeyword, schema.Const}, setting.Keyword)
		switch {
		case isKept && (!mayBeNull || !refusesNull || s.nullable), s.told.hasKeyword(setting.Keyword):
		case setting.Keyword == schema.Nullable, setting.Keyword == schema.MinContains, setting.Keyword == schema.MaxContains:
		case setting.Keyword == schema.RequiredSet:
			s.addRequired(holder)
		default:
			s.add(holder, demand{Schema: literal.New(schema.Keywords{setting}), isKeyword: true})
		}
	}
}

func (s *splitter) addRequired(holder *literal.Schema) {
	names := holder.Required()
	for _, from := range s.from {
		names = sets.Without(names, from.Required())
	}
	for _, name := range slices.DeleteFunc(names, s.told.hasField) {
		s.add(holder, demand{Schema: literal.New(schema.Keywords{{Keyword: schema.RequiredSet, Value: schema.SetOf([]string{name})}})})
	}
}

// addPart adds what a holder demands by one subschema. Where From has one in that place, each of their breaks is a demand.
func (s *splitter) addPart(holder *literal.Schema, to literal.Part) {
	var counterparts schemas
	isSame, isReported := false, false
	for _, from := range s.from {
		if part := from.Part(to.Keyword, to.Name); part != nil {
			counterparts = append(counterparts, part)
			isSame = isSame || s.same(pair{part, to.Schema}) && s.reachesNoFurther(pair{from, holder}, to.Keyword)
			isReported = isReported || s.isReportedWithin(pair{part, to.Schema})
		}
	}
	isField := to.Keyword == schema.Properties
	switch {
	case isSame, to.IsWithheld(), isField && s.told.hasField(to.Name) && counterparts == nil, s.hasReportedCondition(holder, to):
	case !isReported && (!isField || counterparts == nil):
		d := demand{Schema: s.demandBy(holder, to)}
		if judgesOtherKeys(to) {
			d.allowing = func(fields []string) *literal.Schema { return s.finish(holder, s.demandBy(holder, to, fields...)) }
		}
		s.add(holder, d)
	case isCondition(to), isReported && len(counterparts) > 1: // the finding is about them all together
	default:
		for _, b := range s.check(pair{counterparts[0], to.Schema}) {
			if !to.IsInPlace() {
				b.Path, b.Depth = slices.Concat(schema.Path{stepTo(to)}, b.Path), b.Depth+1
			}
			s.add(holder, demand{Schema: s.demandBy(holder, literal.Part{Keyword: to.Keyword, Name: to.Name, Schema: b.demand}), inner: &b})
		}
	}
}

// addUndeclared adds a demand for each field of From that now falls to an additionalProperties with a reported break.
// That finding is about unknown keys alone.
func (s *splitter) addUndeclared(holder *literal.Schema) {
	others := holder.Part(schema.AdditionalProperties, "")
	if others == nil || !s.told.hasKeyword(schema.AdditionalProperties) && !s.holdsReported(others) {
		return
	}
	for _, from := range s.from {
		for _, field := range from.Under(schema.Properties) {
			if holder.Part(schema.Properties, field.Name) == nil && !s.told.hasField(field.Name) {
				s.add(holder, demand{Schema: literal.New(nil, literal.Part{Keyword: schema.Properties, Name: field.Name, Schema: others})})
			}
		}
	}
}

func (s *splitter) hasReportedCondition(holder *literal.Schema, part literal.Part) bool {
	condition := holder.Part(schema.If, "")
	return (part.Keyword == schema.Then || part.Keyword == schema.Else) &&
		(condition == nil || s.told.hasKeyword(schema.If) || s.holdsReported(condition))
}

// reachesNoFurther reports whether To's subschema under a keyword plainly judges no more of a value than From's does.
func (s *splitter) reachesNoFurther(holders pair, keyword schema.Keyword) bool {
	switch keyword {
	case schema.AdditionalProperties:
		return !slices.ContainsFunc(holders.from.Under(schema.Properties, schema.PatternProperties), func(p literal.Part) bool {
			return holders.to.Part(p.Keyword, p.Name) == nil && !s.told.hasField(p.Name)
		})
	case schema.Items:
		return len(holders.from.Under(schema.PrefixItems)) <= len(holders.to.Under(schema.PrefixItems))
	case schema.Then, schema.Else, schema.Contains, schema.UnevaluatedItems, schema.UnevaluatedProperties:
		return s.same(holders)
	}
	return true
}

func judgesOtherKeys(part literal.Part) bool {
	return part.Keyword == schema.AdditionalProperties || part.Keyword == schema.UnevaluatedProperties
}

// demandBy returns what a holder demands by one part, but nothing of some fields and of those that findings tell of.
func (s *splitter) demandBy(holder *literal.Schema, part literal.Part, fields ...string) *literal.Schema {
	d := demandBy(holder, part)
	if !judgesOtherKeys(part) {
		return d
	}
	parts := slices.Clone(d.Parts())
	for _, name := range sets.Unique(append(s.told.fields(), fields...)) {
		if d.Part(schema.Properties, name) == nil {
			parts = append(parts, literal.Part{Keyword: schema.Properties, Name: name, Schema: literal.New(nil)})
		}
	}
	return literal.New(d.Keywords(), parts...)
}

// demandBy returns a schema with one part, and as much of its holder as decides what that part judges.
func demandBy(holder *literal.Schema, part literal.Part) *literal.Schema {
	switch part.Keyword {
	case schema.Then, schema.Else:
		return literal.New(nil, append(holder.Under(schema.If), part)...)
	case schema.Contains:
		isOther := func(s schema.Setting) bool { return s.Keyword != schema.MinContains && s.Keyword != schema.MaxContains }
		return literal.New(slices.DeleteFunc(slices.Clone(holder.Keywords()), isOther), part)
	case schema.AdditionalProperties, schema.Items, schema.PrefixItems, schema.UnevaluatedProperties, schema.UnevaluatedItems:
		return withPart(blanks{}.of(holder), part, part.Schema)
	}
	return literal.New(nil, part)
}

// blanks makes schemas that demand nothing, and evaluate at least the fields and items that some others do.
type blanks map[*literal.Schema]*literal.Schema

func (made blanks) of(s *literal.Schema) *literal.Schema {
	if made[s] != nil {
		return made[s]
	}
	made[s] = literal.New(nil) // which ends a cycle
	var keywords schema.Keywords
	var parts []literal.Part
	for _, part := range s.Parts() {
		switch {
		case part.Keyword == schema.Not:
			continue
		case part.Keyword == schema.Contains:
			keywords.Set(schema.MinContains, "0")
		case part.IsInPlace():
			part = literal.Part{Keyword: schema.Also, Schema: made.of(part.Schema)}
		default:
			part.Schema = literal.New(nil)
		}
		parts = append(parts, part)
	}
	made[s] = literal.New(keywords, parts...)
	return made[s]
}

// addUnion adds a demand for each break of an alternative: such a value must now match another. Where no
// finding is about the alternatives, the union as a whole is one too.
func (s *splitter) addUnion(holder *literal.Schema, keyword schema.Keyword) {
	to := literal.New(nil, holder.Under(keyword)...)
	if len(to.Parts()) == 0 || s.told.hasKeyword(keyword) {
		return
	}
	from, isSameKind := s.unionOfFrom(keyword)
	isSame, isReported := isSameKind && len(from.Parts()) == len(to.Parts()), s.isReportedWithin(pair{from, to})
	for i, counterpart := range s.counterparts(pair{from, to}) {
		now := to.Parts()[i]
		// The model makes one schema of some unions, such as that of a string and null.
		isMerged := s.told != nil && (now.Ref() == "" || now.Target() == now.Schema)
		p := pair{counterpart.Schema, now.Schema}
		isSame = isSame && p.from != nil && s.same(p)
		isReported = isReported || isMerged
		if p.from == nil {
			continue
		}
		var told *topics
		if isMerged {
			told = s.told
		}
		for _, b := range s.checkBut(p, told) {
			options := schemas{combined(schema.Not, p.from), b.demand}
			for _, other := range slices.Delete(slices.Clone(to.Parts()), i, i+1) {
				options = append(options, other.Schema)
			}
			s.add(holder, demand{Schema: combined(schema.AnyOf, options...), inner: &b, alternative: pair{p.from, b.demand}})
		}
	}
	if !isSame && !isReported && (!isSameKind || len(s.asWhole(pair{from, to})) > 0) {
		s.add(holder, demand{Schema: to})
	}
}

// unionOfFrom returns From's first union under a keyword, and true. Or else it returns any other, as if it stood there.
func (s *splitter) unionOfFrom(keyword schema.Keyword) (*literal.Schema, bool) {
	for _, from := range s.from {
		if alternatives := from.Under(keyword); len(alternatives) > 0 {
			return literal.New(nil, alternatives...), true
		}
	}
	return combined(keyword, under(s.from, schema.AnyOf, schema.OneOf)...), false
}

// combined returns a schema that has some others under one keyword.
func combined(keyword schema.Keyword, all ...*literal.Schema) *literal.Schema {
	return literal.New(nil, sets.Map(all, func(s *literal.Schema) literal.Part { return literal.Part{Keyword: keyword, Schema: s} })...)
}
