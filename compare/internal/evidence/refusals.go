package evidence

import (
	"sync"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/parallel"
)

// Refusals is why a server would not install a graph's changed CRDs. Its methods wait for the answers.
type Refusals struct {
	crds  []pair.ChangedCRD
	asked sync.WaitGroup
	found [][]apiserver.Refusal
	needs []raisedNeeds
}

// AskServer starts to find that out. It takes as long as all proofs, so it runs while they do.
func AskServer(g *pair.Graph) *Refusals {
	count := len(g.ChangedCRDs)
	r := &Refusals{crds: g.ChangedCRDs, found: make([][]apiserver.Refusal, count), needs: make([]raisedNeeds, count)}
	r.asked.Go(func() {
		parallel.Each(r.crds, func(i int, crd pair.ChangedCRD) {
			r.needs[i] = needsOf(crd, g.KubeVersionFor(crd))
			if crd.Old != nil {
				r.found[i] = apiserver.NewRefusals(crd.Old, crd.New)
			} else {
				r.found[i] = apiserver.RefusalsBeyond(crd.New, crd.OldCRDs)
			}
		})
	})
	return r
}

// Of returns those of one CRD, by its index among the graph's.
func (r *Refusals) Of(crd int) []apiserver.Refusal {
	r.asked.Wait()
	return r.found[crd]
}

// Matches returns them all, each at its place, with the rules that need a newer server.
func (r *Refusals) Matches() []pair.Match {
	r.asked.Wait()
	var matches []pair.Match
	for i, crd := range r.crds {
		matches = append(matches, r.needs[i].matches(crd)...)
		for _, refusal := range r.found[i] {
			at := crd.PlaceAt(refusal.Version, refusal.Path)
			matches = append(matches, pair.Refusal{Place: at, Key: refusal.Key, Message: refusal.Message})
		}
	}
	return matches
}
