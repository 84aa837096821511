package compare

import (
	"cmp"
	"slices"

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
	case n.step.keyword == schema.If, n.step.keyword == schema.Contains && n.parent.new.Keywords.Has(schema.MaxContains):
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
