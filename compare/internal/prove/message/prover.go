// Package message decides whether protovalidate can refuse a protobuf message that it took before.
//
// It works from the rules as they are written, and from the CEL by which protovalidate defines them. That CEL
// has other types than a CRD's, such as bytes, unsigned integers and fields with defaults, so it has its own
// translation to the solver's terms. An example counts once protovalidate confirms it.
package message

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/internal/memo"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/schema"
)

// Question asks whether a message that the old version takes can fail some rules of the new one.
type Question struct {
	pv.Versions
	Field int32 // the new version's number for the field that has the rules; 0 for those of the message itself

	Rules Choice
	// Excused picks rules whose failures are known already. A message that fails one is no answer. It may be nil.
	Excused Choice
	// OnlySet and OnlyUnset ask only about messages that have the field, or that leave it out.
	OnlySet, OnlyUnset bool
}

// Answer has an example in ProtoJSON.
type Answer struct {
	prove.Answer
	Violation pv.Violation // what protovalidate says of the example
}

var (
	harmless  = Answer{Answer: prove.Answer{Proof: prove.Harmless}}
	undecided = Answer{Answer: prove.Answer{Proof: prove.Undecided}}
)

const mostAttempts = 12 // candidates that are put before the validators

// Prover answers questions. The zero value is ready for use. It is not safe for concurrent use.
type Prover struct {
	steps      budget.Run
	patterns   symbolic.Library
	library    pv.Library
	validators memo.Map[*schema.Wire, *pv.Validator]
	alones     memo.Map[fieldKey, pv.Message]
	leasts     memo.Map[*schema.Wire, map[string]schema.Value]
	wideAsked  int // questions that were asked of a whole wide message
}

// validator returns nil for a message that protobuf itself would refuse.
func (p *Prover) validator(m pv.Message) *pv.Validator {
	v, err := p.validators.Do(m.Wire, func() (*pv.Validator, error) { return p.library.Validator(m) })
	if err != nil {
		return nil
	}
	return v
}

// problem returns nil where a side has no validator.
func (p *Prover) problem(v pv.Versions) *problem {
	old, new := p.validator(v.Old), p.validator(v.New)
	if old == nil || new == nil {
		return nil
	}
	return newProblem(symbolic.New(&p.patterns, p.steps.Question()), old, new)
}

// Decide answers a question. A value that protovalidate refuses overrules a proof.
func (p *Prover) Decide(q Question) Answer {
	answer := p.solve(q)
	if answer.Proof == prove.Harmless {
		if found, ok := p.secondOpinion(q); ok {
			return found
		}
	}
	return answer
}

// solve asks about a field alone before it asks about the whole message.
func (p *Prover) solve(q Question) Answer {
	if q.Field == 0 {
		if p.IsPlainlyHarmless(q) {
			return harmless
		}
		return p.solveAsStated(q)
	}
	found := p.solveAsStated(p.alone(q))
	if found.Proof == prove.Harmless {
		return found
	}
	if whole, ok := p.amongOtherFields(q, found); ok {
		return whole
	}
	if !p.affordsWhole(q) {
		return undecided
	}
	return p.solveAsStated(q)
}

func (p *Prover) solveAsStated(q Question) Answer {
	s := p.problem(q.Versions)
	if s == nil {
		return undecided
	}
	s.Assert(s.And(s.breaks(q), s.old.isValid(s.root, s.root.sentAs)))
	for range mostAttempts {
		solution := s.Solve(never)
		if solution == nil && s.Impossible() {
			return harmless
		}
		if solution == nil {
			break
		}
		candidate, now := solution.Value(s.root.Term), solution.Value(s.now)
		if found, ok := p.confirm(q, candidate, now); ok {
			return p.shrink(q, found, candidate, now)
		}
		s.Discard(solution)
	}
	if found, ok := p.try(q); ok {
		return found
	}
	return undecided
}

// IsPlainlyHarmless looks only for a proof, and only for one that needs no rule of another place.
// What the solver cannot build of other fields then does not stand in its way.
func (p *Prover) IsPlainlyHarmless(q Question) bool {
	s := p.problem(p.alone(q).Versions)
	if s == nil {
		return false
	}
	passed := sat.True
	if field := fieldOf(s.old, q); field != nil {
		passed = s.old.fails(s.root, field, Every).Not()
	} else if q.Field == 0 {
		passed = s.old.failsAsWhole(s.root, s.root.sentAs, Every).Not()
	}
	s.Assert(s.And(s.breaks(q), passed))
	return s.Solve(never) == nil && s.Impossible()
}

// CanFollow reports whether the new version reads what the old one sends in the field, if that has it.
func (p *Prover) CanFollow(q Question) bool {
	q = p.alone(q)
	old, new := p.validator(q.Old), p.validator(q.New)
	if old == nil || new == nil {
		return false
	}
	number := protoreflect.FieldNumber(q.Field)
	was, now := old.Descriptor.Fields().ByNumber(number), new.Descriptor.Fields().ByNumber(number)
	return was == nil || pv.CanRead(now, was)
}

func never() bool { return false }

func fieldOf(r *reader, q Question) protoreflect.FieldDescriptor {
	return r.version.Descriptor.Fields().ByNumber(protoreflect.FieldNumber(q.Field))
}

// breaks holds for a message that answers a question with yes. One that the new version decodes as
// something else is left to the findings about types and oneofs.
func (p *problem) breaks(q Question) sat.Formula {
	message, field := p.new.version.Descriptor, fieldOf(p.new, q)
	fails := func(rules Choice) sat.Formula {
		switch {
		case rules == nil:
			return sat.False
		case field == nil:
			return p.new.failsAsWhole(p.root, message, rules)
		}
		return p.new.fails(p.root, field, rules)
	}
	conditions := []sat.Formula{fails(q.Rules), fails(q.Excused).Not(), p.isMessage(p.root, message)}
	if field == nil {
		return p.And(conditions...)
	}
	member := p.member(p.root, field)
	if member.sentKind == pv.KindOf(field) && !field.IsMap() {
		conditions = append(conditions, p.Implies(member.Present, p.fits(member, field)))
	}
	if q.OnlySet {
		conditions = append(conditions, p.has(p.root, field))
	}
	if q.OnlyUnset {
		conditions = append(conditions, p.has(p.root, field).Not())
	}
	return p.And(conditions...)
}

// confirm has protovalidate judge a candidate.
func (p *Prover) confirm(q Question, candidate, now schema.Value) (Answer, bool) {
	old, new := p.validator(q.Old), p.validator(q.New)
	if candidate == "" {
		return Answer{}, false
	}
	if violations, err := old.Validate(candidate, now); err != nil || len(violations) > 0 {
		return Answer{}, false
	}
	violations, err := new.Validate(pv.Reread(candidate, old.Descriptor, new.Descriptor), now)
	i := slices.IndexFunc(violations, q.isAbout)
	if err != nil || i < 0 {
		return Answer{}, false
	}
	example := judge.Example{Value: pv.JSON(old.Descriptor, candidate)}
	return Answer{prove.Answer{Proof: prove.ByExample, Example: example, Verdict: judge.Rejected}, violations[i]}, true
}

// isAbout reports whether a violation can be one of the rules in question. An error names no rule and no field.
func (q Question) isAbout(v pv.Violation) bool {
	return v.IsError || v.Field == q.Field && slices.ContainsFunc(q.suspects(v), func(c schema.Constraint) bool {
		return q.Rules(c) && (q.Excused == nil || !q.Excused(c))
	})
}

// suspects returns the rules that may be at fault for a violation. protovalidate has one complaint for
// both ends of a range, and one for all values of not_in.
func (q Question) suspects(v pv.Violation) []schema.Constraint {
	c := v.Constraint
	if v.Nested {
		c.Name = schema.ValidContents
	}
	if !v.IsError && !isBound(c) && c.Name != "not_in" {
		return []schema.Constraint{c}
	}
	return slices.DeleteFunc(slices.Clone(q.New.ConstraintsOf(q.Field)), func(other schema.Constraint) bool {
		return !v.IsError && (other.On != c.On || other.Name != c.Name && (!isBound(c) || !isBound(other)))
	})
}
