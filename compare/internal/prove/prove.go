// Package prove decides whether a change makes a schema reject a value that it accepted before.
//
// It states the question as conditions on an unknown value, and solves those. If they have no solution,
// that is a proof. If they have one, it counts once the real validators confirm it.
package prove

import (
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/cel"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// Proof is what is known of a change's effect on the values that were valid.
type Proof string

// The proofs. The empty one is for a change that is not about sets of values.
const (
	Harmless  Proof = "harmless"  // every value that was valid still is
	Undecided Proof = "undecided" // neither of the others could be shown within the budget
	ByExample Proof = "example"   // the validators confirm a value that is no longer valid
)

// Answer is the answer to a question.
type Answer struct {
	Proof Proof
	judge.Example
	Verdict judge.Verdict
}

const mostAttempts = 12 // candidates that are put before the validators

// Prover answers questions about two versions of an API. It is not safe for concurrent use.
type Prover struct {
	forward, backward view.Schemas
	patterns          symbolic.Library
	rules             cel.Library
	server            *apiserver.Server
	wide              wideBudget
	distinct          map[*schema.Type][]bool // by union
	readers           map[schema.Keyword]*literal.Reader
	required          map[*schema.Type]int
	listings          map[unionField]map[schema.Value][]int
	steps             *budget.Run
}

// New returns a prover whose questions draw on a run's steps.
func New(old, new *schema.API, steps *budget.Run) *Prover {
	return &Prover{
		forward:  view.Schemas{APIs: [2]*schema.API{old, new}},
		backward: view.Schemas{APIs: [2]*schema.API{new, old}},
		server:   &apiserver.Server{},
		wide:     wideBudget{left: wideMembers, owesExample: true},
		required: map[*schema.Type]int{}, listings: map[unionField]map[schema.Value][]int{},
		steps: steps,
	}
}

// Team returns some provers for two versions, which can work side by side. They share the server's
// validators, and divide the budgets.
func Team(old, new *schema.API, size int) []*Prover {
	server, team := &apiserver.Server{}, make([]*Prover, size)
	for i := range team {
		team[i] = New(old, new, budget.Share(size))
		team[i].server, team[i].wide = server, wideBudget{left: wideMembers / size, owesExample: i == 0}
	}
	return team
}

// Decide answers a question.
func (p *Prover) Decide(q Question) Answer {
	if weight := p.wideWeight(q.Way); weight > 0 || isDeep(q.Way) {
		return p.decideLarge(q, weight)
	}
	return p.decide(q)
}

func (p *Prover) decide(q Question) Answer {
	// Translating rules is most of the work, and those around a difference seldom bear on it.
	answer, trusted := p.attempt(&q, q.isElsewhere)
	if answer.Proof == Undecided && trusted {
		answer, _ = p.attempt(&q, nil)
	}
	return answer
}

// IsPlainlyHarmless looks only for a proof, and only for one that needs no rule of another place.
func (p *Prover) IsPlainlyHarmless(q Question) bool {
	q, _ = p.alone(q)
	answer, _ := p.attempt(&q, q.isElsewhere)
	return answer.Proof == Harmless
}

// attempt also reports whether it took a rule on trust.
func (p *Prover) attempt(q *Question, trusts func(schema.Validation) bool) (Answer, bool) {
	schemas := &p.forward
	if q.Reversed {
		schemas = &p.backward
	}
	steps := p.steps.Question()
	reader := view.NewReader(schemas, q.schema(q.Way[0], view.From).Type, q.schema(q.Way[0], view.To).Type)
	for !steps.Exhausted() {
		reader.Restart(symbolic.New(&p.patterns, steps))
		encoder := accept.NewEncoder(reader, &p.rules, q.Reading)
		encoder.Trusts = trusts
		reader.Assert(statement{encoder, q}.formula())
		if answer := p.solve(q, encoder); answer.Proof == ByExample || !reader.Stale {
			return answer, encoder.Trusted
		}
	}
	return Answer{Proof: Undecided}, false
}

// IsReachable reports whether some value that From accepts may get to the end of a question's way.
func (p *Prover) IsReachable(q Question) bool {
	q.ProofOnly, q.onlyReach = true, true
	return p.Decide(q).Proof != Harmless
}

// Reach returns a value that From accepts and that gets to the end of a question's way, if its Judge takes one.
func (p *Prover) Reach(q Question) schema.Value {
	q.onlyReach = true
	return p.Decide(q).Value
}

func (p *Prover) solve(q *Question, encoder *accept.Encoder) Answer {
	reader := encoder.Reader
	for range mostAttempts {
		solution := reader.Solve(func() bool { return reader.Stale })
		if solution == nil && reader.Impossible() {
			return Answer{Proof: Harmless}
		}
		if solution == nil || q.ProofOnly {
			break
		}
		example := judge.Example{Value: solution.Value(reader.Sent)}
		if solution.Has(reader.Stored) {
			example.Stored = solution.Value(reader.Stored)
		}
		if example, verdict := p.confirm(q, example, reader); verdict != judge.Refuted {
			return Answer{ByExample, example, verdict}
		}
		if encoder.Trusted {
			break
		}
		reader.Discard(solution)
	}
	return Answer{Proof: Undecided}
}

// confirm may return a smaller example that shows the same.
func (p *Prover) confirm(q *Question, example judge.Example, reader *view.Reader) (judge.Example, judge.Verdict) {
	if q.Judge != nil {
		return example, q.Judge(example)
	}
	if !reader.Schemas.Traits().WrittenOut {
		side := func(side view.Side) judge.Schema {
			return judge.Schema{API: reader.Schemas.APIs[side], Type: q.schema(q.Way[0], side).Type}
		}
		return example, judge.Values(side(view.From), side(view.To), example.Value, p.readerFor(q.Withheld), reader.Steps)
	}
	if q.Old == nil || q.New == nil || q.Old.CRD == nil || q.New.CRD == nil {
		return example, judge.Refuted
	}
	if q.Reversed {
		return judge.Objects(p.server, q.New, q.Old, example)
	}
	return judge.Objects(p.server, q.Old, q.New, example)
}

// readerFor returns the reader of REST schemas that all examples of one direction share.
func (p *Prover) readerFor(withheld schema.Keyword) *literal.Reader {
	if p.readers == nil {
		p.readers = map[schema.Keyword]*literal.Reader{}
	}
	if p.readers[withheld] == nil {
		p.readers[withheld] = &literal.Reader{Withheld: withheld}
	}
	return p.readers[withheld]
}
