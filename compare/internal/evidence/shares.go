package evidence

import (
	"maps"
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/parallel"
)

// documentShares is how many provers a REST document has. It is the same on every machine, and so is the report.
const documentShares = 4

// Add gives each finding of a graph its evidence. An example that cannot change a verdict is looked
// for only if examples are wanted.
func Add(g *pair.Graph, findings []*rules.Finding, wanted bool) {
	shares := sharesOf(g, findings)
	_, _ = parallel.Map(shares, func(share []*rules.Finding) (struct{}, error) {
		prover := prove.New(g.OldAPI, g.NewAPI)
		if g.Directed {
			prover.ShareBudget(len(shares), share[0] == shares[0][0])
		}
		settleAll(prover, share, wanted)
		return struct{}{}, nil
	})
}

// sharesOf divides the findings that can have evidence among provers, the largest share first. Each CRD has
// its own, since they share no types, and the server's validators for one are let go when it is done.
func sharesOf(g *pair.Graph, findings []*rules.Finding) [][]*rules.Finding {
	byName, count := map[string][]*rules.Finding{}, 0
	for _, f := range findings {
		if f.Proving == 0 || f.At().OuterUse == 0 {
			continue
		}
		name := ""
		if g.Directed {
			name = strconv.Itoa(count % documentShares)
		} else if g.WrittenOut && kindOf(f) != nil {
			name = kindOf(f).GroupKind()
		}
		byName[name] = append(byName[name], f)
		count++
	}
	var shares [][]*rules.Finding
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		shares = append(shares, byName[name])
	}
	slices.SortStableFunc(shares, func(a, b []*rules.Finding) int { return len(b) - len(a) })
	return shares
}
