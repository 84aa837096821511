package evidence

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/parallel"
)

// AddByKind is Add, with a prover for each CRD. CRDs share no types, so they can be taken side by side,
// and the server's validators for one are let go when it is done.
func AddByKind(g *pair.Graph, findings []*rules.Finding, wanted bool) {
	byKind := map[string][]*rules.Finding{}
	for _, f := range findings {
		name := ""
		if g.WrittenOut && f.Proving != 0 && kindOf(f) != nil {
			name = kindOf(f).GroupKind()
		}
		byKind[name] = append(byKind[name], f)
	}
	groups := slices.Collect(maps.Values(byKind))
	slices.SortFunc(groups, func(a, b []*rules.Finding) int { return len(b) - len(a) }) // so that none ends long after
	_, _ = parallel.Map(groups, func(group []*rules.Finding) (struct{}, error) {
		Add(g, group, wanted)
		return struct{}{}, nil
	})
}
