// Package evidence turns findings into questions for the prover and the API server, and returns their answers.
// It changes no finding and sets no severity.
package evidence

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/message"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// Evidence is what the prover found out about a finding.
type Evidence struct {
	// Written is the answer for what clients write, and Read for what they read. Each is empty where
	// the finding's rule needs none.
	Written, Read prove.Proof

	Widens   bool     // Written is harmless, and objects may now hold new values
	Negated  bool     // the place lies under a not, so both directions were asked about
	OuterUse pair.Use // how the values that hold such a place are used

	Witness // the most telling of the answers
}

// Witness is one answer of the prover, and how to read its example.
type Witness struct {
	prove.Answer
	Root       *pair.Place // that the example is a value of; nil where that is not known
	Path       schema.Path // where in the example the field stands
	Through    Detour      // set where a change that only allows more still breaks
	InResponse bool        // the example is a response that only the new version may send
}

// Detour is how a change can reject a value without forbidding anything itself.
type Detour uint8

// The detours.
const (
	Overlap    Detour = iota + 1 // a value now matches two alternatives of a oneOf
	Defaulting                   // a value breaks a constraint once a default is filled in
	Rereading                    // a CEL rule takes a value for something else than before
)

// proveAll proves one share of the findings. An edit that several versions of a kind have is proved once.
func proveAll(prover *prove.Prover, findings []*rules.Finding, wanted bool) []Evidence {
	all := make([]Evidence, len(findings))
	known := versions{map[repeat]*inquiry{}, map[[2]*schema.Resource]bool{}}
	var messages message.Prover
	for i, f := range findings {
		if q, ok := AboutMessage(f); ok {
			all[i] = askProtovalidate(&messages, f, q, wanted)
			continue
		}
		c, ok := inquiryInto(f)
		if !ok {
			continue
		}
		if !known.copyTo(c) {
			c.prover, c.wanted = prover, wanted
			c.prove()
		}
		all[i] = c.found
	}
	return all
}

// inquiry is the work on one finding.
type inquiry struct {
	*rules.Finding
	subject
	found Evidence

	prover *prove.Prover
	wanted bool        // an example is, even where it cannot change the verdict
	oneOf  *pair.Place // set while the question is whether a value now matches two of its alternatives
}

const (
	written = pair.AsObject | pair.InRequest | pair.Unused
	read    = pair.InResponse
)

func (c *inquiry) prove() {
	at := c.At()
	if at.IsNegated() {
		c.found.Negated, c.found.OuterUse = true, outerUse(at)
		c.askEach(rules.Everywhere(rules.Breaking), c.found.OuterUse, rules.Decided)
		return
	}
	c.askEach(c.Effect(), at.Use, c.Proving)
	c.askReaders()
}

// askEach asks about each direction in which a place is used. The effect says which way the change goes.
func (c *inquiry) askEach(effect rules.Effect, use pair.Use, proving rules.Proving) {
	narrows, widens := effect.Request == rules.Breaking, effect.Response == rules.Breaking
	switch {
	case !use.Has(written):
	case proving == rules.Illustrated && effect.Breaks(use&written):
		c.illustrate(use)
	default:
		c.askWritten(use, narrows && proving == rules.Decided, widens)
	}
	if use.Has(read) && (proving == rules.Decided || !widens) {
		c.askRead(narrows, widens)
	}
}

// illustrate looks for an example of a finding that breaks with or without one.
func (c *inquiry) illustrate(use pair.Use) {
	if !c.wanted {
		return
	}
	q := c.question(use & written)
	if found := c.example(q, c.wholeWays(q)); found.Proof == prove.ByExample {
		c.found.Witness = found
	}
}

func (c *inquiry) askWritten(use pair.Use, narrows, widens bool) {
	q := c.question(use & written)
	onlyDefaults := !narrows && q.Defaulted != ""
	if onlyDefaults {
		q.Concern = nil
	}
	answer := c.decide(q, narrows || onlyDefaults, widens || c.opens)
	switch {
	case answer.Proof == prove.Harmless && !narrows:
		return
	case answer.Proof == prove.Harmless:
		c.found.Widens = widens && use.Has(pair.AsObject|pair.Unused) && !c.isRespelling(q)
	case onlyDefaults:
		answer.Through = Defaulting
	}
	c.found.Written = answer.Proof
	c.record(answer)
}

// askRead is the mirror of askWritten: what widens breaks a response, and so can what narrows.
func (c *inquiry) askRead(narrows, widens bool) {
	if answer := c.decide(c.question(read), widens, narrows); widens || answer.Proof != prove.Harmless {
		c.found.Read = answer.Proof
		c.record(answer)
	}
}

// isRespelling reports whether the change lets no new value in either.
func (c *inquiry) isRespelling(q prove.Question) bool {
	q.Reversed = true
	return c.prover.IsPlainlyHarmless(c.along(q, localWay(c.place)))
}

// record keeps the most telling of the answers for a finding.
func (c *inquiry) record(found Witness) {
	if known := c.found.Proof; known != prove.ByExample && (found.Proof != prove.Harmless || known == "") {
		c.found.Witness = found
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
func (c *inquiry) decide(q prove.Question, directly, indirectly bool) Witness {
	harmless := Witness{Answer: prove.Answer{Proof: prove.Harmless}}
	if directly {
		if found := c.decideDirectly(q); found.Proof != prove.Harmless {
			return found
		}
	}
	if !indirectly {
		return harmless
	}
	for _, way := range c.indirectWays(c.wholeWays(q), q.Reversed) {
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
			answer.Through = Overlap
		}
		return answer
	}
	return harmless
}

// mostWays bounds the ways along which an example is looked for.
const mostWays = 3

func (c *inquiry) decideDirectly(q prove.Question) Witness {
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
		return Witness{Answer: prove.Answer{Proof: prove.Harmless}}
	}
	return c.example(q, ways[1:])
}

// example returns the first example along some ways, or else Undecided.
func (c *inquiry) example(q prove.Question, ways []pair.Way) Witness {
	q.ExampleOnly = true
	for _, way := range ways[:min(len(ways), mostWays)] {
		if found := c.ask(q, way); found.Proof == prove.ByExample {
			return found
		}
	}
	return Witness{Answer: prove.Answer{Proof: prove.Undecided}}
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
	mayHarm := func(user *pair.Place) bool { return !c.isHarmless(q, append(localWay(user), way...), climbs-1) }
	return !slices.ContainsFunc(users, mayHarm)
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
	return c.prover.Decide(q).Proof == prove.Harmless && c.prover.IsReachable(q)
}

func (c *inquiry) ask(q prove.Question, way pair.Way) Witness {
	path := append(way[:len(way):len(way)], c.field...).Path()
	return Witness{Answer: c.prover.Decide(c.along(q, way)), Root: way[0], Path: path, InResponse: q.Reversed}
}
