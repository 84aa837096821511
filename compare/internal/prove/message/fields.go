package message

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/schema"
)

// Unless a message has rules about the whole, protovalidate judges each field by itself.
// So does the prover, and a question then costs the same in a message of any size.

type fieldKey struct {
	message *schema.Wire
	number  int32
}

// alone returns the same question about messages that have only its field, if it is about one.
func (p *Prover) alone(q Question) Question {
	if q.Field != 0 {
		q.Old, q.New = p.only(q.Old, q.Field), p.only(q.New, q.Field)
	}
	return q
}

func (p *Prover) only(m pv.Message, number int32) pv.Message {
	alone, _ := p.alones.Do(fieldKey{m.Wire, number}, func() (pv.Message, error) { return m.Alone(number), nil })
	return alone
}

// amongOtherFields turns an answer about a field alone into one about its message. It reports false
// where the other fields may change it.
func (p *Prover) amongOtherFields(q Question, found Answer) (Answer, bool) {
	least, _ := p.leasts.Do(q.Old.Wire, func() (map[string]schema.Value, error) { return p.leastFields(q.Old), nil })
	if least == nil || found.Proof != prove.ByExample {
		return found, least != nil
	}
	members := maps.Clone(least)
	if f := q.Old.FieldNumbered(q.Field); f != nil {
		delete(members, f.Name)
	}
	maps.Copy(members, found.Value.Members())
	found.Value = schema.ObjectOf(members)
	return found, true
}

// leastFields returns a valid value, in ProtoJSON, for each field that needs one. It is nil if the
// fields depend on each other, or if none is found.
func (p *Prover) leastFields(m pv.Message) map[string]schema.Value {
	excludesOthers := func(f *schema.Field) bool { return f.Presence == schema.Required && f.Oneof != "" }
	if len(m.ConstraintsOf(0)) > 0 || slices.ContainsFunc(m.Fields, excludesOthers) {
		return nil
	}
	members := map[string]schema.Value{}
	for _, f := range m.Fields {
		if f.Presence != schema.Required && !m.ChecksZero(f) {
			continue
		}
		v := p.validator(p.only(m, f.Number))
		if v == nil {
			return nil
		}
		least := newProblem(symbolic.New(&p.patterns, p.steps.Question()), v, v).leastValid()
		if violations, err := v.Validate(least, pv.Present); err != nil || len(violations) > 0 {
			return nil
		}
		maps.Copy(members, pv.JSON(v.Descriptor, least).Members())
	}
	return members
}

// affordsWhole lets only the first few questions about a wide message take in all its fields.
func (p *Prover) affordsWhole(q Question) bool {
	const wide, few = 250, 4
	if len(q.Old.Fields) <= wide {
		return true
	}
	p.wideAsked++
	return p.wideAsked <= few
}
