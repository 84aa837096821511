package pair

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// operationPair is an operation on each side. Either may be nil.
type operationPair struct{ old, new *schema.Operation }

// operationPairs matches operations by their keys. But a URL is its server joined to its path, so one
// whose path gave a part to its server, or took one, is matched by that URL.
func (g *Graph) operationPairs() []operationPair {
	olds, news := g.OldAPI.Operations, g.NewAPI.Operations
	moved := movedKeys(olds, news)
	taken := map[string]bool{}
	for _, key := range moved {
		taken[key] = true
	}
	var pairs []operationPair
	for _, key := range sets.Keys(olds, news) {
		old, new := olds[key], news[key]
		if taken[key] {
			new = nil
		}
		if to, ok := moved[key]; ok {
			pairs = append(pairs, operationPair{old, news[to]})
			old = nil
		}
		if old != nil || new != nil {
			pairs = append(pairs, operationPair{old, new})
		}
	}
	return pairs
}

// movedKeys returns the new key of each operation that answers at an old URL under another key.
func movedKeys(olds, news map[string]*schema.Operation) map[string]string {
	var strays []string
	for key, old := range olds {
		if old.Endpoint != nil && !shareURL(old, news[key]) {
			strays = append(strays, key)
		}
	}
	if len(strays) == 0 {
		return nil
	}
	free := map[schema.Request]string{}
	for _, key := range sets.Keys(news, nil) {
		if new := news[key]; !shareURL(olds[key], new) {
			for _, request := range new.Endpoint.Requests() {
				free[request] = key
			}
		}
	}
	moved := map[string]string{}
	slices.Sort(strays)
	for _, key := range strays {
		for _, request := range olds[key].Endpoint.Requests() {
			if to, ok := free[request]; ok {
				moved[key] = to
			}
		}
	}
	// A callback's key starts with its parent's, and so sorts after it.
	for _, key := range sets.Keys(olds, nil) {
		parent := olds[key].Parent
		if to, ok := moved[parent]; ok && strings.HasPrefix(key, parent) {
			moved[key] = to + key[len(parent):]
		}
	}
	return moved
}

func shareURL(old, new *schema.Operation) bool {
	if old == nil || new == nil {
		return false
	}
	requests := old.Endpoint.Requests()
	return len(sets.Without(requests, new.Endpoint.Requests())) < len(requests)
}

// OnlyMovesPaths reports whether the base paths changed only by trading parts with the operations' paths.
func (g *Graph) OnlyMovesPaths() bool {
	moves := false
	for _, both := range g.operationPairs() {
		if both.old == nil || both.new == nil || both.old.Endpoint == nil {
			continue
		}
		old, new := both.old.Endpoint, both.new.Endpoint
		if len(sets.Without(old.Requests(), new.Requests())) > 0 {
			return false
		}
		moves = moves || old.Path != new.Path
	}
	return moves
}

// Relocation is an operation with servers of its own on either side, whose URLs differ.
type Relocation struct {
	*Place
	OldServers, NewServers []schema.Server
	Lost                   []schema.Server // the old ones under which its URL no longer answers
}

func (w *walker) relocation(p *Place, old, new *schema.Operation) {
	if old.Endpoint == nil || new.Endpoint == nil || !old.Endpoint.OwnServers && !new.Endpoint.OwnServers {
		return
	}
	lost, gained := lostServers(old.Endpoint, new.Endpoint), lostServers(new.Endpoint, old.Endpoint)
	if len(lost)+len(gained) > 0 {
		w.note(Relocation{p, old.Endpoint.Servers, new.Endpoint.Servers, lost})
	}
}

// lostServers takes a scheme or host that one side does not state for the other's.
func lostServers(old, new *schema.Endpoint) []schema.Server {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	return slices.DeleteFunc(slices.Clone(old.Servers), func(was schema.Server) bool {
		return slices.ContainsFunc(new.Servers, func(now schema.Server) bool {
			return agree(was.Scheme, now.Scheme) && agree(was.Host, now.Host) && was.Base+old.Path == now.Base+new.Path
		})
	})
}
