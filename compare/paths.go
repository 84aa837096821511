package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Bounds on listing paths, since they multiply in graphs with diamonds and cycles.
const (
	maxRouteSteps = 300     // about 100 fields deep
	maxRevisits   = 1_000   // for one type; these give a kind its second and further paths
	leastVisits   = 2_000   // for one type, however many have changed
	sharedVisits  = 500_000 // for all changed types, besides ten for each place in the graph
)

// route is a way from a place down to a changed one.
type route struct {
	from  *node
	rest  *route
	steps int
}

func (r *route) passes(n *node) bool {
	for ; r != nil; r = r.rest {
		if r.from == n {
			return true
		}
	}
	return false
}

func (n *node) isRoot() bool { return n.resource != nil || n.operation != nil }

// routesTo returns the ways from the roots to a place, shortest first.
func (p *pairing) routesTo(target *node) []*route {
	var found []*route
	p.searches++
	revisits, budget := 0, max(leastVisits, (sharedVisits+10*p.size)/p.anchors)
	queue := []*route{{from: target}}
	for i := 0; i < len(queue); i++ {
		r := queue[i]
		if r.from.isRoot() {
			found = append(found, r)
			continue
		}
		visit := func(user *node) {
			if user == nil || r.steps == maxRouteSteps || len(queue) >= budget {
				return
			}
			if user.search == p.searches {
				if revisits++; revisits > maxRevisits || r.passes(user) {
					return
				}
			}
			user.search = p.searches
			queue = append(queue, &route{user, r, r.steps + 1})
		}
		visit(r.from.parent)
		for _, user := range r.from.users {
			visit(user)
		}
	}
	if found == nil && len(queue) >= budget {
		return p.nearestRoute(target)
	}
	return found
}

// nearestRoute returns the one shortest way to a place, from a single walk that serves every place.
func (p *pairing) nearestRoute(target *node) []*route {
	if p.cameFrom == nil {
		p.cameFrom = map[*node]*node{}
		queue := slices.Clone(p.roots)
		for i := 0; i < len(queue); i++ {
			visit := func(next *node) {
				if next != nil && p.cameFrom[next] == nil {
					p.cameFrom[next], queue = queue[i], append(queue, next)
				}
			}
			visit(queue[i].leadsTo)
			for child := queue[i].child; child != nil; child = child.older {
				visit(child)
			}
		}
	}
	r := &route{from: target}
	for !r.from.isRoot() {
		if r = (&route{p.cameFrom[r.from], r, r.steps + 1}); r.from == nil || r.steps > maxRouteSteps {
			return nil
		}
	}
	return []*route{r}
}

// anchorOf returns the nearest place above that more than its parent leads to, and the places below it.
func anchorOf(n *node) (anchor *node, tail []*node) {
	for ; n.parent != nil && len(n.users) == 0; n = n.parent {
		tail = append(tail, n)
	}
	slices.Reverse(tail)
	return n, tail
}

// countAnchors finds how many searches for paths must share the budget.
func (p *pairing) countAnchors() {
	anchors := map[*node]bool{}
	for _, f := range p.findings {
		if anchor, _ := anchorOf(f.at); len(anchor.users) > 0 {
			anchors[anchor] = true
		}
	}
	p.anchors = max(len(anchors), 1)
}

// label spells a step as part of a path.
func (s step) label() string {
	switch s.kind {
	case itemStep:
		return "[]"
	case valueStep:
		return "*"
	case partStep:
		if s.name == "" || s.keyword == schema.Also {
			return string(s.keyword)
		}
		return string(s.keyword) + "(" + s.name + ")"
	}
	return s.name
}

// spellSteps joins the steps of some places, outermost first. Steps into a list or map at the
// end are returned apart, since the field is then the list or map.
func spellSteps(places []*node) (path, within string) {
	var b strings.Builder
	end := 0
	for i, n := range places {
		label := n.step.label()
		// An inlined struct adds nothing to a path, unless it is itself the subject.
		if f := cmp.Or(n.newField, n.oldField); label == "" || f != nil && f.Inline && i < len(places)-1 {
			continue
		}
		if b.Len() > 0 && n.step.kind != itemStep {
			b.WriteByte('.')
		}
		if b.WriteString(label); n.step.kind != itemStep && n.step.kind != valueStep {
			end = b.Len()
		}
	}
	return b.String()[:end], b.String()[end:]
}

// approach is a route's places, outermost first, with its root's name.
type approach struct {
	root   *node
	places []*node
}

// approaches returns the ways to a place. Places in one type share the search.
func (p *pairing) approaches(n *node) []approach {
	n, tail := anchorOf(n)
	routes, known := p.routes[n]
	if !known {
		routes = p.routesTo(n)
		p.routes[n] = routes
	}
	all := make([]approach, len(routes))
	for i, r := range routes {
		all[i] = approach{r.from, make([]*node, 0, r.steps+1+len(tail))}
		for ; r != nil; r = r.rest {
			all[i].places = append(all[i].places, r.from)
		}
		all[i].places = append(all[i].places, tail...)
	}
	return all
}

func (a approach) path() Path {
	text, _ := spellSteps(a.places)
	if r := a.root.resource; r != nil {
		return Path{APIVersion: r.APIVersion(), Kind: r.Kind, Path: text}
	}
	return Path{Operation: a.root.owner, Path: text}
}
