package linear

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
)

// meets reports whether some values meet the demands that have one of some reasons.
func meets(s System, values map[Variable]*big.Rat, counts func(sat.Formula) bool) bool {
	for v, multiples := range s.Multiples {
		fails := func(m Multiple) bool { return counts(m.Because) && Divides(m.Step, Of(v).At(values)) != m.Is }
		if slices.ContainsFunc(multiples, fails) {
			return false
		}
	}
	fails := func(q Inequality) bool { return counts(q.Because[0]) && !q.Holds(values) }
	return !slices.ContainsFunc(s.Inequalities, fails)
}

func randomSystem(random *rand.Rand) System {
	s := System{Multiples: map[Variable][]Multiple{}}
	factor := func() *big.Rat { return big.NewRat(int64(random.IntN(7)-3), 1) }
	for reason := range sat.Formula(2 + random.IntN(6)) {
		sum := Of(0).Times(factor()).Plus(Of(1).Times(factor())).Plus(Number(factor()))
		if v := Variable(random.IntN(2)); sum.IsConstant() || random.IntN(3) == 0 {
			step := big.NewRat(int64(1+random.IntN(4)), 2)
			s.Multiples[v] = append(s.Multiples[v], Multiple{step, random.IntN(3) > 0, reason})
		} else {
			s.Inequalities = append(s.Inequalities, Inequality{sum, random.IntN(2) == 0, []sat.Formula{reason}})
		}
	}
	return s
}

func TestValuesHoldAndConflictsDoToo(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	undecided := 0
	for range 500 {
		s := randomSystem(random)
		switch solution := s.Solve(budget.Of(1e6)); {
		case solution.Values != nil:
			if !meets(s, solution.Values, func(sat.Formula) bool { return true }) {
				t.Fatalf("%v does not solve %v", solution.Values, s)
			}
		case solution.Conflict == nil:
			undecided++
		default:
			isBlamed := func(reason sat.Formula) bool { return slices.Contains(solution.Conflict, reason) }
			for i := range int64(25 * 25) {
				values := map[Variable]*big.Rat{0: big.NewRat(i%25-12, 4), 1: big.NewRat(i/25-12, 4)}
				if meets(s, values, isBlamed) {
					t.Fatalf("%v meets the conflict %v of %v", values, solution.Conflict, s)
				}
			}
		}
	}
	if undecided > 25 {
		t.Errorf("%d of 500 systems were not decided", undecided)
	}
}
