package evidence

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/message"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// A finding tells of a protobuf validation rule as a keyword, but its evidence comes from the rule as it is written.

// AboutMessage returns the question behind a finding about the validation of a protobuf message.
func AboutMessage(f *rules.Finding) (message.Question, bool) {
	at := f.At()
	if !at.Graph.Numbered {
		return message.Question{}, false
	}
	if m, isCEL := f.Match.(pair.CELRule); isCEL && m.NewRule != nil {
		versions, ok := at.Graph.Messages(m.Was, m.Now)
		if q := (message.Question{Versions: versions, Rules: toldAs(schema.Whole, m.NewRule.Rule)}); ok && picksSome(q) {
			return q, true
		}
	}
	field := at.NearestField()
	if field == nil || field.NewField == nil || field.NewField.Extension {
		return message.Question{}, false
	}
	versions, ok := field.Parent.Messages()
	if !ok {
		return message.Question{}, false
	}
	q := message.Question{Versions: versions, Field: field.NewField.Number}
	switch m := f.Match.(type) {
	case pair.Field, pair.RefusedZero:
		_, isZero := m.(pair.RefusedZero)
		q.Rules, q.OnlyUnset = message.Every, true
		return q, isZero || f.Rule.Topic == rules.Requiring
	case pair.Keyword:
		names := sets.Map(rules.Spellings(m.Name), func(keyword schema.Keyword) string { return string(keyword) })
		q.Rules = toldAs(elementAt(at, field), names...)
	case pair.Enum:
		q.Rules = toldAs(elementAt(at, field), schema.ToldAsEnum)
	case pair.CELRule:
		if m.NewRule != nil {
			q.Rules = toldAs(elementAt(at, field), m.NewRule.Rule)
		}
	case pair.Part:
		q.Rules = func(c schema.Constraint) bool { return c.On == schema.MapKeys }
		return q, true
	}
	return q, q.Rules != nil && picksSome(q)
}

func toldAs(on schema.Element, names ...string) message.Choice {
	return func(c schema.Constraint) bool {
		return c.On == on && slices.ContainsFunc(c.ToldAs, func(name string) bool { return slices.Contains(names, name) })
	}
}

func picksSome(q message.Question) bool {
	return slices.ContainsFunc(q.New.ConstraintsOf(q.Field), q.Rules)
}

// elementAt returns what of a field a place below it stands for.
func elementAt(at, field *pair.Place) schema.Element {
	for ; at != field; at = at.Parent {
		switch at.Step.Kind {
		case schema.ItemStep:
			return schema.ListItems
		case schema.ValueStep:
			return schema.MapValues
		case schema.PartStep:
			return schema.MapKeys
		}
	}
	return schema.Whole
}

func askProtovalidate(prover *message.Prover, f *rules.Finding, q message.Question, wanted bool) Evidence {
	narrows, widens := f.Effect().Request == rules.Breaking, f.Effect().Response == rules.Breaking
	if !narrows || f.Proving == rules.Illustrated && !wanted {
		return Evidence{}
	}
	if field := f.At().NearestField(); q.Field != 0 && !IsReadAlike(prover, q, field) {
		return Evidence{} // the rule's own verdict stands, beside that of the other type or number
	}
	found := Evidence{Witness: WitnessOf(prover.Decide(q), q)}
	switch {
	case f.Proving == rules.Decided:
		found.Written = found.Proof
	case found.Proof != prove.ByExample:
		return Evidence{}
	}
	if found.Written == prove.Harmless && widens {
		back := message.Question{Versions: q.Reversed(), Field: q.Field, Rules: message.Every}
		found.Widens = !prover.IsPlainlyHarmless(back)
	}
	return found
}

// IsReadAlike reports whether a field of the new version gets the values that the old one sent in it.
func IsReadAlike(prover *message.Prover, q message.Question, field *pair.Place) bool {
	return (field.OldField == nil || field.OldField.Number == q.Field) && prover.CanFollow(q)
}

// WitnessOf returns an answer about a message as evidence. Its example is that message.
func WitnessOf(answer message.Answer, q message.Question) Witness {
	w := Witness{Answer: answer.Answer}
	// The example has the old version's names.
	if field := cmp.Or(q.Old.FieldNumbered(q.Field), q.New.FieldNumbered(q.Field)); field != nil {
		w.Path = schema.Path{schema.ToField(field.Name)}
	}
	return w
}
