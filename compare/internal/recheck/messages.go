package recheck

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/message"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// ofMessages asks about every protobuf field and message whose validation differs, with all its rules at once.
func ofMessages(g *pair.Graph, known []Known) []Break {
	if len(g.ChangedMessages) == 0 {
		return nil
	}
	c := messageCheck{stops: stopsAmong(known), reported: map[*pair.Place]bool{}}
	for _, k := range known {
		c.reported[k.At().NearestField()] = true
	}
	for _, m := range g.ChangedMessages {
		if m.OuterUse == 0 {
			continue
		}
		if m.Versions.OwnRulesDiffer() && len(m.New.ConstraintsOf(0)) > 0 {
			c.ask(m.Parent, c.question(m, 0, c.inType[m.New.Name]))
		}
		for _, field := range m.Fields {
			c.askAboutField(m, field)
		}
	}
	return c.breaks
}

// stops sorts the findings that stop already.
type stops struct {
	questions map[messageField][]message.Question // behind those about validation

	// The others, such as a removed field or another type.
	atField map[*pair.Place]bool
	inType  map[string]bool
}

type messageField struct {
	old, new *schema.Wire
	number   int32
}

func stopsAmong(known []Known) stops {
	s := stops{map[messageField][]message.Question{}, map[*pair.Place]bool{}, map[string]bool{}}
	for _, k := range known {
		if k.Effect.Worst() != rules.Breaking || k.AllowedByLevel {
			continue
		}
		if q, ok := evidence.AboutMessage(k.Finding); ok {
			key := messageField{q.Old.Wire, q.New.Wire, q.Field}
			s.questions[key] = append(s.questions[key], q)
		} else if t := k.At().Enclosing(); t != nil {
			s.atField[k.At().NearestField()], s.inType[t.Name] = true, true
		}
	}
	return s
}

type messageCheck struct {
	stops
	reported map[*pair.Place]bool // the fields that have a finding of any severity
	prover   message.Prover
	breaks   []Break
}

// question asks about the failures that no finding tells of. Where the structure breaks, that explains why a rule
// which has stayed the same now fails.
func (c *messageCheck) question(m *pair.ChangedMessage, field int32, structureBreaks bool) message.Question {
	q := message.Question{Versions: m.Versions, Field: field, Rules: message.Every}
	var told []message.Choice
	for _, stop := range c.questions[messageField{m.Old.Wire, m.New.Wire, field}] {
		if stop.OnlyUnset {
			q.OnlySet = true
		} else {
			told = append(told, stop.Rules)
		}
	}
	q.Excused = func(rule schema.Constraint) bool {
		return structureBreaks && slices.ContainsFunc(m.Old.ConstraintsOf(field), rule.Same) ||
			slices.ContainsFunc(told, func(picks message.Choice) bool { return picks(rule) })
	}
	return q
}

func (c *messageCheck) askAboutField(m *pair.ChangedMessage, at *pair.Place) {
	q := c.question(m, at.NewField.Number, c.atField[at] || c.inType[at.New.Element().Ref])
	switch {
	case c.atField[at] && !evidence.IsReadAlike(&c.prover, q, at): // its other type or number stops already
	case c.prover.CanFollow(q):
		if isHarmless := c.ask(at, q); isHarmless && !c.reported[at] {
			c.askIfLoosened(at, message.Question{Versions: m.Versions.Reversed(), Field: q.Field, Rules: message.Every})
		}
	case len(m.New.ConstraintsOf(q.Field)) > 0:
		c.add(at, q, message.Answer{Answer: prove.Answer{Proof: prove.Undecided}})
	}
}

func (c *messageCheck) ask(at *pair.Place, q message.Question) (isHarmless bool) {
	answer := c.prover.Decide(q)
	if answer.Proof != prove.Harmless {
		c.add(at, q, answer)
	}
	return answer.Proof == prove.Harmless
}

// askIfLoosened tells of a field that takes more than it did, where no keyword shows that.
func (c *messageCheck) askIfLoosened(at *pair.Place, reversed message.Question) {
	if at.OldField == nil || at.OldField.Number != reversed.Field ||
		slices.EqualFunc(reversed.Old.ConstraintsOf(reversed.Field), reversed.New.ConstraintsOf(reversed.Field), schema.Constraint.Same) {
		return
	}
	if answer := c.prover.Decide(reversed); answer.Proof != prove.Harmless {
		c.breaks = append(c.breaks, Break{Place: at, Witness: evidence.Witness{InResponse: true}, Complaint: answer.Violation.Message})
	}
}

func (c *messageCheck) add(at *pair.Place, q message.Question, answer message.Answer) {
	// No finding has this keyword. Each has had its own answer, so none that passes is to blame.
	const keyword = "protovalidate"
	c.breaks = append(c.breaks, Break{Place: at, Witness: evidence.WitnessOf(answer, q), Keyword: keyword, Complaint: answer.Violation.Message})
}
