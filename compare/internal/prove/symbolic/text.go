package symbolic

import (
	"math"
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/schema"
)

// text is what a solution demands of some terms that it takes to be the same string.
type text struct {
	regular.Query
	terms    []*Term
	literals []sat.Formula // all that is said of this string alone
	pinned   *string       // the constant that it equals
	excluded []string
	unlike   []*text
	measured *linear.Sum // its length, where that is compared with another unknown

	value  string
	solved bool
}

// solveTexts picks the strings. If it cannot, it rules out what stands in the way.
func (s *Solution) solveTexts() bool {
	texts := s.gatherTexts()
	ok := true
	for _, t := range texts {
		ok = s.solveAlone(t) && ok
	}
	for _, t := range texts {
		ok = ok && s.keepApart(t)
	}
	return ok
}

func (s *Solution) gatherTexts() []*text {
	s.texts = map[*Term]*text{}
	var texts []*text
	of := func(t *Term) *text {
		if s.texts[t] == nil {
			s.texts[t] = &text{terms: []*Term{t}, Query: regular.Query{Longest: math.MaxInt}}
			texts = append(texts, s.texts[t])
		}
		return s.texts[t]
	}
	for _, literal := range s.literals {
		if a := s.p.atoms[literal.Positive()]; a.test == sameText && !literal.Negated() {
			s.merge(of(a.term), of(a.other), literal)
		}
	}
	for _, literal := range s.literals {
		switch a := s.p.atoms[literal.Positive()]; {
		case a.test == equalsText || a.test == matches:
			of(a.term).demand(a, literal)
		case a.test == sameText && literal.Negated():
			one, other := of(a.term), of(a.other)
			one.unlike, other.unlike = append(one.unlike, other), append(other.unlike, one)
			one.literals, other.literals = append(one.literals, literal), append(other.literals, literal)
		case a.test == isAtLeast:
			for _, addend := range a.bound.Sum.Addends {
				if v := s.p.variables[addend.Variable]; v.measure == length {
					of(v.owner).bound(v.owner, s.p.inequality(literal))
				}
			}
		}
	}
	return slices.DeleteFunc(texts, func(t *text) bool { return t.terms == nil })
}

func (s *Solution) merge(into, from *text, because sat.Formula) {
	if into == from {
		return
	}
	for _, t := range from.terms {
		s.texts[t] = into
	}
	into.terms = append(into.terms, from.terms...)
	into.literals = append(append(into.literals, from.literals...), because)
	from.terms = nil
}

func (t *text) demand(a *atom, literal sat.Formula) {
	t.literals = append(t.literals, literal)
	switch {
	case a.test == matches:
		t.Conditions = append(t.Conditions, regular.Condition{Language: a.language, Inside: !literal.Negated()})
	case literal.Negated():
		t.excluded = append(t.excluded, a.text)
	default:
		t.pinned = &a.text
	}
}

func (t *text) bound(owner *Term, q linear.Inequality) {
	if len(q.Sum.Addends) > 1 {
		t.measured = owner.length
		return
	}
	t.literals = append(t.literals, q.Because...)
	// Bounds on a length are spelled length-n >= 0, or negated, n-length > 0.
	n := clamp(new(big.Rat).Abs(q.Sum.Constant))
	switch {
	case !q.Strict:
		t.Shortest = max(t.Shortest, n)
	case n < largest:
		t.Longest = min(t.Longest, n-1)
	}
}

// solveAlone picks a string without regard to those that it must differ from.
func (s *Solution) solveAlone(t *text) bool {
	if slices.Contains(t.unlike, t) {
		s.p.Exclude(t.literals...)
		return false
	}
	if t.pinned != nil {
		t.value, t.solved = *t.pinned, true
		return s.checkPinned(t) && s.fitLength(t)
	}
	found, complete := s.members(t.Query, t.excluded, 1)
	if len(found) == 0 {
		s.ruleOut(t.literals, complete)
		return false
	}
	t.value = found[0]
	return t.measured == nil || s.takeLength(t)
}

// takeLength picks a string of the length that the arithmetic chose. If there is none, that must choose again.
func (s *Solution) takeLength(t *text) bool {
	t.Shortest = max(t.Shortest, clamp(t.measured.At(s.numbers)))
	chosen := s.p.AtMost(linear.Int(t.Shortest), *t.measured)
	found, complete := s.shortest(t.Query, t.excluded, 1)
	if len(found) == 0 {
		s.p.guessed = s.p.guessed || !complete
		s.p.Assert(s.p.Implies(s.p.And(t.literals...), chosen.Not()))
		return false
	}
	t.value, t.Longest = found[0], utf8.RuneCountInString(found[0])
	if t.Longest > t.Shortest {
		next := s.p.AtMost(linear.Int(t.Longest), *t.measured)
		s.p.Assert(s.p.Implies(s.p.And(t.literals...), s.p.Implies(chosen, next)))
	}
	return t.Longest == t.Shortest
}

// fitLength tells the arithmetic how long a constant is.
func (s *Solution) fitLength(t *text) bool {
	actual := linear.Int(utf8.RuneCountInString(t.value))
	if t.measured == nil || t.measured.At(s.numbers).Cmp(actual.Constant) == 0 {
		return true
	}
	s.p.Assert(s.p.Implies(s.p.And(s.pinning(t)...), s.p.SameNumber(*t.measured, actual)))
	return false
}

// pinning returns the literals that make a string equal to its constant.
func (s *Solution) pinning(t *text) []sat.Formula {
	return slices.DeleteFunc(slices.Clone(t.literals), func(literal sat.Formula) bool {
		a := s.p.atoms[literal.Positive()]
		return literal.Negated() || a.test != sameText && (a.test != equalsText || a.text != *t.pinned)
	})
}

// checkPinned rules out each literal that a string's constant does not meet.
func (s *Solution) checkPinned(t *text) bool {
	values := Assignment{}
	for _, term := range t.terms {
		values[term] = schema.Quote(t.value)
	}
	ok := true
	for _, literal := range t.literals {
		if s.p.atoms[literal.Positive()].test != sameText && !s.p.evaluate(literal, values) {
			s.p.Exclude(append(s.pinning(t), literal)...)
			ok = false
		}
	}
	return ok
}

func (s *Solution) ruleOut(literals []sat.Formula, proved bool) {
	if proved {
		s.p.Exclude(literals...)
	} else {
		s.p.giveUpOn(literals)
	}
}

// keepApart makes a string differ from those that it must, of the ones that are settled.
func (s *Solution) keepApart(t *text) bool {
	var taken []string
	reasons := slices.Clone(t.literals)
	forced := t.measured == nil
	for _, other := range t.unlike {
		if other.solved {
			taken = append(taken, other.value)
			reasons = append(reasons, other.literals...)
			forced = forced && other.pinned != nil
		}
	}
	t.solved = true
	if !slices.Contains(taken, t.value) {
		return true
	}
	if t.pinned != nil {
		// An earlier string avoids every constant, so the clash is with another constant.
		s.p.Exclude(reasons...)
		return false
	}
	found, complete := s.members(t.Query, slices.Concat(t.excluded, taken), 1)
	if len(found) == 0 {
		s.ruleOut(reasons, complete && forced)
		return false
	}
	t.value = found[0]
	return true
}

// members returns up to count strings of a set, and whether the search ran to its end.
// The empty string comes last, since it makes a poor example.
func (s *Solution) members(q regular.Query, excluded []string, count int) ([]string, bool) {
	if q.Shortest > 0 {
		return s.shortest(q, excluded, count)
	}
	nonEmpty := q
	nonEmpty.Shortest = 1
	found, complete := s.shortest(nonEmpty, excluded, count)
	if len(found) < count {
		q.Longest = min(q.Longest, 0)
		empty, _ := s.shortest(q, excluded, 1)
		found = append(found, empty...)
	}
	return found, complete
}

// shortest asks for ever more strings, until enough of them are not excluded.
func (s *Solution) shortest(q regular.Query, excluded []string, count int) ([]string, bool) {
	for asked := count; ; asked *= 2 {
		found, complete := s.p.find(q, asked)
		kept := slices.DeleteFunc(slices.Clone(found), func(one string) bool { return slices.Contains(excluded, one) })
		if len(kept) >= count || len(found) < asked {
			return kept[:min(count, len(kept))], complete
		}
	}
}
