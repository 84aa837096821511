package regular

import (
	"regexp/syntax"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
)

// Condition says that a string is in a language, or that it is not.
type Condition struct {
	Language *Language
	Inside   bool
}

// Query describes a set of strings.
type Query struct {
	Conditions        []Condition
	Shortest, Longest int // in characters
}

// Find returns up to count strings of the set. Unless the budget is exhausted, they are the shortest,
// and if they are fewer the set has no others.
func (q Query) Find(count int, steps *budget.Steps) []string {
	if q.isPlainlyEmpty() {
		return nil
	}
	found := q.shortest(count, steps)
	if len(found) == 0 && steps.Exhausted() {
		return q.extremes(count)
	}
	return found
}

func (q Query) shortest(count int, steps *budget.Steps) []string {
	product := product{Query: q, classes: alphabet(q.Conditions, count), states: map[string]*state{}, steps: steps}
	var starts []progress
	for _, condition := range q.Conditions {
		starts = append(starts, condition.Language.start())
	}
	var found []string
	layer := []*prefix{{state: product.state(starts, edgeOfText)}}
	for length := 0; length <= q.Longest && len(layer) > 0; length++ {
		for _, p := range layer {
			if length >= q.Shortest && p.state.accepting {
				found = append(found, p.String())
			}
			if len(found) == count {
				return found
			}
		}
		layer = product.extend(layer, min(length+1, q.Shortest), count)
	}
	return found
}

// edgeOfText stands for the character before the first, and after the last.
const edgeOfText rune = -1

// stateCost is what one thread of a new state costs, compared with following a known edge.
const stateCost = 4

// product runs all the patterns of a query side by side. Its states are made as they are reached.
type product struct {
	Query
	classes []class
	states  map[string]*state
	steps   *budget.Steps
}

type state struct {
	progress  []progress // of each condition
	previous  rune
	accepting bool
	edges     []edge
	explored  bool

	round, visits int // how many prefixes reached it in the latest round that did
}

type edge struct {
	characters class
	to         *state
}

// prefix is a string, and the state that it leads to.
type prefix struct {
	before *prefix
	last   rune
	state  *state
}

func (p *prefix) String() string {
	var runes []rune
	for ; p.before != nil; p = p.before {
		runes = append(runes, p.last)
	}
	slices.Reverse(runes)
	return string(runes)
}

// extend adds a character to each prefix. Prefixes that reach one state in one round have the same
// future, so count of them are enough. Each length below the shortest is a round, and all others are one.
func (p *product) extend(layer []*prefix, round, count int) []*prefix {
	var longer []*prefix
	for _, before := range layer {
		p.explore(before.state)
		if !p.steps.Spend(1 + len(before.state.edges)) {
			return nil
		}
		for _, e := range before.state.edges {
			if e.to.round != round {
				e.to.round, e.to.visits = round, 0
			}
			for _, r := range e.characters[:min(len(e.characters), count-e.to.visits)] {
				e.to.visits++
				longer = append(longer, &prefix{before: before, last: r, state: e.to})
			}
		}
	}
	return longer
}

func (p *product) explore(from *state) {
	if from.explored {
		return
	}
	from.explored = true
	advanced := map[rune][]progress{}
	for _, characters := range p.classes {
		next := neighbour(characters[0])
		if advanced[next] == nil {
			advanced[next] = p.advance(from, next)
		}
		if after, alive := p.read(advanced[next], characters[0]); alive {
			from.edges = append(from.edges, edge{characters, p.state(after, next)})
		}
	}
}

func (p *product) advance(s *state, next rune) []progress {
	advanced := make([]progress, len(s.progress))
	for i, condition := range p.Conditions {
		advanced[i] = condition.Language.advance(s.progress[i], syntax.EmptyOpContext(s.previous, next))
	}
	return advanced
}

// read moves every pattern over a character, and reports whether the query can still be met.
func (p *product) read(advanced []progress, r rune) ([]progress, bool) {
	after := make([]progress, len(advanced))
	for i, condition := range p.Conditions {
		p.steps.Spend(stateCost * (1 + len(advanced[i].threads)))
		after[i] = condition.Language.read(advanced[i], r)
		if condition.Inside && after[i].hopeless() || !condition.Inside && after[i].matched {
			return nil, false
		}
	}
	return after, true
}

func (p *product) state(progresses []progress, previous rune) *state {
	key := []byte{byte(previous)}
	for _, one := range progresses {
		key = one.appendKey(key)
	}
	if known := p.states[string(key)]; known != nil {
		return known
	}
	s := &state{progress: progresses, previous: previous, accepting: true}
	for i, end := range p.advance(s, edgeOfText) {
		s.accepting = s.accepting && end.matched == p.Conditions[i].Inside
	}
	p.states[string(key)] = s
	return s
}
