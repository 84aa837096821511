package prove

import (
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// statement turns a question into a formula.
type statement struct {
	*accept.Encoder
	*Question
}

func (s statement) resolved(step Pair, side view.Side) accept.Schema {
	return s.Resolve(s.schema(step, side))
}

func (s statement) accepts(step Pair, side view.Side, v view.Value) sat.Formula {
	return s.Accepts(s.schema(step, side), v.Under(side))
}

// formula holds for a value that answers the question with yes.
func (s statement) formula() sat.Formula {
	root := s.Way[0]
	goal := s.breaks
	if s.onlyReach {
		goal = s.reaches
	} else if s.Readers != nil {
		goal = s.rereads
	}
	return s.And(
		goal(s.Way, s.Root(view.To)),
		s.accepts(root, view.From, s.Root(view.From)),
		s.isManifest(s.Root(view.From)),
		s.isGiven(s.Root(view.From)),
		s.Implies(s.Stored.Present, s.Lazy(s.isStorable)),
	)
}

func (s statement) isStorable() sat.Formula {
	stored := s.StoredRoot(view.From)
	return s.And(s.accepts(s.Way[0], view.From, stored), s.isManifest(stored), s.isGiven(stored))
}

func (s statement) isGiven(v view.Value) sat.Formula {
	if s.Given == nil {
		return sat.True
	}
	return s.Given(s.Encoder, v)
}

// isManifest holds if a value has what every object has. An update changes none of it.
func (s statement) isManifest(v view.Value) sat.Formula {
	if s.Old == nil {
		return sat.True
	}
	is := func(name, text string) sat.Formula {
		return s.Some(v.Field(name), func(field view.Value) sat.Formula {
			return s.IsConstant(field, schema.Quote(text))
		})
	}
	conditions := []sat.Formula{is("apiVersion", s.Old.APIVersion()), is("kind", s.Old.Kind)}
	if s.Way[0].Old.Field("metadata") == nil {
		return s.And(conditions...)
	}
	nameOf := func(object view.Value) []view.Case {
		return s.Then(object.Field("metadata"), func(metadata view.Value) []view.Case { return metadata.Field("name") })
	}
	hasName := s.Some(nameOf(v), func(name view.Value) sat.Formula {
		unchanged := s.Some(nameOf(s.Root(view.From)), func(sent view.Value) sat.Formula { return s.Equal(name, sent) })
		usual := s.IsConstant(name, `"example"`)
		return s.And(unchanged, s.Or(usual, s.Is(name.Term, schema.String)))
	})
	return s.And(append(conditions, hasName)...)
}

// reaches holds if a value has a part at the end of a way.
func (s statement) reaches(way []Pair, v view.Value) sat.Formula {
	here, rest := atValue(way)
	if len(rest) == 0 || rest[0].entersSomePart() {
		return sat.True
	}
	return s.below(here[len(here)-1], rest[0], v, func(part view.Value) sat.Formula { return s.reaches(rest, part) })
}

// atValue splits off the steps that stay at one value.
func atValue(way []Pair) (here, rest []Pair) {
	end := 1
	for end < len(way) && way[end].IsInPlace() {
		end++
	}
	return way[:end], way[end:]
}

// breaks holds if To rejects a value, as it sees that, because of the difference at the end of a way.
func (s statement) breaks(way []Pair, v view.Value) sat.Formula {
	here, rest := atValue(way)
	step := here[0]
	var direct sat.Formula
	switch {
	case s.Moved != "" && len(rest) == 0:
		return s.And(s.Or(s.accepts(step, view.To, v).Not(), s.losesDeclaration(step, v)), s.isTypical(step, v))
	case s.Encoder.Lenient && len(here) > 1 && s.isObject(here[1]):
		return s.And(s.accepts(here[1], view.From, v), s.breaks(way[1:], v))
	case len(here) > 1 || len(rest) > 0 && rest[0].entersSomePart():
		// Among alternatives and negations, only the whole tells what a difference does.
		direct = s.And(s.accepts(step, view.To, v).Not(), s.matters(way, v), s.isTypical(step, v))
	case len(rest) > 0:
		direct = s.below(step, rest[0], v, func(part view.Value) sat.Formula { return s.breaks(rest, part) })
	case s.Concern == nil:
		direct = sat.False
	default:
		fails := s.Concern(s.Encoder, s.resolved(step, view.To), v).Not()
		direct = s.And(fails, s.isTypical(step, v), s.overlaps(step, v))
	}
	switch {
	case s.Reread:
		return s.Or(direct, s.misreadsAt(way, v))
	case s.Defaulted != "":
		return s.Or(direct, s.defaultBreaks(way, v))
	}
	return direct
}

// isObject reports whether a step leads to an alternative that has fields of its own.
func (s statement) isObject(step Pair) bool {
	return step.Kind == schema.VariantStep && s.resolved(step, view.From).DeclaresFields()
}

// below holds if the part of a value that a step leads to passes a test.
func (s statement) below(parent, step Pair, v view.Value, test func(view.Value) sat.Formula) sat.Formula {
	isObject := s.Is(v.Term, schema.Object)
	switch step.Kind {
	case schema.FieldStep:
		// To does not see a null that it drops.
		dropped := s.Some(v.Under(view.From).Field(step.Name), func(field view.Value) sat.Formula {
			if isDropped := field.IsDropped(); isDropped != sat.False {
				return s.And(isDropped, test(field))
			}
			return sat.False
		})
		return s.And(isObject, s.Or(s.Some(v.Field(step.Name), test), dropped))
	case schema.ItemStep:
		return s.And(s.Is(v.Term, schema.Array), s.SomeLaterItem(s.resolved(parent, view.To), v, test))
	}
	declared := s.resolved(parent, view.To)
	return s.And(isObject, v.Entries().AtLeast(1, func(entry view.Entry) sat.Formula {
		return s.And(s.Names(declared, entry.Key).Not(), test(entry.Value))
	}))
}

// matters holds if the two sides disagree about a value all along a way, down to the difference itself.
func (s statement) matters(way []Pair, v view.Value) sat.Formula {
	step := way[0]
	from, to := s.resolved(step, view.From), s.resolved(step, view.To)
	disagree := s.Iff(s.accepts(step, view.From, v), s.accepts(step, view.To, v)).Not()
	deeper := sat.True
	switch {
	case len(way) == 1 && s.Concern != nil:
		deeper = s.Iff(s.Concern(s.Encoder, from, v.Under(view.From)), s.Concern(s.Encoder, to, v)).Not()
	case len(way) == 1 || way[1].entersSomePart():
	case way[1].IsInPlace():
		deeper = s.matters(way[1:], v)
	default:
		deeper = s.below(step, way[1], v, func(part view.Value) sat.Formula {
			return s.And(s.matters(way[1:], part), s.isTypical(way[1], part))
		})
	}
	return s.And(disagree, deeper, s.overlaps(step, v))
}

func (s statement) overlaps(step Pair, v view.Value) sat.Formula {
	const nestedUnions = 4
	if !step.Overlaps {
		return sat.True
	}
	return s.Overlaps(s.schema(step, view.To), v, nestedUnions)
}

func (s statement) isTypical(step Pair, v view.Value) sat.Formula {
	if !s.Question.Typical {
		return sat.True
	}
	return s.Encoder.Typical(s.schema(step, view.From), v.Under(view.From))
}

// losesDeclaration holds if an object has the field that moved, and the new side does not declare it for that object.
func (s statement) losesDeclaration(step Pair, v view.Value) sat.Formula {
	old, new := view.From, view.To
	if s.Reversed {
		old, new = new, old
	}
	return s.And(
		s.Is(v.Term, schema.Object), s.Exists(v.Field(s.Moved)),
		s.Declares(s.schema(step, old), v, s.Moved), s.Declares(s.schema(step, new), v, s.Moved).Not(),
	)
}
