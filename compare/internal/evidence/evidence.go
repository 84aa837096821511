// Package evidence puts findings to the prover, and lets the answers set their effect.
package evidence

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// settleAll proves one share of the findings. An edit that several versions of a kind have is proved once.
func settleAll(prover *prove.Prover, findings []*rules.Finding, wanted bool) {
	known := versions{map[repeat]*rules.Finding{}, map[[2]*schema.Resource]bool{}}
	for _, f := range findings {
		if c, ok := inquiryInto(f); ok && !known.copyTo(f) {
			c.prover, c.wanted = prover, wanted
			c.settle()
		}
	}
}

// inquiry is the work on one finding.
type inquiry struct {
	*rules.Finding
	subject
	prover *prove.Prover
	wanted bool
	oneOf  *pair.Place // set while the question is whether a value now matches two of its alternatives
}

const (
	written = pair.AsObject | pair.InRequest | pair.Unused
	read    = pair.InResponse
)

// settle sets the finding's effect by what can be proved of it.
func (c *inquiry) settle() {
	at := c.At()
	if !isNegated(at) {
		c.Effect = c.proved(c.Effect, at.Use)
		c.settleReaders()
		return
	}
	// Under a not, a keyword's own direction says little, so each is asked about.
	least := rules.Info
	if c.Proving == rules.Illustrated {
		least, c.Proving = c.Effect.For(at.Use), rules.Decided
	}
	use := outerUse(at)
	c.Effect = everywhere(max(least, c.proved(everywhere(rules.Breaking), use).For(use)))
}

func everywhere(severity rules.Severity) rules.Effect {
	return rules.Effect{Object: severity, Request: severity, Response: severity}
}

// proved asks about each direction that an effect could break, and returns what is left of it.
func (c *inquiry) proved(effect rules.Effect, use pair.Use) rules.Effect {
	narrows, widens := effect.Request == rules.Breaking, effect.Response == rules.Breaking
	if use.Has(written) {
		c.settleWritten(&effect, use, narrows, widens)
	}
	if use.Has(read) && (c.Proving == rules.Decided || !widens) {
		c.settleRead(&effect, narrows, widens)
	}
	return effect
}

func (c *inquiry) settleWritten(effect *rules.Effect, use pair.Use, narrows, widens bool) {
	q := c.question(use & written)
	if c.Proving == rules.Illustrated && effect.For(use&written) == rules.Breaking {
		if !c.wanted {
			return
		}
		if found := c.example(q, c.wholeWays(q)); found.Proof == prove.ByExample {
			c.Evidence = found
		}
		return
	}
	narrows = narrows && c.Proving == rules.Decided
	if !narrows && q.Defaulted != "" {
		q.Concern = nil
	}
	answer := c.decide(q, narrows || q.Defaulted != "", widens || c.opens)
	switch {
	case answer.Proof != prove.Harmless:
		if !narrows && q.Defaulted != "" {
			answer.Through = rules.Defaulting
		}
		c.record(answer)
		effect.Object, effect.Request = rules.Breaking, rules.Breaking
	case narrows:
		c.record(answer)
		effect.Object, effect.Request = rules.Info, rules.Info
		if widens && use.Has(pair.AsObject|pair.Unused) && !c.isRespelling(q) {
			effect.Object = rules.Warning
		}
	}
}

// settleRead is the mirror of settleWritten: what widens breaks a response, and so can what narrows.
func (c *inquiry) settleRead(effect *rules.Effect, narrows, widens bool) {
	switch answer := c.decide(c.question(read), widens, narrows); {
	case answer.Proof != prove.Harmless:
		c.record(answer)
		effect.Response = rules.Breaking
	case widens:
		c.record(answer)
		effect.Response = rules.Info
	}
}

// isRespelling reports whether the change lets no new value in either.
func (c *inquiry) isRespelling(q prove.Question) bool {
	q.Reversed = true
	return c.prover.IsPlainlyHarmless(c.along(q, localWay(c.place)))
}

// record keeps the most telling of the answers for a finding.
func (c *inquiry) record(found rules.Evidence) {
	if c.Proof != prove.ByExample && (found.Proof != prove.Harmless || c.Proof == "") {
		c.Evidence = found
	}
}

// question returns what to ask about one use, without a way.
func (c *inquiry) question(use pair.Use) prove.Question {
	q := c.Question
	q.Reversed = use == read
	switch {
	case !c.At().Graph.Directed:
	case use == read:
		q.Withheld = schema.WriteOnly
	case use == pair.InRequest:
		q.Withheld = schema.ReadOnly
	}
	return q
}

// decide asks whether the difference itself rejects a value, and whether what it lets in is then
// rejected further out, by a oneOf or a not.
func (c *inquiry) decide(q prove.Question, directly, indirectly bool) rules.Evidence {
	harmless := rules.Evidence{Answer: prove.Answer{Proof: prove.Harmless}}
	if directly {
		if found := c.decideDirectly(q); found.Proof != prove.Harmless {
			return found
		}
	}
	if !indirectly {
		return harmless
	}
	for _, way := range indirectWays(c.place, c.wholeWays(q), q.Reversed) {
		q, c := q, *c
		q.Typical, c.oneOf = c.At().Graph.Directed && way.oneOf != nil, way.oneOf
		answer := c.ask(q, way.inner)
		if answer.Proof == prove.Harmless {
			continue
		}
		if len(way.inner) < len(way.whole) {
			if whole := c.ask(q, way.whole); whole.Proof == prove.ByExample {
				answer = whole
			}
		}
		if way.oneOf != nil {
			answer.Through = rules.Overlap
		}
		return answer
	}
	return harmless
}

// mostWays bounds the ways along which an example is looked for.
const mostWays = 3

func (c *inquiry) decideDirectly(q prove.Question) rules.Evidence {
	ways := c.wholeWays(q)
	first := c.ask(q, ways[0])
	if first.Proof == prove.ByExample {
		return first
	}
	isOnlyWay := c.At().Graph.WrittenOut
	if isOnlyWay {
		return first
	}
	if c.isHarmless(q, localWay(c.place), mostClimbs) {
		return rules.Evidence{Answer: prove.Answer{Proof: prove.Harmless}}
	}
	return c.example(q, ways[1:])
}

// example returns the first example along some ways, or else Undecided.
func (c *inquiry) example(q prove.Question, ways []pair.Way) rules.Evidence {
	q.ExampleOnly = true
	for _, way := range ways[:min(len(ways), mostWays)] {
		if found := c.ask(q, way); found.Proof == prove.ByExample {
			return found
		}
	}
	return rules.Evidence{Answer: prove.Answer{Proof: prove.Undecided}}
}

// A proof that needs what stands around a named type must hold for each use of it.
const (
	mostClimbs = 3
	mostUsers  = 8
)

// isHarmless reports whether a proof holds wherever the type at the start of a way is used.
func (c *inquiry) isHarmless(q prove.Question, way pair.Way, climbs int) bool {
	q.ProofOnly = true
	if c.isProved(c.along(q, way)) {
		return true
	}
	users := usersOf(way[0])
	if climbs == 0 || len(users) == 0 || len(users) > mostUsers {
		return false
	}
	for _, user := range users {
		if !c.isHarmless(q, append(localWay(user), way...), climbs-1) {
			return false
		}
	}
	return true
}

// isProved asks more of a REST document than of a CRD, since few servers enforce one to the letter.
// The proof must hold for what its unions mean too, and not merely because no value can get there.
func (c *inquiry) isProved(q prove.Question) bool {
	if c.prover.Decide(q).Proof != prove.Harmless {
		return false
	}
	if !c.At().Graph.Directed {
		return true
	}
	q.Lenient = true
	if c.prover.Decide(q).Proof != prove.Harmless {
		return false
	}
	return c.prover.IsReachable(q)
}

func (c *inquiry) ask(q prove.Question, way pair.Way) rules.Evidence {
	path := append(way[:len(way):len(way)], c.field...).Path()
	return rules.Evidence{Answer: c.prover.Decide(c.along(q, way)), Path: path, InResponse: q.Reversed}
}
