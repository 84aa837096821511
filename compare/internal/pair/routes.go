package pair

import (
	"slices"
	"sync"

	"github.com/apidelta/apidelta/internal/sets"
)

// Bounds on listing ways, since they multiply in graphs with diamonds and cycles.
const (
	maxRouteSteps = 300     // about 100 fields deep
	maxRevisits   = 1_000   // for one type; these give a kind its second and further paths
	leastVisits   = 2_000   // for one type, however many have changed
	sharedVisits  = 500_000 // for all changed types, besides ten for each place in the graph
)

// routeSearch is what the searches in one graph share.
type routeSearch struct {
	mu       sync.Mutex // the kinds of one graph are proved side by side
	found    map[*Place][]*route
	cameFrom map[*Place]*Place // one shortest way to every place, made when a search runs out of budget
	anchors  int               // how many searches share the budget
	count    int               // of searches so far
}

// route is a way from a place down to a changed one. Routes share their tails.
type route struct {
	from  *Place
	rest  *route
	steps int
}

func (r *route) passes(p *Place) bool {
	for ; r != nil; r = r.rest {
		if r.from == p {
			return true
		}
	}
	return false
}

func (p *Place) isRoot() bool { return p.Resource != nil || p.Operation != nil }

// ShareSearch divides the budget for Ways among the places that it will be asked about.
func (g *Graph) ShareSearch(places []*Place) {
	anchors := map[*Place]bool{}
	for _, p := range places {
		if anchor, _ := anchorOf(p); len(anchor.Users) > 0 {
			anchors[anchor] = true
		}
	}
	g.search.anchors = len(anchors)
}

// Ways returns the ways to a place from the kinds and operations that reach it, shortest first.
// Each starts at its root.
func (p *Place) Ways() []Way {
	anchor, tail := anchorOf(p)
	routes := p.Graph.routesTo(anchor)
	return sets.Map(routes, func(r *route) Way {
		way := make(Way, 0, r.steps+1+len(tail))
		for ; r != nil; r = r.rest {
			way = append(way, r.from)
		}
		return append(way, tail...)
	})
}

// anchorOf returns the nearest place above that more than its parent leads to, and the way down
// from there. Places in one type share its search.
func anchorOf(p *Place) (anchor *Place, tail Way) {
	for ; p.Parent != nil && len(p.Users) == 0; p = p.Parent {
		tail = append(tail, p)
	}
	slices.Reverse(tail)
	return p, tail
}

func (g *Graph) routesTo(target *Place) []*route {
	g.search.mu.Lock()
	defer g.search.mu.Unlock()
	routes, known := g.search.found[target]
	if known {
		return routes
	}
	if g.search.found == nil {
		g.search.found = map[*Place][]*route{}
	}
	routes = g.searchBackwards(target)
	g.search.found[target] = routes
	return routes
}

func (g *Graph) searchBackwards(target *Place) []*route {
	g.search.count++
	budget := max(leastVisits, (sharedVisits+10*g.arena.used)/max(g.search.anchors, 1))
	revisits := 0
	queue := []*route{{from: target}}
	extend := func(r *route, user *Place) {
		if user == nil || r.steps == maxRouteSteps || len(queue) >= budget {
			return
		}
		if user.lastSearch == g.search.count {
			revisits++
			if revisits > maxRevisits || r.passes(user) {
				return
			}
		}
		user.lastSearch = g.search.count
		queue = append(queue, &route{user, r, r.steps + 1})
	}
	var found []*route
	for i := 0; i < len(queue); i++ {
		r := queue[i]
		if r.from.isRoot() {
			found = append(found, r)
			continue
		}
		extend(r, r.from.Parent)
		for _, user := range r.from.Users {
			extend(r, user)
		}
	}
	if found == nil && len(queue) >= budget {
		return g.nearestRoute(target)
	}
	return found
}

// nearestRoute returns the one shortest way to a place, from a single walk that serves every place.
func (g *Graph) nearestRoute(target *Place) []*route {
	if g.search.cameFrom == nil {
		g.search.cameFrom = g.searchForwards()
	}
	r := &route{from: target}
	for !r.from.isRoot() {
		r = &route{g.search.cameFrom[r.from], r, r.steps + 1}
		if r.from == nil || r.steps > maxRouteSteps {
			return nil
		}
	}
	return []*route{r}
}

// searchForwards returns the place before each one, on a shortest way from a root.
func (g *Graph) searchForwards() map[*Place]*Place {
	cameFrom := map[*Place]*Place{}
	queue := slices.Clone(g.roots)
	visit := func(from, next *Place) {
		if next != nil && cameFrom[next] == nil {
			cameFrom[next] = from
			queue = append(queue, next)
		}
	}
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		visit(from, from.leadsTo)
		for child := from.child; child != nil; child = child.older {
			visit(from, child)
		}
	}
	return cameFrom
}
