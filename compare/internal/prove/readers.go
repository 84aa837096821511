package prove

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// readersBreak holds if one of the question's Readers, on or below the start of a way, passes a value
// as From reads it and fails it as To does.
func (s statement) readersBreak(way []Pair, v view.Value) sat.Formula {
	var options []sat.Formula
	to := s.resolved(way[0], view.To)
	for i, rule := range to.Rules {
		if slices.Contains(s.Readers, rule) {
			unharmed := s.stillPasses(to.Rules[i:i+1], v)
			options = append(options, s.UnlessNull(to, v, unharmed).Not())
		}
	}
	if len(way) > 1 {
		options = append(options, s.below(way[0], way[1], v, func(part view.Value) sat.Formula {
			return s.readersBreak(way[1:], part)
		}))
	}
	return s.Or(options...)
}

// stillPasses holds unless some rules pass a value as From reads it, and fail it as it is read now.
func (s statement) stillPasses(rules []schema.Validation, v view.Value) sat.Formula {
	return s.Implies(s.Rules(rules, v.Under(view.From)), s.Rules(rules, v))
}

// rereads is readersBreak for a whole value. Where neither it nor the stored one has the place in
// question, another change is to blame.
func (s statement) rereads(way []Pair, v view.Value) sat.Formula {
	inStored := s.And(s.Stored.Present, s.reaches(way, s.StoredRoot(view.To)))
	return s.And(s.readersBreak(way, v), s.Or(s.reaches(way, v), inStored))
}
