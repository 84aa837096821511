package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// anything stands in for the schema of items or values that one side leaves open.
var anything = &schema.Type{}

// site compares the two types at a place.
func (p *pairing) site(n *node) {
	p.wording(n, n.old, n.new)
	if n.old.Ref != "" && n.old.Ref == n.new.Ref {
		// The definition is compared once, as itself. Resolving both against one side leaves
		// only what stands beside the reference.
		if !sameFacts(n.old, n.new) {
			p.facts(n, p.new.Resolve(n.old), p.new.Resolve(n.new))
		}
		link(n, p.named[n.old.Ref])
		return
	}
	old, new := p.old.Resolve(n.old), p.new.Resolve(n.new)
	key := [2]*schema.Type{definitionOf(p.old, old), definitionOf(p.new, new)}
	old, new = asOneEnum(p.old, old, new), asOneEnum(p.new, new, old)
	old, new = alignUnions(n.old, old, new), alignUnions(n.new, new, old)
	if !p.comparable(n, old, new) {
		return
	}
	if p.isOpaque(n, old, new) {
		p.retyped(typeChanged, n)
		return
	}
	if p.isSwap(n) {
		n.swapped = true
		f := p.report(typeSwapped, n, "").values(n.old.Ref, n.new.Ref)
		if isPlainProto(new) {
			f.effect = doubtful
		}
	}
	p.facts(n, old, new)
	if !hasBody(old) && !hasBody(new) {
		return
	}
	// Comparing each pair of shapes once ends cycles and keeps diamonds linear.
	body := p.bodies[key]
	if body != nil && body.parent != n {
		link(n, body)
		return
	}
	if body == nil {
		body = p.below(n, step{}, old, new)
		if p.sharesShapes(n) {
			p.bodies[key] = body
		}
	}
	body.old, body.new = old, new
	p.body(body)
}

// sharesShapes reports whether another place could meet the same pair. In a CRD none can.
func (p *pairing) sharesShapes(n *node) bool {
	return n.old.Ref != "" || n.new.Ref != "" || p.new.Family != schema.CRDs && len(n.old.Fields)+len(n.old.Variants)+len(n.old.Parts) > 0 ||
		p.new.Family == schema.REST
}

// definitionOf undoes the copy that Resolve makes to hold refinements.
func definitionOf(api *schema.API, t *schema.Type) *schema.Type {
	if def := api.Types[t.Name]; t.Name != "" && def != nil && def.Pos == t.Pos {
		return def
	}
	return t
}

func (p *pairing) isSwap(n *node) bool {
	old, new := p.old.Types[n.old.Ref], p.new.Types[n.new.Ref]
	if old == nil || new == nil || n.step.kind == variantStep || n.step.kind == partStep {
		return false
	}
	return old.Wire != nil || old.Role == schema.Definition && new.Role == schema.Definition
}

func hasBody(t *schema.Type) bool {
	return len(t.Fields) > 0 || t.Items != nil || t.Values != nil || len(t.Variants) > 0 || len(t.Parts) > 0 || t.Wire != nil
}

func sameFacts(old, new *schema.Type) bool {
	return old.Nullable == new.Nullable && slices.Equal(old.Keywords, new.Keywords) &&
		slices.Equal(old.Enum, new.Enum) && slices.Equal(old.Rules, new.Rules)
}

// unchangedScalar spares most fields a place of their own in the graph.
func unchangedScalar(old, new *schema.Type) bool {
	return old.Ref == "" && new.Ref == "" && !hasBody(old) && !hasBody(new) && old.Kinds == new.Kinds &&
		old.Scalar == new.Scalar && old.Description == new.Description && sameFacts(old, new)
}

// facts compares what two types say of a value itself, not of what it holds.
func (p *pairing) facts(n *node, old, new *schema.Type) {
	if sameFacts(old, new) {
		return
	}
	p.nullability(n, old, new)
	p.format(n, old, new)
	if old.Wire == nil {
		p.enum(n, old, new)
	}
	p.celRules(n, old, new)
	p.keywords(n, old, new)
}

// body compares what two types hold.
func (p *pairing) body(n *node) {
	old, new := n.old, n.new
	if old.Wire != nil && new.Wire != nil {
		p.numberedValues(n)
		p.deletedTombstones(n)
	}
	if old.Kinds.Overlaps(schema.Object) && new.Kinds.Overlaps(schema.Object) {
		p.fields(n)
		p.mapValues(n)
	}
	if (old.Items != nil || new.Items != nil) && old.Kinds.Overlaps(schema.Array) && new.Kinds.Overlaps(schema.Array) {
		p.descend(n, step{kind: itemStep}, cmp.Or(old.Items, anything), cmp.Or(new.Items, anything))
	}
	p.parts(n, p.variants(n))
	p.bases(n)
}

// bases reports a named type that joins or leaves an allOf. Regrouping the same number of
// parts, or starting to use allOf, is only a way of spelling.
func (p *pairing) bases(n *node) {
	old, new := n.old.Bases, n.new.Bases
	for _, name := range slices.Concat(old, new) {
		p.inherited[name] = true
	}
	switch gained, lost := without(new, append([]string{""}, old...)), without(old, append([]string{""}, new...)); {
	case len(old) == 0 || len(new) == 0:
	case len(new) > len(old) && len(gained) > 0:
		p.report(baseChanged, n, "now also extends "+strings.Join(gained, ", ")).effect.Response = Info
	case len(new) < len(old) && len(lost) > 0:
		p.report(baseChanged, n, "no longer extends "+strings.Join(lost, ", ")).effect.Request = Info
	}
}

func (p *pairing) descend(parent *node, s step, old, new *schema.Type) {
	if !unchangedScalar(old, new) {
		p.site(p.below(parent, s, old, new))
	}
}

func (p *pairing) mapValues(n *node) {
	old, new := n.old, n.new
	switch {
	case old.Values == nil && new.Values == nil:
	case old.Values != nil && new.Values != nil:
		p.descend(n, step{kind: valueStep}, old.Values, new.Values)
	case old.Keywords.Has(schema.Closed) || new.Keywords.Has(schema.Closed):
		// The rule for that keyword has said it.
	case p.new.Family == schema.CRDs && new.Values == nil && !new.Keywords.Has(schema.PreserveUnknown):
		p.report(cardinalityChanged, n, old.String()+" → object, whose undeclared keys are dropped").values(old.String(), new.String())
	case p.new.Family == schema.CRDs && old.Values == nil && !old.Keywords.Has(schema.PreserveUnknown):
		p.report(constraintRemoved, n, "now a map of "+new.Values.String())
	default:
		p.descend(n, step{kind: valueStep}, cmp.Or(old.Values, anything), cmp.Or(new.Values, anything))
	}
}

// parts compares subschemas such as not and contains, and the mapping of a discriminator.
func (p *pairing) parts(n *node, variantsChanged bool) {
	olds, news := slices.Clone(n.old.Parts), slices.Clone(n.new.Parts)
	// The schemas of an allOf have no order, and no names to go by.
	for i := len(olds) - 1; i >= 0; i-- {
		if j := slices.IndexFunc(news, func(part schema.Subschema) bool {
			return olds[i].Keyword == schema.Also && part.Keyword == schema.Also && schema.Equal(olds[i].Type, part.Type)
		}); j >= 0 {
			p.descend(n, step{kind: partStep, keyword: schema.Also}, olds[i].Type, news[j].Type)
			olds, news = slices.Delete(olds, i, i+1), slices.Delete(news, j, j+1)
		}
	}
	sameDiscriminator := n.old.Keywords.Get(schema.Discriminator) == n.new.Keywords.Get(schema.Discriminator)
	alone := func(part schema.Subschema, rule *Rule, verb string) {
		s := step{kind: partStep, keyword: part.Keyword, name: part.Name}
		switch {
		case part.Keyword == schema.Mapping && sameDiscriminator && !variantsChanged:
			p.report(discriminatorChanged, n, "discriminator value "+part.Name+verb)
		case part.Keyword != schema.Mapping:
			// In a closed object, a pattern lets keys in.
			if part.Keyword == schema.PatternProperties && n.old.Keywords.Has(schema.Closed) && n.new.Keywords.Has(schema.Closed) {
				rule = map[*Rule]*Rule{constraintAdded: constraintRemoved, constraintRemoved: constraintAdded}[rule]
			}
			f := p.report(rule, n, s.label()+verb)
			if f.keyword = part.Keyword; part.Keyword == schema.PrefixItems {
				f.effect = worse(f.effect, doubtful) // it stands in for items at that place, which may allow more or less
			}
		}
	}
	for _, old := range olds {
		j := slices.IndexFunc(news, func(part schema.Subschema) bool {
			return part.Keyword == old.Keyword && (part.Name == old.Name || old.Keyword == schema.Also)
		})
		switch {
		case j < 0:
			alone(old, constraintRemoved, " removed")
			continue
		case old.Keyword != schema.Mapping:
			p.descend(n, step{kind: partStep, keyword: old.Keyword, name: old.Name}, old.Type, news[j].Type)
		case old.Type.Ref != news[j].Type.Ref && !variantsChanged && p.new.Types[old.Type.Ref] != nil:
			p.report(discriminatorChanged, n, "discriminator value "+old.Name+" selects "+news[j].Type.String()+", not "+old.Type.String())
		case len(n.new.Variants) == 0:
			p.descend(n, step{kind: variantStep}, old.Type, news[j].Type)
		}
		news = slices.Delete(news, j, j+1)
	}
	for _, part := range news {
		alone(part, constraintAdded, " added")
	}
}

func worse(a, b Effect) Effect {
	return Effect{max(a.Object, b.Object), max(a.Request, b.Request), max(a.Response, b.Response)}
}

// wording compares descriptions, and the deprecation that they may state.
func (p *pairing) wording(n *node, old, new *schema.Type) {
	if old.Description == new.Description && old.Keywords.Has(schema.Deprecated) == new.Keywords.Has(schema.Deprecated) {
		return
	}
	_, was := old.Deprecation()
	text, is := new.Deprecation()
	switch {
	case is && !was:
		text = cmp.Or(text, new.Keywords.Get(schema.DeprecationWarning).Text())
		f := p.report(deprecated, n, "deprecated")
		if text != "" {
			f.new = schema.Quote(text)
		}
	case was && !is && (new.Description != "" || old.Keywords.Has(schema.Deprecated)):
		p.report(undeprecated, n, "no longer deprecated")
	}
	if p.options.Descriptions {
		if before, after := schema.Wording(old.Description), schema.Wording(new.Description); before != after {
			p.report(descriptionChanged, n, "description changed").values(before, after)
		}
	}
}
