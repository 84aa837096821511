package pair

import (
	"cmp"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/schema"
)

// Refusal is a reason for which a server would not install the new CRD, and that the old side did not have.
type Refusal struct {
	*Place
	Key, Message string
}

// install is a changed CRD that a server has yet to be asked about.
type install struct {
	old, new *definition // old is nil for a new kind
	siblings map[[2]string]*definition
	roots    map[string]*Place
}

func (i install) refusals() []apiserver.Refusal {
	if i.old != nil {
		return apiserver.NewRefusals(i.old.CRD, i.new.CRD)
	}
	var siblings []*schema.CRD
	for _, sibling := range i.siblings {
		siblings = append(siblings, sibling.CRD)
	}
	return apiserver.RefusalsBeyond(i.new.CRD, siblings...)
}

// AskServer starts to find the Refusals of a graph that has been walked. That takes as long as all proofs,
// so it goes on beside them. The function that it returns waits, and adds the places of those matches.
func (g *Graph) AskServer() (wait func() []Match) {
	installs, answers := g.installs, make(chan [][]apiserver.Refusal, 1)
	g.installs = nil
	go func() {
		found := make([][]apiserver.Refusal, len(installs))
		parallel.Each(installs, func(i int, crd install) { found[i] = crd.refusals() })
		answers <- found
	}()
	return func() []Match {
		var matches []Match
		for i, refusals := range <-answers {
			for _, refusal := range refusals {
				at := g.placeIn(installs[i].rootOf(refusal), refusal.Path)
				matches = append(matches, Refusal{at, refusal.Key, refusal.Message})
			}
		}
		if len(matches) > 0 {
			g.spread()
		}
		return matches
	}
}

// rootOf returns the place of the version at fault, or for the CRD as a whole that of the storage version.
func (i install) rootOf(refusal apiserver.Refusal) *Place {
	first := slices.Min(slices.Collect(maps.Keys(i.new.versions)))
	return i.roots[cmp.Or(i.new.versions[refusal.Version], i.new.storage, i.new.versions[first]).ID()]
}
