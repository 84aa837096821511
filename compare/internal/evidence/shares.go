package evidence

import (
	"slices"
	"sync"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Findings are proved side by side, in shares. Those do not depend on the machine, so neither does the report.
const (
	mostShares = 4
	leastShare = 4 // findings for each further share
)

// Of returns the evidence for those findings of a graph that can have any. An example that cannot change
// a verdict is looked for only if examples are wanted.
func Of(g *pair.Graph, findings []*rules.Finding, wanted bool) map[*rules.Finding]Evidence {
	old, new := asServed(g)
	var mu sync.Mutex
	all := map[*rules.Finding]Evidence{}
	parallel.Each(byKind(g, findings), func(_ int, group []*rules.Finding) {
		shares := sharesOf(group)
		provers := prove.Team(old, new, len(shares))
		parallel.Each(shares, func(i int, share []*rules.Finding) {
			found := proveAll(provers[i], share, wanted)
			mu.Lock()
			defer mu.Unlock()
			for j, f := range share {
				all[f] = found[j]
			}
		})
	})
	return all
}

// byKind groups the findings that can have evidence by their CRD, if any, the largest group first.
// CRDs share no types, and the server's validators for one are let go when it is done.
func byKind(g *pair.Graph, findings []*rules.Finding) [][]*rules.Finding {
	provable := sets.Filter(findings, func(f *rules.Finding) bool { return f.Proving != 0 && f.At().OuterUse != 0 })
	groups := sets.GroupBy(provable, func(f *rules.Finding) string {
		if kind := f.At().Kind(); g.WrittenOut && kind != nil {
			return kind.GroupKind()
		}
		return ""
	})
	slices.SortFunc(groups, func(a, b []*rules.Finding) int { return len(b) - len(a) })
	return groups
}

// sharesOf deals out some findings. Those that tell of one edit in several versions of a kind stay together.
func sharesOf(findings []*rules.Finding) [][]*rules.Finding {
	turns, turnOf := make([]int, len(findings)), map[repeat]int{}
	count := 0
	for i, f := range findings {
		key, mayRepeat := repeatOf(f)
		turn, known := turnOf[key]
		if !mayRepeat || !known {
			turn, turnOf[key] = count, count
			count++
		}
		turns[i] = turn
	}
	shares := make([][]*rules.Finding, min(1+count/leastShare, mostShares))
	for i, f := range findings {
		shares[turns[i]%len(shares)] = append(shares[turns[i]%len(shares)], f)
	}
	return shares
}

// asServed returns a graph's APIs. Go that is all for controller-gen is proved as its CRDs would be, by a
// server that prunes and runs CEL rules.
func asServed(g *pair.Graph) (old, new *schema.API) {
	if g.Prunes || !prunes(g) {
		return g.OldAPI, g.NewAPI
	}
	was, now := *g.OldAPI, *g.NewAPI
	was.Prunes, now.Prunes = true, true
	return &was, &now
}

func prunes(g *pair.Graph) bool { return g.Prunes || g.OldAPI.IsAllCustom() && g.NewAPI.IsAllCustom() }
