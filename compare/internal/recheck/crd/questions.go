package crd

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// questions returns what must be harmless for the difference to be.
func (t *trial) questions() []prove.Question {
	var all []prove.Question
	switch t.In {
	case apiserver.Limits:
		all = append(all, t.aboutLimits())
	case apiserver.Requirement:
		last := len(t.Path) - 1
		all = append(all, prove.Question{Way: t.wayAlong(t.Path[:last]), Concern: prove.Requirement(t.Path[last].Name)})
	case apiserver.Reading:
		all = append(all, t.aboutReading())
	case apiserver.Storing:
		if t.To.Storage != nil {
			all = append(all, prove.Question{Way: t.wayAlong(nil), Concern: survives(rootType(t.To.Storage, true))})
		}
	case apiserver.Scaling:
		all = append(all, prove.Question{Way: t.wayAlong(nil), Concern: prove.Part(schema.Also)})
	case apiserver.StatusSubresource:
		if t.bothDeclare(t.Path) { // or else the place is a difference of its own
			all = append(all, prove.Question{Way: t.wayAlong(t.Path), Concern: mayStay})
		}
	}
	if t.To.HasStatus {
		all = append(all, t.aboutCreation())
	}
	return all
}

// aboutLimits leaves out an object's many rules where they are proved a few at a time. One question could not hold them.
func (t *trial) aboutLimits() prove.Question {
	const manyRules = 50
	way := t.wayAlong(t.Path)
	if len(way[len(way)-1].New.Rules) > manyRules && t.provesRulesInGroups(way) {
		return prove.Question{Way: way, Concern: limitsButRules}
	}
	return prove.Question{Way: way, Concern: limits}
}

// provesRulesInGroups reports whether each new rule follows from the old ones that name the same fields.
func (t *trial) provesRulesInGroups(way []prove.Pair) bool {
	last := way[len(way)-1]
	fieldsOf := func(rule schema.Validation) string {
		names, _ := celtree.FieldsSeen(rule.Rule, nil)
		return strings.Join(sets.Sorted(names), " ")
	}
	old := sets.ByKey(last.Old.Rules, fieldsOf)
	for _, added := range sets.GroupBy(sets.Without(last.New.Rules, last.Old.Rules), fieldsOf) {
		group := slices.Concat(old[fieldsOf(added[0])], added)
		q := prove.Question{Way: way, Concern: prove.Rules(added), Rewritten: group, Old: t.kind, New: t.kind}
		q.Literal = true
		if !t.prover.IsPlainlyHarmless(q) {
			return false
		}
	}
	return true
}

func limitsButRules(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
	own := *s.Type
	own.Rules = nil
	return limits(e, s.Below(&own), v)
}

// limits leaves out what is required, since each such field is a difference of its own.
func limits(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
	own := *s.Type
	own.Fields = nil
	return prove.Itself(e, s.Below(&own), v)
}

// mayStay concerns a value in an object with a status. That now takes two writes, and one leaves the value as it is.
func mayStay(e *accept.Encoder, s accept.Schema, v view.Value) sat.Formula {
	sent := e.Root(view.From).Sent(status.Name)
	if sent == nil {
		return sat.True
	}
	return e.Or(sent.Present.Not(), e.Is(v.Term, symbolic.Null), e.RulesUnchanged(s.Rules, v))
}

func survives(t *schema.Type) prove.Concern {
	return func(e *accept.Encoder, _ accept.Schema, v view.Value) sat.Formula {
		return e.Survives(t, v.Under(view.From))
	}
}

// aboutReading asks about the last field on the path, since its object fills it in or drops it.
func (t *trial) aboutReading() prove.Question {
	for i, step := range slices.Backward(t.Path) {
		if step.Kind == schema.FieldStep {
			return prove.Question{Way: t.wayAlong(t.Path[:i]), Concern: prove.Field(step.Name), Reread: true}
		}
	}
	return prove.Question{Way: t.wayAlong(nil), Concern: prove.Everything}
}

// aboutCreation asks about an object without its status, which a create drops even where it has a default.
func (t *trial) aboutCreation() prove.Question {
	from := t.from
	if t.From.HasStatus {
		from = withoutStatus(from)
	}
	return prove.Question{Way: []prove.Pair{{Old: from, New: withoutStatus(t.to)}}, Concern: prove.Itself}
}

func withoutStatus(root *schema.Type) *schema.Type {
	bare := *root
	bare.Fields = slices.Clone(root.Fields)
	for i, f := range bare.Fields {
		if f.Name == "status" {
			bare.Fields[i] = &schema.Field{Name: f.Name, Type: &schema.Type{}, Presence: f.Presence, Undeclared: true}
		}
	}
	return &bare
}

func (t *trial) bothDeclare(path schema.Path) bool {
	end := t.wayAlong(path)[len(path)]
	return end.Old != nil && end.New != nil
}

// wayAlong has no schema for a side from where that lacks the path.
func (t *trial) wayAlong(path schema.Path) []prove.Pair {
	way := []prove.Pair{{Old: t.from, New: t.to}}
	for i, step := range path {
		way = append(way, prove.Pair{Step: step, Old: step.From(way[i].Old), New: step.From(way[i].New)})
	}
	return way
}
