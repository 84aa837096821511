package sat

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
)

// table is a formula's value for each of the 64 ways to set six atoms.
type table uint64

func TestAgreesWithTruthTables(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		c := New(budget.Of(1e9))
		tables := map[Formula]table{True: ^table(0), False: 0}
		var formulas []Formula
		define := func(f Formula, values table) {
			tables[f], tables[f.Not()] = values, ^values
			formulas = append(formulas, f, f.Not())
		}
		for bit := range 6 {
			var values table
			for row := range 64 {
				values |= table(row>>bit&1) << row
			}
			define(c.Atom(), values)
		}
		pick := func() Formula { return formulas[random.IntN(len(formulas))] }
		possible := ^table(0)
		for possible != 0 && len(formulas) < 200 {
			x, y, z := pick(), pick(), pick()
			define(c.If(x, y, z), tables[x]&tables[y]|^tables[x]&tables[z])
			twoOfThree := tables[x]&tables[y] | tables[x]&tables[z] | tables[y]&tables[z]
			define(c.AtLeast(2, []Formula{x, y, z}), twoOfThree)
			x, y = pick(), pick()
			c.Assert(c.Or(x, y))
			possible &= tables[x] | tables[y]

			atoms, ok := c.Solve()
			if ok != (possible != 0) {
				t.Fatalf("solved is %v, and the possible rows are %b", ok, possible)
			}
			chosen := ^table(0)
			for _, atom := range atoms {
				chosen &= tables[atom]
			}
			if ok && (chosen == 0 || chosen&^possible != 0) {
				t.Fatalf("the atoms %v do not make the assertions true", atoms)
			}
		}
	}
}

func TestNamesOnlyWhatMatters(t *testing.T) {
	c := New(budget.Of(1e3))
	first, second, consequence := c.Atom(), c.Atom(), c.Atom()
	c.Assert(c.Or(first, second))
	c.Imply(first, consequence)
	if atoms, _ := c.Solve(); !slices.Equal(atoms, []Formula{first, consequence}) {
		t.Errorf("got %v", atoms)
	}
}
