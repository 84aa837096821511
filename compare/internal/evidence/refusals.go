package evidence

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/parallel"
)

// AskServer starts to find out why a server would refuse a graph's changed CRDs. That takes as long as all
// proofs, so it runs while they do. The function that it returns waits for the matches.
func AskServer(g *pair.Graph) (wait func() []pair.Match) {
	answers := make(chan [][]apiserver.Refusal, 1)
	needs := make([]raisedNeeds, len(g.ChangedCRDs))
	go func() {
		found := make([][]apiserver.Refusal, len(g.ChangedCRDs))
		parallel.Each(g.ChangedCRDs, func(i int, crd pair.ChangedCRD) {
			needs[i] = needsOf(crd, g.KubeVersionFor(crd))
			if crd.Old != nil {
				found[i] = apiserver.NewRefusals(crd.Old, crd.New)
			} else {
				found[i] = apiserver.RefusalsBeyond(crd.New, crd.OldCRDs)
			}
		})
		answers <- found
	}()
	return func() []pair.Match {
		var matches []pair.Match
		for i, refusals := range <-answers {
			matches = append(matches, needs[i].matches(g.ChangedCRDs[i])...)
			for _, refusal := range refusals {
				at := g.ChangedCRDs[i].PlaceAt(refusal.Version, refusal.Path)
				matches = append(matches, pair.Refusal{Place: at, Key: refusal.Key, Message: refusal.Message})
			}
		}
		return matches
	}
}
