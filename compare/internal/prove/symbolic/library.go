package symbolic

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/internal/memo"
)

// Library keeps the work on patterns that problems can share. The zero value is ready for use.
type Library struct {
	languages memo.Map[string, *regular.Language]
	searches  memo.Map[searchKey, searchResult]
}

// Language compiles a pattern in Go's syntax.
func (l *Library) Language(pattern string) (*regular.Language, error) {
	return l.languages.Do(pattern, func() (*regular.Language, error) { return regular.Compile(pattern) })
}

type searchKey struct {
	conditions               string
	shortest, longest, count int
}

type searchResult struct {
	found    []string
	cost     int
	complete bool
}

// searchSteps bounds one search for strings. It is apart from the problem's budget, so that a
// result does not depend on which problem asked first.
const searchSteps = 1_500_000

// find returns the shortest strings of a set, and whether the search ran to its end.
func (p *Problem) find(q regular.Query, count int) ([]string, bool) {
	conditions := make([]string, len(q.Conditions))
	for i, c := range q.Conditions {
		conditions[i] = strconv.FormatBool(c.Inside) + c.Language.Pattern
	}
	slices.Sort(conditions)
	key := searchKey{fmt.Sprintf("%q", conditions), q.Shortest, q.Longest, count}
	isNew := false
	result, _ := p.Library.searches.Do(key, func() (searchResult, error) {
		isNew = true
		steps := budget.Of(searchSteps)
		found := q.Find(count, steps)
		return searchResult{found, searchSteps - steps.Left(), !steps.Exhausted()}, nil
	})
	if isNew {
		p.Steps.Spend(result.cost)
	} else if !p.searched[key] {
		p.Steps.Reuse(result.cost)
	}
	p.searched[key] = true
	return result.found, result.complete
}
