package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// spread works out how each place is used and how stable it is, from the roots that reach it.
func (p *pairing) spread() {
	for _, root := range p.roots {
		stability := root.stability
		root.stability = ""
		p.reach(root, root.seed|reached, stability)
	}
	// A REST document's schemas matter through its operations. Any other type is an API by itself.
	alone := asObject | reached
	if p.new.Family == schema.REST && len(p.old.Operations)+len(p.new.Operations) > 0 {
		alone = unused
	}
	for _, n := range slices.DeleteFunc(slices.Clone(p.tops), func(n *node) bool { return n.outerUse != 0 }) {
		switch role := cmp.Or(n.new, n.old).Role; {
		case role == schema.Settings:
			p.reach(n, asObject|reached, schema.StabilityOf(n.owner))
		case role == schema.Fragment, alone == unused && p.inherited[n.owner]:
			// It is judged through the types that use or extend it.
		default:
			p.reach(n, alone, schema.StabilityOf(n.owner))
		}
	}
}

func (p *pairing) reach(n *node, outer use, stability schema.Stability) {
	if n.seed != 0 {
		outer = n.seed | reached
	}
	// What nothing uses must not lend its stability to what something does.
	if outer&reached == 0 && n.outerUse&reached != 0 || n.outerUse|outer == n.outerUse && stability.Rank() <= n.stability.Rank() {
		return
	}
	if n.outerUse |= outer; stability.Rank() > n.stability.Rank() {
		n.stability = stability
	}
	n.use = n.outerUse
	switch {
	case n.step.kind == fieldStep && p.new.Family == schema.REST:
		n.use &^= p.excludedUses(n)
	case n.moot:
		n.use &^= asObject | inRequest | inResponse
	case n.step.keyword == schema.Not:
		n.use = n.use.negated()
	case n.step.keyword == schema.If:
		n.use |= n.use.negated()
	}
	for child := n.child; child != nil; child = child.older {
		p.reach(child, n.use, n.stability)
	}
	if n.leadsTo != nil {
		p.reach(n.leadsTo, n.use, n.stability)
	}
}

// excludedUses returns the directions in which a field is never sent.
func (p *pairing) excludedUses(n *node) use {
	var keywords schema.Keywords
	if n.new != nil {
		keywords = p.new.Resolve(n.new).Keywords
	} else {
		keywords = p.old.Resolve(n.old).Keywords
	}
	var excluded use
	if keywords.Has(schema.ReadOnly) {
		excluded |= inRequest
	}
	if keywords.Has(schema.WriteOnly) {
		excluded |= inResponse
	}
	return excluded
}

// Bounds on listing paths, since they multiply in graphs with diamonds and cycles.
const (
	maxRouteSteps = 300    // about 100 fields deep
	maxVisits     = 50_000 // for one type
	maxRevisits   = 1_000  // for one type; these give a kind its second and further paths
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
func routesTo(target *node) []*route {
	var found []*route
	seen, revisits := map[*node]bool{}, 0
	queue := []*route{{from: target}}
	for i := 0; i < len(queue) && i < maxVisits; i++ {
		r := queue[i]
		if r.from.isRoot() {
			found = append(found, r)
			continue
		}
		for _, user := range append(r.from.users[:len(r.from.users):len(r.from.users)], r.from.parent) {
			if user == nil || r.steps == maxRouteSteps {
				continue
			}
			if seen[user] {
				if revisits++; revisits > maxRevisits || r.passes(user) {
					continue
				}
			}
			seen[user] = true
			queue = append(queue, &route{user, r, r.steps + 1})
		}
	}
	return found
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
	var tail []*node
	for ; n.parent != nil && len(n.users) == 0; n = n.parent {
		tail = append(tail, n)
	}
	slices.Reverse(tail)
	routes, known := p.routes[n]
	if !known {
		routes = routesTo(n)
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
