package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

func (p *pairing) resources() {
	for _, id := range sortedKeys(p.old.Resources, p.new.Resources) {
		old, new := p.old.Resources[id], p.new.Resources[id]
		resource := cmp.Or(new, old)
		n := p.top(resource.Type, nil, nil)
		n.resource, n.seed, n.stability = resource, asObject, schema.StabilityOf(resource.Version)
		p.roots = append(p.roots, n)
		if old != nil {
			n.old = &schema.Type{Keywords: old.Keywords, Pos: old.Pos}
		}
		if new != nil {
			n.new = &schema.Type{Keywords: new.Keywords, Pos: new.Pos}
		}
		// In protobuf, being a kind is a guess that the files at hand can sway. Only the message counts.
		if p.new.Family == schema.Protobuf && p.named[resource.Type] != nil {
			if link(n, p.named[resource.Type]); old != nil && new != nil {
				p.keywords(n, n.old, n.new)
			}
			continue
		}
		switch {
		case old == nil:
			n.new = p.new.Types[new.Type]
			p.resourceNew(n, new)
		case new == nil:
			n.old = p.old.Types[old.Type]
			p.resourceGone(n, old, p.new.Family.Generated())
		default:
			p.resourceKept(n, old, new)
		}
	}
}

func (p *pairing) resourceKept(n *node, old, new *schema.Resource) {
	if old.Served && !new.Served || p.lostItsPaths(old, new) {
		p.resourceGone(n, old, true)
	} else if new.Served && !old.Served || p.lostItsPaths(new, old) {
		p.report(resourceAdded, n, "now served")
	}
	p.wording(n, n.old, n.new)
	p.keywords(n, n.old, n.new)
	if old.Type == new.Type {
		link(n, p.named[new.Type])
	} else {
		p.site(p.below(n, step{}, &schema.Type{Ref: old.Type, Pos: old.Pos}, &schema.Type{Ref: new.Type, Pos: new.Pos}))
	}
}

// lostItsPaths reports whether a kind kept its definition and lost the paths, from which its scope is read.
func (p *pairing) lostItsPaths(old, new *schema.Resource) bool {
	return p.new.Family.Generated() && len(p.old.Operations) > 0 && len(p.new.Operations) > 0 && !p.crossDialect &&
		old.Keywords.Has(schema.Scope) && !new.Keywords.Has(schema.Scope)
}

func (p *pairing) resourceNew(n *node, new *schema.Resource) {
	detail, olderServed := "new kind", false
	for _, other := range p.old.Resources {
		if other.Kind == new.Kind && other.Group == new.Group {
			kept := p.new.Resources[other.ID()]
			detail, olderServed = "new version", olderServed || kept != nil && kept.Served
		}
	}
	if !new.Served {
		detail += ", not served"
	}
	p.report(resourceAdded, n, detail)
	if olderServed && new.Keywords.Has(schema.Storage) {
		p.report(storageVersionNew, n, "is new, and already the storage version")
	}
}

func (p *pairing) resourceGone(n *node, old *schema.Resource, onlyUnserved bool) {
	rule, detail := resourceDeleted, "deleted"
	if onlyUnserved {
		rule, detail = resourceUnserved, "no longer served"
	}
	f := p.report(rule, n, detail)
	removal := p.removalOf(old.Type)
	switch {
	case !old.Served:
		f.effect, f.detail = doubtful, detail+"; it was not served"
	case removal == 0 || n.stability != schema.Beta:
	case p.newMinor() >= removal:
		f.effect, f.detail = doubtful, fmt.Sprintf("%s, as declared for 1.%d", detail, removal)
	case p.newRelease.Minor > 0:
		f.detail = fmt.Sprintf("%s before its declared removal in 1.%d", detail, removal)
	default:
		f.detail = fmt.Sprintf("%s; its removal is declared for 1.%d", detail, removal)
		f.help = "If the new side is that release or a later one, say so with --release."
	}
}

// removalOf returns the release that the old side's lifecycle markers give for a kind's removal.
func (c *comparison) removalOf(typeName string) int {
	for _, api := range c.oldRelease.APIs {
		if resource := api.Resources[typeName]; resource != nil && resource.Removal > 0 {
			return resource.Removal
		}
	}
	return 0
}

// newMinor returns the new side's release, or else the one that its files prove at least.
func (c *comparison) newMinor() int {
	proved := 0
	for _, api := range c.newRelease.APIs {
		proved = max(proved, api.Minor)
	}
	return cmp.Or(c.newRelease.Minor, proved)
}

func (p *pairing) typesAddedAndRemoved(names []string) {
	kinds := map[string]bool{}
	for _, n := range p.roots {
		kinds[n.owner] = true
	}
	var gone []*schema.Type
	for _, name := range names {
		old, new := p.old.Types[name], p.new.Types[name]
		switch {
		case p.named[name] != nil || cmp.Or(old, new).Role != schema.Definition:
		case old != nil:
			gone = append(gone, old)
		case !kinds[name]:
			p.report(typeAdded, p.top(name, nil, new), "new type")
		}
	}
	if len(gone) == 0 {
		return
	}
	// Only protobuf can refer to what is not there, since its imports may be missing.
	var needed map[string]bool
	if p.new.Family == schema.Protobuf {
		needed = referencesOf(p.new, nil)
	}
	alone := p.standingAlone(gone, kinds)
	for _, t := range gone {
		if kinds[t.Name] {
			continue
		}
		f := p.report(typeRemoved, p.top(t.Name, t, nil), "no longer used")
		switch {
		case needed[t.Name]:
			f.effect, f.detail, f.breaks = breaks, "deleted, and still referred to", wireAndJSON
		case !alone[t.Name] || isList(t) || p.new.Family == schema.REST && len(p.old.Operations) > 0:
		case isPlainProto(t):
			f.effect, f.detail, f.breaks = breaks, "deleted", wireAndJSON
		default:
			f.effect, f.detail = doubtful, "deleted"
		}
	}
}

func isList(t *schema.Type) bool { return strings.HasSuffix(t.Name, "List") && t.Field("items") != nil }

// standingAlone returns the removed types whose removal no other change explains: no type that
// stays, no kind and no operation used them, nor any removed type that is itself reported.
func (p *pairing) standingAlone(gone []*schema.Type, kinds map[string]bool) map[string]bool {
	isGone := map[string]bool{}
	for _, t := range gone {
		isGone[t.Name] = true
	}
	explained := map[string]bool{}
	var explain func(name string)
	explain = func(name string) {
		if isGone[name] && !explained[name] {
			explained[name] = true
			visitReferences(p.old.Types[name], map[*schema.Type]bool{}, explain)
		}
	}
	usedByGone, usedByKept := map[string]bool{}, referencesOf(p.old, isGone)
	for _, t := range gone {
		visitReferences(t, map[*schema.Type]bool{}, func(name string) { usedByGone[name] = true })
		if kinds[t.Name] || usedByKept[t.Name] {
			explain(t.Name)
		}
	}
	alone := map[string]bool{}
	// What is left after the types that nothing used are cycles.
	for _, cycles := range []bool{false, true} {
		for _, t := range gone {
			if !explained[t.Name] && (cycles || !usedByGone[t.Name]) {
				alone[t.Name] = true
				explain(t.Name)
			}
		}
	}
	return alone
}

// referencesOf returns the names that an API's operations and types refer to, leaving some types out.
func referencesOf(api *schema.API, except map[string]bool) map[string]bool {
	names, seen := map[string]bool{}, map[*schema.Type]bool{}
	note := func(name string) { names[name] = true }
	for name, t := range api.Types {
		if !except[name] {
			visitReferences(t, seen, note)
		}
	}
	for _, op := range api.Operations {
		for _, m := range op.Members {
			for i, content := range m.Content {
				if i == 0 || content.Type != m.Content[i-1].Type {
					visitReferences(content.Type, seen, note)
				}
			}
		}
	}
	return names
}

func visitReferences(t *schema.Type, seen map[*schema.Type]bool, visit func(string)) {
	if t == nil {
		return
	}
	if t.Ref != "" {
		visit(t.Ref)
		return
	}
	if !hasBody(t) || seen[t] {
		return
	}
	seen[t] = true
	for _, f := range t.Fields {
		if f.Origin != "" {
			visit(f.Origin)
		}
		visitReferences(f.Type, seen, visit)
	}
	for _, part := range t.Parts {
		visitReferences(part.Type, seen, visit)
	}
	for _, other := range slices.Concat(t.Variants, []*schema.Type{t.Items, t.Values}) {
		visitReferences(other, seen, visit)
	}
}
